#pragma once

#include <semisup/core/ranks.hpp>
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
    const Range all{0, weights.cols()};
    if (!features.is_sparse()) return of_dense(features, rows, {inputs()}, all);
    return of_sparse(features, rows.size(), [&](int at) { return rows.begin + at; }, all);
  }

  /// Whole registers of the outputs of some rows, which must rise.
  [[nodiscard]] Matrix block(const Features& features, std::span<const int> rows,
                             Range columns) const {
    const auto count = static_cast<int>(rows.size());
    if (features.is_sparse()) {
      return of_sparse(features, count, [&](int at) { return rows[at]; }, columns);
    }
    if (count == 0 || (rows.back() - rows.front()) * inputs() > INT32_MAX) {
      return of_dense(features.select(rows), {0, count}, {inputs()}, columns);
    }
    std::vector<int> offsets(rows.begin(), rows.end());
    for (int& offset : offsets) offset = static_cast<int>((offset - rows.front()) * inputs());
    return of_dense(features, {rows.front(), rows.front() + count}, {.table = offsets.data()},
                    columns);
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
    const Index stride = weights.cols();
    for (int row = 0; row < rows.size(); ++row) {
      for (Index at = 0; at < stride; at += eigen::lane_count) {
        const eigen::Lanes from = eigen::load(row_of(gradient, row) + at);
        // A hinge loss leaves most rows alone.
        if (Eigen::internal::predux<eigen::Packet>(Eigen::internal::pabs<eigen::Packet>(from)) == 0)
          continue;
        features.for_each_entry(
            rows.begin + row, [from, stride, sums = weights.data() + at](int column, float value) {
              float* sum = sums + column * stride;
              eigen::store(sum, eigen::scale_add(value, from, eigen::load(sum)));
            });
      }
    }
  }

  void add_across(Ranks ranks) { ranks.sum(weights.data(), weights.size()); }

  AffineMap& operator+=(const AffineMap& other) {
    add_scaled(weights.data(), other.weights.data(), weights.size(), 1);
    return *this;
  }

 private:
  template <class RowAt>
  [[nodiscard]] Matrix of_sparse(const Features& features, int count, const RowAt& row_at,
                                 Range columns) const {
    Matrix out(count, columns.size());
    for (int at = 0; at < count; ++at) {
      // Two registers at once, which may be the same one.
      for (Index first = 0; first < columns.size(); first += Index{2} * eigen::lane_count) {
        const auto second =
            smaller<Index>(first + eigen::lane_count, columns.size() - eigen::lane_count);
        const float* table = weights.data() + columns.begin;
        const Index stride = weights.cols();
        eigen::Lanes low = eigen::load(bias() + columns.begin + first);
        eigen::Lanes high = eigen::load(bias() + columns.begin + second);
        features.for_each_entry(row_at(at), [&](int input, float value) {
          low = eigen::scale_add(value, eigen::load(table + input * stride + first), low);
          high = eigen::scale_add(value, eigen::load(table + input * stride + second), high);
        });
        eigen::store(row_of(out, at) + first, low);
        eigen::store(row_of(out, at) + second, high);
      }
    }
    return out;
  }

  /// `offsets` count from the first of `rows`.
  [[nodiscard]] Matrix of_dense(const Features& features, Range rows, eigen::Offsets offsets,
                                Range columns) const {
    Matrix out(rows.size(), columns.size());
    eigen::multiply({.rows = rows.size(),
                     .columns = columns.size(),
                     .depth = static_cast<int>(inputs()),
                     .left = row_of(features.dense(), rows.begin),
                     .left_rows = offsets,
                     .right = weights.data() + columns.begin,
                     .right_stride = weights.cols(),
                     .out = out.data(),
                     .out_rows = {out.cols()},
                     .start = bias() + columns.begin,
                     .start_is_one_row = true});
    return out;
  }
};

/// For each column of `weights`, the weighted sum of the rows (in W) and of the weights (in b),
/// over all ranks.
inline AffineMap weighted_sums(const Features& features, const Matrix& weights, Ranks ranks = {}) {
  const AffineMap zero{features.columns(), weights.cols()};
  AffineMap total = sum_blocks(features.rows(), zero, [&](Range rows, AffineMap& sums) {
    sums.add_transposed(features, rows, padded_rows(weights, rows));
  });
  total.add_across(ranks);
  return total;
}

/// The same of the values' squares.
inline AffineMap weighted_squares(const Features& features, const Matrix& weights, Ranks ranks) {
  const auto add = [&](Range rows, AffineMap& sums) {
    sums.add_transposed(features.squared(rows), {0, rows.size()}, padded_rows(weights, rows));
  };
  AffineMap total = sum_blocks(features.rows(), AffineMap{features.columns(), weights.cols()}, add,
                               features.block());
  total.add_across(ranks);
  return total;
}

}  // namespace semisup
