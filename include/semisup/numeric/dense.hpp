#pragma once

#include <semisup/backend/eigen/product.hpp>
#include <semisup/core/row_view.hpp>
#include <semisup/numeric/list.hpp>
#include <semisup/numeric/parallel.hpp>

// Products and row operations on row-major matrices.
namespace semisup {

/// Zeros, with rows lengthened to whole registers. The right factor of a product must be so.
inline Matrix padded(Index rows, Index columns) {
  return Matrix::Zero(rows, eigen::whole_lanes(static_cast<int>(columns)));
}

inline float* row_of(Matrix& matrix, Index row) { return matrix.data() + row * matrix.cols(); }
inline const float* row_of(const Matrix& matrix, Index row) {
  return matrix.data() + row * matrix.cols();
}

/// to += factor * from
inline void add_scaled(float* to, const float* from, Index count, float factor) {
  SEMISUP_OMP(simd)
  for (Index at = 0; at < count; ++at) to[at] += factor * from[at];
}

/// sums += left.middleRows(rows).leftCols(sums.rows())^T * right.topRows(rows.size())
inline void add_transposed_product(const Matrix& left, Range rows, const Matrix& right,
                                   Matrix& sums, Index sum_rows) {
  eigen::multiply({.rows = static_cast<int>(sum_rows),
                   .columns = static_cast<int>(right.cols()),
                   .depth = rows.size(),
                   .left = row_of(left, rows.begin),
                   .left_rows = {1},
                   .left_depth = {left.cols()},
                   .right = right.data(),
                   .right_stride = right.cols(),
                   .out = sums.data(),
                   .out_rows = {sums.cols()},
                   .start = sums.data()});
}

inline Matrix picked_rows(const Matrix& matrix, std::span<const int> rows) {
  Matrix result(std::ssize(rows), matrix.cols());
  for (Index at = 0; const int row : rows) {
    std::copy_n(row_of(matrix, row), matrix.cols(), row_of(result, at++));
  }
  return result;
}

/// The first of equal entries wins.
inline int best_column(const Matrix& matrix, Index row) {
  return argmax({row_of(matrix, row), static_cast<int>(matrix.cols())});
}

inline std::vector<int> best_columns(const Matrix& matrix) {
  std::vector<int> best = filled(matrix.rows(), 0);
  for (Index row = 0; row < matrix.rows(); ++row) best[row] = best_column(matrix, row);
  return best;
}

/// Turns the first `columns` scores of each row in `rows` into probabilities, and gives each
/// row's log of the sum of exponentials in `log_sums`.
inline void softmax_block(Matrix& scores, Range rows, Index columns, float* log_sums) {
  for (Index row = rows.begin; row < rows.end; ++row) {
    float* values = row_of(scores, row);
    float top = values[0];
    for (Index k = 1; k < columns; ++k) top = larger(top, values[k]);
    for (Index k = 0; k < columns; ++k) values[k] -= top;
    log_sums[row - rows.begin] = top;
  }
  // The floor keeps subnormal numbers, which are slow, out of later products.
  Eigen::Map<Eigen::ArrayXf> all{row_of(scores, rows.begin), rows.size() * scores.cols()};
  all = all.max(-40.F).exp();
  for (Index row = rows.begin; row < rows.end; ++row) {
    float* values = row_of(scores, row);
    float sum = 0;
    for (Index k = 0; k < columns; ++k) sum += values[k];
    const float scale = 1 / sum;
    for (Index k = 0; k < columns; ++k) values[k] *= scale;
    log_sums[row - rows.begin] += std::log(sum);
  }
}

inline Matrix softmax(Matrix scores) {
  for_each_block(scores.rows(), [&](Range rows) {
    float log_sums[block_rows];
    softmax_block(scores, rows, scores.cols(), log_sums);
  });
  return scores;
}

/// Scales rows of non-negative values to sum to 1. A row of zeros becomes even.
inline Matrix normalized_rows(Matrix values) {
  for (Index row = 0; row < values.rows(); ++row) {
    const RowView<float> entries{row_of(values, row), static_cast<int>(values.cols())};
    const float sum = std::accumulate(entries.begin(), entries.end(), 0.F);
    for (float& entry : entries)
      entry = sum > 0 ? entry / sum : 1.F / static_cast<float>(entries.size);
  }
  return values;
}

}  // namespace semisup
