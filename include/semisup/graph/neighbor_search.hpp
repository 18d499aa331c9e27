#pragma once

#include <semisup/graph/dense_index.hpp>
#include <semisup/graph/sparse_index.hpp>

namespace semisup {

enum class Search : std::uint8_t {
  automatic,  ///< Exact while rows^2 * columns is at most 5e11, as for 100,000 x 50.
  exact,
  approximate,  ///< Sparse rows are always searched exactly.
};

/// Links rows to their nearest points. A link's weight is exp(-4 d^2 / s^2), where s is the
/// distance of the row's farthest link, so dense and thin regions are linked alike.
class NeighborSearch {
 public:
  struct Arguments {
    Features points{};
    int neighbors{};
    Search search{};
    std::optional<int> probes{};
  };

  NeighborSearch() = default;

  /// `probes` is the cells that an approximate search visits.
  SEMISUP_ON_DEMAND
  NeighborSearch(const Features& points, int neighbors, Search search, std::optional<int> probes)
      : arguments_{points, neighbors, search, probes},
        points_{points.rows()},
        neighbors_{static_cast<int>(smaller<Index>(neighbors, points.rows() - 1))},
        sparse_{points.is_sparse()} {
    if (sparse_) {
      sparse_index_ = SparseIndex{points};
      return;
    }
    dense_index_ = DenseIndex{points};
    const double work =
        static_cast<double>(points_) * static_cast<double>(points_ * points.columns());
    const bool exact = search == Search::exact || (search == Search::automatic && work <= 5e11);
    probes_ = exact ? dense_index_.cells() : probes.value_or(larger(16, dense_index_.cells() / 32));
  }

  /// They give the same search again, so a saved model holds them in place of the index.
  [[nodiscard]] const Arguments& arguments() const { return arguments_; }

  /// If `own`, the queries are the points, and none is its own neighbor.
  SEMISUP_ON_DEMAND
  [[nodiscard]] Neighbors find(const Features& queries, bool own) const {
    Neighbors found{queries.rows(), neighbors_};
    sparse_ ? sparse_index_.search(queries, own, found)
            : dense_index_.search(queries, own, probes_, found);
    return found;
  }

  /// A row for each query and a column for each point.
  SEMISUP_ON_DEMAND
  [[nodiscard]] std::shared_ptr<const SparseMatrix> links(const Features& queries, bool own) const {
    Neighbors found = find(queries, own);
    SparseBuilder weights{queries.rows(), points_};
    weights.reserve(queries.rows() * neighbors_);
    for (Index query = 0; query < queries.rows(); ++query) {
      const float reach = found.limit(query);
      std::ranges::sort(found.of(query), {}, &Neighbor::row);
      weights.start_row();
      // A distance that float cannot hold finds no neighbor.
      if (reach == largest_float) continue;
      for (const auto& [squared_distance, row] : found.of(query)) {
        weights.add(row, reach > 0 ? std::exp(-4 * (squared_distance / reach)) : 1);
      }
    }
    return weights.finish();
  }

 private:
  Arguments arguments_{};
  Index points_{};
  int neighbors_{};
  int probes_{};
  bool sparse_{};
  DenseIndex dense_index_;
  SparseIndex sparse_index_;
};

}  // namespace semisup
