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
    if (!features.is_sparse()) return of_dense(features, rows, {inputs()});
    return of_sparse(features, rows.size(), [&](int at) { return rows.begin + at; });
  }

  /// The same for chosen rows, which must rise.
  [[nodiscard]] Matrix block(const Features& features, std::span<const int> rows) const {
    const auto count = static_cast<int>(rows.size());
    if (features.is_sparse()) {
      return of_sparse(features, count, [&](int at) { return rows[at]; });
    }
    if (count == 0 || (rows.back() - rows.front()) * inputs() > INT32_MAX) {
      return of_dense(features.select(rows), {0, count}, {inputs()});
    }
    std::vector<int> offsets(rows.begin(), rows.end());
    for (int& offset : offsets) offset = static_cast<int>((offset - rows.front()) * inputs());
    return of_dense(features, {rows.front(), rows.front() + count}, {.table = offsets.data()});
  }

  [[nodiscard]] Matrix operator()(const Features& features) const {
    Matrix out(features.rows(), outputs);
    for_each_block(
        features.rows(), [&, this](Range rows) { unpad_rows(block(features, rows), rows, out); },
        features.product_block());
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
      for_each_register_pair(stride, [&, this](Index first, Index second) {
        using namespace eigen;
        const Lanes low = load(row_of(gradient, row) + first);
        const Lanes high = load(row_of(gradient, row) + second);
        // A hinge loss leaves most rows alone.
        if (lane_sum(magnitude(low) + magnitude(high)) == 0) return;
        features.for_each_entry(rows.begin + row,
                                [=, sums = weights.data()](int column, float value) {
                                  float* sum = sums + column * stride;
                                  const Lanes upper = scale_add(value, high, load(sum + second));
                                  store(sum + first, scale_add(value, low, load(sum + first)));
                                  store(sum + second, upper);
                                });
      });
    }
  }

  void add_across(Ranks ranks) { ranks.sum(weights.data(), weights.size()); }

  AffineMap& operator+=(const AffineMap& other) {
    for_each_share(weights.size(), 1 << 14, [&, this](int /*part*/, Range some) {
      add_scaled(weights.data() + some.begin, other.weights.data() + some.begin,
                 some.end - some.begin, 1);
    });
    return *this;
  }

 private:
  /// Calls `body(first, second)` with the places of two registers, which may be the same one.
  template <class Body>
  SEMISUP_INLINE static void for_each_register_pair(Index count, const Body& body) {
    for (Index first = 0; first < count; first += Index{2} * eigen::lane_count)
      body(first, smaller<Index>(first + eigen::lane_count, count - eigen::lane_count));
  }

  template <class RowAt>
  [[nodiscard]] Matrix of_sparse(const Features& features, int count, const RowAt& row_at) const {
    const float* table = weights.data();
    const Index stride = weights.cols();
    Matrix out(count, stride);
    for (int at = 0; at < count; ++at) {
      for_each_register_pair(stride, [&, this](Index first, Index second) {
        eigen::Lanes low = eigen::load(bias() + first);
        eigen::Lanes high = eigen::load(bias() + second);
        features.for_each_entry(row_at(at), [&](int input, float value) {
          low = eigen::scale_add(value, eigen::load(table + input * stride + first), low);
          high = eigen::scale_add(value, eigen::load(table + input * stride + second), high);
        });
        eigen::store(row_of(out, at) + first, low);
        eigen::store(row_of(out, at) + second, high);
      });
    }
    return out;
  }

  /// `offsets` count from the first of `rows`.
  [[nodiscard]] Matrix of_dense(const Features& features, Range rows,
                                eigen::Offsets offsets) const {
    Matrix out(rows.size(), weights.cols());
    eigen::multiply({.rows = rows.size(),
                     .columns = static_cast<int>(weights.cols()),
                     .depth = static_cast<int>(inputs()),
                     .left = row_of(features.dense(), rows.begin),
                     .left_rows = offsets,
                     .right = weights.data(),
                     .right_stride = weights.cols(),
                     .out = out.data(),
                     .out_rows = {out.cols()},
                     .start = bias(),
                     .start_is_one_row = true});
    return out;
  }
};

enum class Power : std::uint8_t { first, second };

/// For each column of `weights`, the weighted sum of the rows or their squares (in W) and of the
/// weights (in b), over all ranks.
inline AffineMap weighted_sums(const Features& features, const Matrix& weights, Ranks ranks = {},
                               Power power = Power::first) {
  const auto add = [&](Range rows, AffineMap& sums) {
    const Matrix block = padded_rows(weights, rows);
    power == Power::first ? sums.add_transposed(features, rows, block)
                          : sums.add_transposed(features.squared(rows), {0, rows.size()}, block);
  };
  AffineMap total = sum_blocks(features.rows(), AffineMap{features.columns(), weights.cols()}, add,
                               features.block());
  total.add_across(ranks);
  return total;
}

}  // namespace semisup
