#pragma once

#include <semisup/graph/neighbors.hpp>
#include <semisup/numeric/features.hpp>

namespace semisup {

/// Finds nearest rows among sparse points, exactly, through a list of the points in each column.
class SparseIndex {
 public:
  SparseIndex() = default;

  SEMISUP_ON_DEMAND
  explicit SparseIndex(const Features& points)
      : by_column_{std::make_shared<const SparseMatrix>(points.sparse().transpose())},
        norms_{filled(round_up<Index>(points.rows(), eigen::panel_width), largest_float)} {
    for (Index row = 0; row < points.rows(); ++row) norms_[row] = points.squared_norm(row);
  }

  /// If `own`, the queries are the points, and none is its own neighbor.
  SEMISUP_ON_DEMAND
  void search(const Features& queries, bool own, Neighbors& found) const {
    for_each_block(queries.rows(), [&](Range rows) {
      std::vector<float> partial;
      for (Index query = rows.begin; query < rows.end; ++query) {
        partial = norms_;
        queries.for_each_entry(query, [&](int column, float value) {
          for_each_entry(*by_column_, column,
                         [&](int row, float other) { partial[row] -= 2 * value * other; });
        });
        const float norm = queries.squared_norm(query);
        for_each_below(
            partial.data(), by_column_->cols(),
            [&](Index /*at*/) { return eigen::splat(found.limit(query) - norm); },
            [&](Index at) {
              if (!own || at != query) found.offer(query, static_cast<int>(at), norm + partial[at]);
            });
      }
    });
  }

 private:
  std::shared_ptr<const SparseMatrix> by_column_;
  std::vector<float> norms_;
};

}  // namespace semisup
