#pragma once

#include <semisup/core/sparse.hpp>
#include <semisup/io/limits.hpp>
#include <vector>

namespace semisup::detail {

/// Collects the rows of a sparse matrix whose size is not yet known.
struct SparseRows {
  std::vector<int> starts{0};
  std::vector<int> columns{};
  std::vector<float> values{};

  /// Columns must rise within a row.
  void add(Index column, float value) {
    if (value == 0) return;
    columns.push_back(static_cast<int>(column));
    values.push_back(value);
  }

  Status end_row(const std::filesystem::path& path, std::int64_t line) {
    if (values.size() > max_sparse_values || std::ssize(starts) > max_file_rows) {
      return file_error(path, line, "over the limit of 2^30 rows or 2^31 values that are not zero");
    }
    starts.push_back(static_cast<int>(values.size()));
    return {};
  }

  void copy_to(SparseMatrix& matrix, Index width) const {
    matrix.resize(std::ssize(starts) - 1, width);
    matrix.resizeNonZeros(std::ssize(values));
    std::ranges::copy(starts, matrix.outerIndexPtr());
    std::ranges::copy(columns, matrix.innerIndexPtr());
    std::ranges::copy(values, matrix.valuePtr());
  }
};

}  // namespace semisup::detail
