#pragma once

#include <semisup/core/eigen.hpp>
#include <semisup/model/layers.hpp>
#include <semisup/model/preprocessing.hpp>
#include <semisup/numeric/list.hpp>
// After semisup/core/eigen.hpp, which sets Eigen up.
#include <Eigen/Eigenvalues>
#include <vector>

namespace semisup {

/// Whitens the samples, with the transform that keeps them closest to the originals. It becomes a
/// fixed first layer of the network. Fitting it uses the heap.
struct Zca {
  using Kind = PreprocessingKind;
  static constexpr int max_values = 8192;

  /// Added to each eigenvalue of the standardized samples' covariance, so that directions of
  /// little variance are not blown up.
  float epsilon{0.1F};

  constexpr void add_to(Plan& plan) const {
    const Shape shape = plan.shape();
    if (!is_positive(epsilon)) return plan.fail("ZCA's epsilon must be above 0");
    if (shape.size() > max_values) {
      return plan.fail("ZCA takes samples of up to ", max_values, " values, not ", shape.size());
    }
    plan.add(Dense{static_cast<int>(shape.size())});
    if (Operation* layer = plan.open(Operation::Type::convolution)) layer->fixed = true;
    plan.reshape(shape);
  }

  /// The layer's weights, then its bias.
  [[nodiscard]] Result<std::vector<float>> fit(const Samples& samples,
                                               const ChannelStatistics* statistics,
                                               const Tally& tally = {}) const {
    const Index size = samples.shape.size();
    std::vector<int> counted = counting(samples.rows);
    std::erase_if(counted, [&](int row) { return !tally.counts(row); });
    const auto rows = static_cast<float>(tally.ranks.total(static_cast<double>(counted.size())));
    Eigen::MatrixXf covariance = Eigen::MatrixXf::Zero(size, size);
    Eigen::VectorXf mean = Eigen::VectorXf::Zero(size);
    constexpr Index block_rows = 512;
    for (Index first = 0; first < std::ssize(counted); first += block_rows) {
      Eigen::MatrixXf block(size, smaller(block_rows, std::ssize(counted) - first));
      float* out = block.data();
      for (const int row : std::span{counted}.subspan(first, block.cols())) {
        samples.for_each_value(row, [&](int c, auto value) {
          *out++ = static_cast<float>(value - statistics[c].mean) * statistics[c].scale;
        });
      }
      mean += block.rowwise().sum() / rows;
      covariance.noalias() += block * block.transpose() / rows;
    }
    tally.ranks.sum(mean.data(), size);
    tally.ranks.sum(covariance.data(), covariance.size());
    covariance.noalias() -= mean * mean.transpose();

    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver{covariance};
    if (solver.info() != Eigen::Success) return invalid_data("ZCA's eigenvalues did not converge");
    const Eigen::VectorXf gains = (solver.eigenvalues().array().max(0) + epsilon).rsqrt();
    const Eigen::MatrixXf scaled = solver.eigenvectors() * gains.asDiagonal();
    covariance.noalias() = scaled * solver.eigenvectors().transpose();
    mean = -(covariance * mean);

    std::vector<float> weights(covariance.data(), covariance.data() + covariance.size());
    weights.insert(weights.end(), mean.data(), mean.data() + size);
    return weights;
  }
};

}  // namespace semisup
