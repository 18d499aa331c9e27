#pragma once

#include <memory>
#include <semisup/core/sparse.hpp>
#include <span>

// Making and reading the rows of a sparse matrix.
namespace semisup {

/// Builds a sparse matrix row by row, with rising columns in each row.
class SparseBuilder {
 public:
  SparseBuilder(Index rows, Index columns)
      : matrix_{std::make_shared<SparseMatrix>(rows, columns)} {}

  void start_row() { matrix_->startVec(++row_); }
  void add(int column, float value) { matrix_->insertBack(row_, column) = value; }
  void reserve(Index entries) { matrix_->reserve(entries); }

  /// Shared, since Eigen 3.4 cannot move a sparse matrix.
  std::shared_ptr<const SparseMatrix> finish() {
    matrix_->finalize();
    return std::move(matrix_);
  }

 private:
  std::shared_ptr<SparseMatrix> matrix_;
  Index row_{-1};
};

/// A copy of these rows of sparse samples, in this order.
inline std::shared_ptr<const SparseMatrix> picked_rows(const Samples& samples,
                                                       std::span<const int> rows) {
  const SparseLayout from = samples.sparse;
  const auto part = std::make_shared<SparseMatrix>(std::ssize(rows), samples.shape.size());
  int* starts = part->outerIndexPtr();
  for (std::size_t at = 0; at < rows.size(); ++at)
    starts[at + 1] = starts[at] + from.row_end(rows[at]) - from.row_starts[rows[at]];
  part->resizeNonZeros(starts[rows.size()]);
  samples.visit([&](const auto* values) {
    for (std::size_t at = 0; const int row : rows) {
      const int first = from.row_starts[row];
      std::copy(from.columns + first, from.columns + from.row_end(row),
                part->innerIndexPtr() + starts[at]);
      std::copy(values + first, values + from.row_end(row), part->valuePtr() + starts[at++]);
    }
  });
  return part;
}

/// Calls `body(column, value)` for the stored entries of a row of a compressed matrix.
template <class Body>
void for_each_entry(const SparseMatrix& matrix, Index row, const Body& body) {
  const int* columns = matrix.innerIndexPtr();
  const float* values = matrix.valuePtr();
  const int end = matrix.outerIndexPtr()[row + 1];
  for (int at = matrix.outerIndexPtr()[row]; at < end; ++at) body(columns[at], values[at]);
}

}  // namespace semisup
