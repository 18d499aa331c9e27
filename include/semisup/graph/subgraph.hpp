#pragma once

#include <semisup/numeric/features.hpp>

namespace semisup {

/// Cuts parts out of a graph, each in time proportional to its own size.
class SubgraphCutter {
 public:
  explicit SubgraphCutter(const SparseMatrix& edges)
      : edges_{edges}, place_{filled(edges.rows(), -1)} {}

  struct Part {
    /// In breadth-first order, which keeps neighbors close in memory.
    std::vector<int> nodes;
    /// Among those, by their position. A row's columns are not sorted.
    std::vector<int> starts{0};
    std::vector<int> columns{};
    std::vector<float> weights{};
  };

  /// The seeds, and the nodes that are `open` and within `hops` of them.
  template <class Open>
  Part around(std::vector<int> seeds, Index hops, const Open& open) {
    Part part{std::move(seeds)};
    std::vector<int>& nodes = part.nodes;
    for (int at = 0; const int node : nodes) place_[node] = at++;
    for (std::size_t at = 0, level_end = nodes.size(); at < nodes.size(); ++at) {
      if (at == level_end) {
        level_end = nodes.size();
        --hops;
      }
      for_each_entry(edges_, nodes[at], [&](int other, float weight) {
        if (place_[other] < 0 && hops > 0 && open(other)) {
          place_[other] = static_cast<int>(nodes.size());
          nodes.push_back(other);
        }
        if (place_[other] < 0) return;
        part.columns.push_back(place_[other]);
        part.weights.push_back(weight);
      });
      part.starts.push_back(static_cast<int>(part.columns.size()));
    }
    for (const int node : nodes) place_[node] = -1;
    return part;
  }

 private:
  const SparseMatrix& edges_;
  std::vector<int> place_;
};

}  // namespace semisup
