#pragma once

#include <semisup/backend/eigen/product.hpp>
#include <semisup/core/host_block.hpp>
#include <semisup/core/row_view.hpp>
#include <semisup/numeric/list.hpp>
#include <semisup/numeric/parallel.hpp>

// Products and row operations on row-major matrices.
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

/// Turns the first `columns` scores of each row of a padded block into probabilities, and gives
/// each row's log of the sum of exponentials in `log_sums`.
inline void softmax_padded(Matrix& scores, Index columns, float* log_sums) {
  using namespace eigen;
  const Index last = scores.cols() - lane_count;
  float hiding[lane_count];
  for (int lane = 0; lane < lane_count; ++lane) {
    hiding[lane] = last + lane < columns ? 0 : -std::numeric_limits<float>::infinity();
  }
  // Short passes, so that the processor works on many rows at once.
  for (Index row = 0; row < scores.rows(); ++row) {
    float* values = row_of(scores, row);
    Lanes top = load(values + last) + load(hiding);
    store(values + last, top);
    for (Index at = 0; at < last; at += lane_count) top = maximum(top, load(values + at));
    log_sums[row] = lane_maximum(top);
  }
  for (Index row = 0; row < scores.rows(); ++row) {
    for (float* at = row_of(scores, row); at != row_of(scores, row + 1); at += lane_count) {
      // The floor keeps subnormal numbers, which are slow, out of later products.
      store(at,
            Eigen::internal::pexp<Packet>(maximum(load(at) - splat(log_sums[row]), splat(-40))));
    }
  }
  float sums[block_rows + lane_count];
  for (Index row = 0; row < scores.rows(); ++row) {
    float* values = row_of(scores, row);
    Lanes sum = load(values + last);
    for (Index at = 0; at < last; at += lane_count) sum += load(values + at);
    sums[row] = lane_sum(sum);
    const Lanes scale = splat(1 / sums[row]);
    for (Index at = 0; at <= last; at += lane_count) store(values + at, scale * load(values + at));
  }
  std::fill_n(sums + scores.rows(), lane_count, 1.F);
  for (Index row = 0; row < scores.rows(); row += lane_count) {
    store(sums + row, Eigen::internal::plog<Packet>(load(sums + row)));
  }
  add_scaled(log_sums, sums, scores.rows(), 1);
}

/// The same for at most block_rows rows of a matrix that is not padded.
inline void softmax_block(Matrix& scores, Range rows, float* log_sums) {
  Matrix block = padded_rows(scores, rows);
  softmax_padded(block, scores.cols(), log_sums);
  unpad_rows(block, rows, scores);
}

inline Matrix softmax(Matrix scores) {
  for_each_block(scores.rows(), [&](Range rows) {
    float log_sums[block_rows];
    softmax_block(scores, rows, log_sums);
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
