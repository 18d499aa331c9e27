#pragma once

#include <semisup/numeric/affine_map.hpp>

namespace semisup {

/// Fitted Gaussians, as the log density of each: either through whitening maps, or, for diagonal
/// covariances, through linear maps of the values and their squares, which suit sparse rows.
struct GaussianComponents {
  /// One for each component, one for all, or none.
  std::vector<AffineMap> whitenings{};
  /// For each component, its whitened mean, padded.
  Matrix centers{};
  std::vector<float> constants{};

  AffineMap of_values{};
  AffineMap of_squares{};

  double log_prior{};

  [[nodiscard]] Matrix log_density(const Features& features) const {
    if (whitenings.empty()) return diagonal_density(features);
    Matrix density(features.rows(), centers.rows());
    // The whitened block stays in the first-level cache.
    constexpr Index rows_at_once = 96;
    for_each_block(
        features.rows(),
        [&, this](Range rows) {
          Matrix white;
          for (Index component = 0; component < centers.rows(); ++component) {
            if (component < std::ssize(whitenings))
              white = whitenings[component].block(features, rows);
            for (int row = 0; row < rows.size(); ++row) {
              density(rows.begin + row, component) =
                  constants[component] -
                  squared_gap(row_of(white, row), row_of(centers, component)) / 2;
            }
          }
        },
        rows_at_once);
    return density;
  }

 private:
  [[nodiscard]] Matrix diagonal_density(const Features& features) const {
    Matrix density(features.rows(), of_values.outputs);
    const auto measure = [&, this](Range rows) {
      const Matrix bends = of_squares.block(features.squared(rows), {0, rows.size()});
      Matrix sums = of_values.block(features, rows);
      add_scaled(sums.data(), bends.data(), sums.size(), 1);
      unpad_rows(sums, rows, density);
    };
    for_each_block(features.rows(), measure, features.block());
    return density;
  }

  [[nodiscard]] float squared_gap(const float* a, const float* b) const {
    eigen::Lanes sum{};
    for (Index at = 0; at < centers.cols(); at += eigen::lane_count) {
      const eigen::Lanes gap = eigen::load(a + at) - eigen::load(b + at);
      sum = eigen::mul_add(gap, gap, sum);
    }
    return eigen::lane_sum(sum);
  }
};

}  // namespace semisup
