#pragma once

#include <semisup/numeric/features.hpp>

namespace semisup {

/// x -> x W + b, for dense and sparse rows.
struct AffineMap {
  /// A padded row for each input, then one for b.
  Matrix weights{};
  int outputs{};

  AffineMap() = default;
  /// Zero.
  AffineMap(Index inputs, Index output_count)
      : weights{padded(inputs + 1, output_count)}, outputs{static_cast<int>(output_count)} {}

  [[nodiscard]] Index inputs() const { return weights.rows() - 1; }
  [[nodiscard]] float* bias() { return row_of(weights, inputs()); }
  [[nodiscard]] const float* bias() const { return row_of(weights, inputs()); }

  /// The outputs of a few rows, padded.
  [[nodiscard]] Matrix block(const Features& features, Range rows) const {
    Matrix out(rows.size(), weights.cols());
    if (features.is_sparse()) {
      for (int row = 0; row < rows.size(); ++row) {
        float* sum = row_of(out, row);
        std::copy_n(bias(), out.cols(), sum);
        features.for_each_entry(rows.begin + row, [&](int column, float value) {
          add_scaled(sum, row_of(weights, column), out.cols(), value);
        });
      }
      return out;
    }
    eigen::multiply({.rows = rows.size(),
                     .columns = static_cast<int>(out.cols()),
                     .depth = static_cast<int>(inputs()),
                     .left = row_of(features.dense(), rows.begin),
                     .left_rows = {inputs()},
                     .right = weights.data(),
                     .right_stride = weights.cols(),
                     .out = out.data(),
                     .out_rows = {out.cols()},
                     .start = bias(),
                     .start_is_one_row = true});
    return out;
  }

  [[nodiscard]] Matrix operator()(const Features& features) const {
    Matrix out(features.rows(), outputs);
    for_each_block(features.rows(),
                   [&, this](Range rows) { unpad_rows(block(features, rows), rows, out); });
    return out;
  }

  /// The transpose of block(): adds X^T G to W, and G's column sums to b. G is padded.
  void add_transposed(const Features& features, Range rows, const Matrix& gradient) {
    for (Index at = 0; at < weights.cols(); at += eigen::lane_count) {
      eigen::Lanes sum{};
      for (int row = 0; row < rows.size(); ++row) sum += eigen::load(row_of(gradient, row) + at);
      eigen::store(bias() + at, eigen::load(bias() + at) + sum);
    }
    if (!features.is_sparse()) {
      return add_transposed_product(features.dense(), rows, gradient, weights, inputs());
    }
    for (int row = 0; row < rows.size(); ++row) {
      const float* from = row_of(gradient, row);
      features.for_each_entry(rows.begin + row, [&](int column, float value) {
        add_scaled(row_of(weights, column), from, weights.cols(), value);
      });
    }
  }

  AffineMap& operator+=(const AffineMap& other) {
    add_scaled(weights.data(), other.weights.data(), weights.size(), 1);
    return *this;
  }
};

/// For each column of `weights`, the weighted sum of the rows (in W) and of the weights (in b).
inline AffineMap weighted_sums(const Features& features, const Matrix& weights) {
  const AffineMap zero{features.columns(), weights.cols()};
  return sum_blocks(features.rows(), zero, [&](Range rows, AffineMap& sums) {
    sums.add_transposed(features, rows, padded_rows(weights, rows));
  });
}

}  // namespace semisup
