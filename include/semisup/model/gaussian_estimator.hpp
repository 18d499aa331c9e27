#pragma once

#include <semisup/model/gaussian_components.hpp>
#include <semisup/numeric/whitening.hpp>

namespace semisup {

enum class Covariance : std::uint8_t { spherical, diagonal, tied, full };

/// The M step for Gaussians.
///
/// Shrinkage adds r I to each covariance S. That is the exact fit to rows blurred by noise of
/// variance r, whose expected log density is lower by r tr(S^-1) / 2. The densities include that
/// term, so EM's objective never falls.
///
/// A template, so that only programs that use it compile it.
template <class Square = Eigen::MatrixXd>
struct GaussianEstimator {
  Features features;
  Covariance covariance;
  std::optional<float> shrinkage;
  double mean_variance{ColumnMoments{features}.spread() / static_cast<double>(features.columns())};
  /// Each covariance is estimated as if it had this many more rows, of the mean variance in every
  /// direction. Without them a class with few rows would shrink onto its labels.
  double prior_rows{2.0};

  [[nodiscard]] Result<GaussianComponents> estimate(const Matrix& weights) const {
    AffineMap means = weighted_sums(features, weights);
    std::vector<double> sizes{means.bias(), means.bias() + means.outputs};
    const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    for (double& size : sizes) size = larger(size, 1e-20);
    divide(means, sizes);
    const auto width = static_cast<double>(features.columns());
    const double share = shrinkage ? static_cast<double>(*shrinkage)
                                   : clamped(1.4 * width * means.outputs / total, 0.01, 1.0);
    if (covariance == Covariance::full || covariance == Covariance::tied) {
      return with_matrices(weights, means, sizes, share * mean_variance);
    }
    return with_diagonals(weights, means, sizes, share * mean_variance);
  }

 private:
  static void divide(AffineMap& sums, std::span<const double> sizes) {
    for (Index column = 0; column < sums.inputs(); ++column) {
      for (int k = 0; k < sums.outputs; ++k)
        sums.weights(column, k) /= static_cast<float>(sizes[k]);
    }
  }

  [[nodiscard]] double log_normalizer() const {
    return -0.5 * std::log(2 * static_cast<double>(pi)) * static_cast<double>(features.columns());
  }

  [[nodiscard]] GaussianComponents with_diagonals(const Matrix& weights, const AffineMap& means,
                                                  std::span<const double> sizes,
                                                  double ridge) const {
    AffineMap squares = weighted_sums(features.squared(), weights);
    divide(squares, sizes);
    const Index width = features.columns();
    GaussianComponents result{.of_values = {width, means.outputs},
                              .of_squares = {width, means.outputs}};
    std::vector<double> variances = filled(width, 0.0);
    for (int k = 0; k < means.outputs; ++k) {
      for (Index column = 0; column < width; ++column) {
        const double mean = means.weights(column, k);
        const double seen = larger(squares.weights(column, k) - mean * mean, 0.0) + ridge;
        variances[column] =
            (sizes[k] * seen + prior_rows * mean_variance) / (sizes[k] + prior_rows);
      }
      if (covariance == Covariance::spherical) {
        std::ranges::fill(variances, std::accumulate(variances.begin(), variances.end(), 0.0) /
                                         static_cast<double>(width));
      }
      double constant = log_normalizer();
      for (Index column = 0; column < width; ++column) {
        const double mean = means.weights(column, k);
        const double variance = variances[column];
        result.of_values.weights(column, k) = static_cast<float>(mean / variance);
        result.of_squares.weights(column, k) = static_cast<float>(-0.5 / variance);
        constant -= ((mean * mean + ridge) / variance + std::log(variance)) / 2;
        result.log_prior -= prior_rows * (std::log(variance) + mean_variance / variance) / 2;
      }
      result.of_values.bias()[k] = static_cast<float>(constant);
    }
    return result;
  }

  [[nodiscard]] Result<GaussianComponents> with_matrices(const Matrix& weights,
                                                         const AffineMap& means,
                                                         std::span<const double> sizes,
                                                         double ridge) const {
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
      sum.diagonal().array() += size * ridge + prior_rows * mean_variance;
      sum /= size + prior_rows;
      Result<Whitening> whitening = whitening_of(sum);
      SEMISUP_TRY(whitening);
      const double precision = whitening->map.weights.squaredNorm();
      const double blur = ridge * precision / 2;
      result.log_prior += prior_rows * (whitening->log_determinant - mean_variance * precision / 2);
      result.constants.resize(
          first + group, static_cast<float>(log_normalizer() + whitening->log_determinant - blur));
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
    const auto negligible = static_cast<float>(1e-5 * size / static_cast<double>(weights.rows()));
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
