#pragma once

#include <semisup/numeric/features.hpp>

namespace semisup {

/// A connected part of a graph that holds labels.
struct Island {
  std::vector<int> nodes{};
  /// The classes of its labels, rising.
  std::vector<int> classes{};
  /// For each of those, its labeled nodes.
  std::vector<std::vector<int>> labeled{};

  /// Calls `body(node, class)`.
  template <class Body>
  void for_each_label(const Body& body) const {
    for (std::size_t at = 0; at < classes.size(); ++at) {
      for (const int node : labeled[at]) body(node, classes[at]);
    }
  }
};

/// `classes` has one entry for each of `labeled`.
inline std::vector<Island> labeled_islands(const SparseMatrix& edges, std::span<const int> labeled,
                                           std::span<const int> classes, int class_count) {
  std::vector<Island> islands;
  std::vector<int> island_of = filled(edges.rows(), -1);
  const auto flood = [&](int start) {
    std::vector<int>& nodes = islands.emplace_back(Island{{start}}).nodes;
    island_of[start] = static_cast<int>(islands.size()) - 1;
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      for_each_entry(edges, nodes[at], [&](int other, float /*weight*/) {
        if (std::exchange(island_of[other], island_of[start]) < 0) nodes.push_back(other);
      });
    }
  };
  for (const auto& members : members_by_group(classes, class_count)) {
    for (const int member : members) {
      const int node = labeled[member];
      if (island_of[node] < 0) flood(node);
      Island& island = islands[island_of[node]];
      if (island.classes.empty() || island.classes.back() != classes[member]) {
        island.classes.push_back(classes[member]);
        island.labeled.emplace_back();
      }
      island.labeled.back().push_back(node);
    }
  }
  return islands;
}

}  // namespace semisup
