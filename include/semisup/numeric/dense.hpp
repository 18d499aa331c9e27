#pragma once

#include <semisup/backend/eigen/product.hpp>
#include <semisup/core/host_block.hpp>
#include <semisup/core/row_view.hpp>
#include <semisup/numeric/list.hpp>
#include <semisup/numeric/parallel.hpp>

// Padding, picking and multiplying the rows of row-major matrices.
namespace semisup {

/// Not filled.
inline Matrix large_matrix(Index rows, Index columns) {
  Matrix matrix(rows, columns);
  HostBlock::prefer_huge_pages(matrix.data(), sizeof(float) * matrix.size());
  return matrix;
}

/// Zeros, with rows lengthened to whole registers. The right factor of a product must be so.
inline Matrix padded(Index rows, Index columns) {
  Matrix zeros = large_matrix(rows, eigen::whole_lanes(static_cast<int>(columns)));
  std::fill_n(zeros.data(), zeros.size(), 0.F);
  return zeros;
}

/// Rows of this width that a thread takes at a time, so that a copy of them stays in its cache.
inline Index rows_per_block(Index columns) {
  return clamped<Index>((Index{1} << 18U) / larger<Index>(columns, 1) / 24 * 24, 24, block_rows);
}

inline float* row_of(Matrix& matrix, Index row) { return matrix.data() + row * matrix.cols(); }
inline const float* row_of(const Matrix& matrix, Index row) {
  return matrix.data() + row * matrix.cols();
}

inline MatrixView<float> matrix_view(Matrix& matrix) {
  return {matrix.data(), static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols())};
}

inline Matrix padded_rows(const Matrix& matrix, Range rows) {
  Matrix block = padded(rows.size(), matrix.cols());
  for (int row = 0; row < rows.size(); ++row) {
    std::copy_n(row_of(matrix, rows.begin + row), matrix.cols(), row_of(block, row));
  }
  return block;
}

/// Undoes padded_rows().
inline void unpad_rows(const Matrix& block, Range rows, Matrix& matrix) {
  for (int row = 0; row < rows.size(); ++row) {
    std::copy_n(row_of(block, row), matrix.cols(), row_of(matrix, rows.begin + row));
  }
}

/// to += factor * from
inline void add_scaled(float* to, const float* from, Index count, float factor) {
  SEMISUP_OMP(simd)
  for (Index at = 0; at < count; ++at) to[at] += factor * from[at];
}

/// sums += left.middleRows(rows).leftCols(sums.rows())^T * right.topRows(rows.size())
inline void add_transposed_product(const Matrix& left, Range rows, const Matrix& right,
                                   Matrix& sums, Index sum_rows) {
  // The processor fetches ahead along only a few long rows at once.
  const Index depth = left.cols() > 1024 && right.cols() <= 32 ? 12 : rows.size();
  for (Index done = 0; done < rows.size(); done += depth) {
    eigen::multiply({.rows = static_cast<int>(sum_rows),
                     .columns = static_cast<int>(right.cols()),
                     .depth = static_cast<int>(smaller(depth, rows.size() - done)),
                     .left = row_of(left, rows.begin + done),
                     .left_rows = {1},
                     .left_depth = {left.cols()},
                     .right = row_of(right, done),
                     .right_stride = right.cols(),
                     .out = sums.data(),
                     .out_rows = {sums.cols()},
                     .start = sums.data()});
  }
}

/// For rows that come in an order that the processor cannot guess. A cache line holds 16 floats.
inline void prefetch_row(const Matrix& matrix, Index row) {
  for (Index column = 0; column < smaller<Index>(matrix.cols() + 15, 128); column += 16)
    eigen::prefetch(row_of(matrix, row), column);
}

inline Matrix picked_rows(const Matrix& matrix, std::span<const int> rows) {
  Matrix result = large_matrix(std::ssize(rows), matrix.cols());
  for_each_block(
      result.rows(),
      [&](Range part) {
        for (Index at = part.begin; at < part.end; ++at) {
          prefetch_row(matrix, rows[smaller(at + 8, part.end - 1)]);
          std::copy_n(row_of(matrix, rows[at]), matrix.cols(), row_of(result, at));
        }
      },
      matrix.cols() > 128 ? rows_per_block(matrix.cols()) : 8 * block_rows);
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

}  // namespace semisup
