#pragma once

#include <semisup/model/gaussian_components.hpp>
#include <semisup/model/gaussian_prior.hpp>
#include <semisup/numeric/column_moments.hpp>
#include <semisup/numeric/whitening.hpp>

namespace semisup {

/// The M step for Gaussians. A template, so that only programs that use it compile it.
template <class Square = Eigen::MatrixXd>
struct GaussianEstimator {
  Features features;
  Covariance covariance;
  std::optional<float> shrinkage;
  double mean_variance{ColumnMoments{features}.spread() / static_cast<double>(features.columns())};
  double all_rows{static_cast<double>(features.rows())};
  Ranks ranks{};

  [[nodiscard]] Result<GaussianComponents> estimate(const Matrix& weights) const {
    AffineMap means = weighted_sums(features, weights, ranks);
    std::vector<double> sizes{means.bias(), means.bias() + means.outputs};
    const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    for (double& size : sizes) size = larger(size, 1e-20);
    divide(means, sizes);
    const GaussianPrior prior{features.columns(), mean_variance, shrinkage, means.outputs, total};
    if (covariance == Covariance::full || covariance == Covariance::tied) {
      return with_matrices(weights, means, sizes, prior);
    }
    return with_diagonals(weights, std::move(means), sizes, prior);
  }

 private:
  static void divide(AffineMap& sums, std::span<const double> sizes) {
    for (Index column = 0; column < sums.inputs(); ++column) {
      for (int k = 0; k < sums.outputs; ++k)
        sums.weights(column, k) /= static_cast<float>(sizes[k]);
    }
  }

  [[nodiscard]] GaussianComponents with_diagonals(const Matrix& weights, AffineMap means,
                                                  std::span<const double> sizes,
                                                  const GaussianPrior& prior) const {
    GaussianComponents result{.of_values = std::move(means),
                              .of_squares = weighted_sums(features, weights, ranks, Power::second)};
    divide(result.of_squares, sizes);
    for (int k = 0; k < std::ssize(sizes); ++k) {
      result.of_squares.bias()[k] = 0;
      result.log_prior +=
          prior.fit_diagonal(matrix_view(result.of_values.weights),
                             matrix_view(result.of_squares.weights), k, sizes[k], covariance);
    }
    return result;
  }

  [[nodiscard]] Result<GaussianComponents> with_matrices(const Matrix& weights,
                                                         const AffineMap& means,
                                                         std::span<const double> sizes,
                                                         const GaussianPrior& prior) const {
    const Index width = features.columns();
    const bool tied = covariance == Covariance::tied;
    const Matrix centers = means.weights.topLeftCorner(width, means.outputs).transpose();
    GaussianComponents result{.centers = padded(means.outputs, width)};
    const int group = tied ? means.outputs : 1;
    for (int first = 0; first < means.outputs; first += group) {
      Square sum = Square::Zero(width, width);
      double size = 0;
      for (int k = first; k < first + group; ++k) {
        sum += scatter(weights, k, sizes[k], row_of(centers, k))
                   .leftCols(width)
                   .template cast<double>();
        size += sizes[k];
      }
      ranks.sum(sum.data(), sum.size());
      sum.diagonal().array() += size * prior.ridge + GaussianPrior::rows * mean_variance;
      sum /= size + GaussianPrior::rows;
      Result<Whitening> whitening = whitening_of(sum);
      SEMISUP_TRY(whitening);
      const double precision = whitening->map.weights.squaredNorm();
      const double blur = prior.ridge * precision / 2;
      result.log_prior +=
          GaussianPrior::rows * (whitening->log_determinant - mean_variance * precision / 2);
      result.constants.resize(first + group, static_cast<float>(prior.log_normalizer() +
                                                                whitening->log_determinant - blur));
      result.centers.middleRows(first, group) =
          whitening->map.block(Features{centers}, {first, first + group});
      result.whitenings.push_back(std::move(whitening->map));
    }
    return result;
  }

  /// The weighted sum of (x - mean)(x - mean)^T, padded.
  [[nodiscard]] Matrix scatter(const Matrix& weights, int component, double size,
                               const float* mean) const {
    const Index width = features.columns();
    // Most rows have no say in most components.
    const auto negligible = static_cast<float>(1e-5 * size / all_rows);
    std::vector<int> members;
    for (int row = 0; row < weights.rows(); ++row) {
      if (weights(row, component) > negligible) members.push_back(row);
    }
    return sum_blocks(
        std::ssize(members), padded(width, width),
        [&](Range part, Matrix& sum) {
          Matrix offsets = padded(part.size(), width);
          for (int at = 0; at < part.size(); ++at) {
            const int row = members[part.begin + at];
            const float root = std::sqrt(weights(row, component));
            const float* values = row_of(features.dense(), row);
            float* to = row_of(offsets, at);
            SEMISUP_OMP(simd)
            for (Index column = 0; column < width; ++column)
              to[column] = root * (values[column] - mean[column]);
          }
          add_transposed_product(offsets, {0, part.size()}, offsets, sum, width);
        },
        96);
  }
};

}  // namespace semisup
