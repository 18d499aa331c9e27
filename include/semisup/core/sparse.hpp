#pragma once

#include <algorithm>
#include <semisup/core/samples.hpp>
#include <span>

// After core/eigen.hpp, which sets Eigen up.
#include <Eigen/SparseCore>

namespace semisup {

/// One row per sample.
using SparseMatrix = Eigen::SparseMatrix<float, Eigen::RowMajor>;

/// A row-major Eigen sparse matrix or map with one row per sample.
template <class Derived>
Samples view(const Eigen::SparseCompressedBase<Derived>& matrix) {
  static_assert(Derived::IsRowMajor && std::same_as<typename Derived::StorageIndex, int>,
                "semisup: sparse samples must be an Eigen::SparseMatrix<T, Eigen::RowMajor>.");
  Samples samples = detail::strided_view(matrix.valuePtr(), matrix.rows(),
                                         {1, 1, detail::side(matrix.cols())}, {});
  samples.sparse = {matrix.outerIndexPtr(), matrix.innerNonZeroPtr(), matrix.innerIndexPtr()};
  return samples;
}

/// The view would outlive the matrix.
template <class T, int Options>
Samples view(const Eigen::SparseMatrix<T, Options>&& matrix) = delete;

/// Sparse rows in three arrays, as SciPy's indptr, indices and data. `width` counts the columns.
template <std::ranges::contiguous_range Values>
  requires std::ranges::borrowed_range<Values>
Samples view_csr(std::span<const int> row_starts, std::span<const int> columns, Values&& values,
                 int width) {
  if (row_starts.empty() || row_starts.front() < 0 || !std::ranges::is_sorted(row_starts) ||
      row_starts.back() > std::ssize(columns) ||
      std::ssize(columns) != std::ranges::ssize(values)) {
    return {.defect = "the row starts must rise and stay within the columns and values"};
  }
  Samples samples = detail::strided_view(std::ranges::data(values), std::ssize(row_starts) - 1,
                                         {1, 1, width}, {});
  samples.sparse = {row_starts.data(), nullptr, columns.data()};
  return samples;
}

}  // namespace semisup
