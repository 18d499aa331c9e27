#pragma once

#include <numeric>
#include <semisup/core/sparse.hpp>
#include <semisup/numeric/parallel.hpp>
#include <vector>

// What Eigen's setFromTriplets() does, but with one scattered pass instead of two.
namespace semisup::detail {

using Triplets = std::vector<Eigen::Triplet<float>>;

struct RowEntry {
  int column;
  float value;
};

/// Sets where the matrix's rows start, and gives their entries in the order of the triplets.
inline std::vector<RowEntry> group_by_row(const Triplets& triplets, SparseMatrix& matrix) {
  int* starts = matrix.outerIndexPtr();
  for (const auto& triplet : triplets) ++starts[triplet.row() + 1];
  std::partial_sum(starts, starts + matrix.rows() + 1, starts);
  std::vector<int> next(starts, starts + matrix.rows());
  std::vector<RowEntry> entries(triplets.size());
  for (std::size_t at = 0; at < triplets.size(); ++at) {
    // The writes miss the cache, so each place is asked for early.
    const auto& later = triplets[smaller(at + 32, triplets.size() - 1)];
    __builtin_prefetch(entries.data() + next.data()[later.row()]);
    const auto& triplet = triplets[at];
    entries.data()[next.data()[triplet.row()]++] = {triplet.col(), triplet.value()};
  }
  return entries;
}

/// Equal columns keep their order.
inline void store_sorted(const RowEntry* entries, Range rows, SparseMatrix& matrix) {
  const int* starts = matrix.outerIndexPtr();
  // A column above a position.
  std::vector<std::int64_t> keys;
  for (Index row = rows.begin; row < rows.end; ++row) {
    keys.clear();
    for (int at = starts[row]; at < starts[row + 1]; ++at) {
      keys.push_back(std::int64_t{entries[at].column} << 32 | at);
    }
    std::ranges::sort(keys);
    for (int at = starts[row]; const std::int64_t key : keys) {
      const RowEntry& entry = entries[key & INT32_MAX];
      matrix.innerIndexPtr()[at] = entry.column;
      matrix.valuePtr()[at++] = entry.value;
    }
  }
}

inline void add_up_repeats(SparseMatrix& matrix) {
  int* starts = matrix.outerIndexPtr();
  int* columns = matrix.innerIndexPtr();
  float* values = matrix.valuePtr();
  int kept = 0;
  for (int row = 0, at = 0; row < matrix.rows(); ++row) {
    for (; at < starts[row + 1]; ++at) {
      if (kept > starts[row] && columns[kept - 1] == columns[at]) {
        values[kept - 1] += values[at];
      } else {
        columns[kept] = columns[at];
        values[kept++] = values[at];
      }
    }
    starts[row + 1] = kept;
  }
  matrix.resizeNonZeros(kept);
}

/// `matrix` has its size and no entries.
inline void fill_from_triplets(const Triplets& triplets, SparseMatrix& matrix) {
  const std::vector<RowEntry> entries = group_by_row(triplets, matrix);
  matrix.resizeNonZeros(std::ssize(entries));
  for_each_block(
      matrix.rows(), [&](Range rows) { store_sorted(entries.data(), rows, matrix); }, 4096);
  add_up_repeats(matrix);
}

}  // namespace semisup::detail
