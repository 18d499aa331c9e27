#pragma once

#include <semisup/core/kinds.hpp>
#include <semisup/core/sample_checks.hpp>
#include <semisup/graph/neighbor_search.hpp>

namespace semisup {

SEMISUP_POLICY_KIND(GraphKind, "graph", "keep one");

/// Symmetric weights above 0, with no self-loops.
using Edges = std::shared_ptr<const SparseMatrix>;

/// Where a graph strategy gets its graph.
struct Graph {
  using Kind = GraphKind;

  /// Links from each row, or all other rows if there are fewer. New rows use this many too.
  int neighbors{7};
  Search search{Search::automatic};
  /// For an approximate search: the cells that each row visits. Unset: 1 in 32, and at least 16.
  std::optional<int> probes{};
  /// Your own graph: a square matrix of weights in any unit, read during fit(). An edge gets the
  /// mean of its two directions, and self-loops are dropped.
  std::optional<Samples> edges{};

  struct Built {
    Edges edges;
    /// For new rows.
    NeighborSearch search;
  };

  SEMISUP_ON_DEMAND
  [[nodiscard]] Result<Built> build(const Features& features) const {
    if (neighbors < 1) return invalid_option("neighbors must be 1 or more");
    if (probes && *probes < 1) return invalid_option("probes must be 1 or more");
    if (features.rows() * smaller<Index>(neighbors, features.rows()) > max_links) return too_many();
    const Result<Edges> given = edges ? read_edges(*edges, features.rows()) : Edges{};
    SEMISUP_TRY(given);
    NeighborSearch index{features, neighbors, search, probes};
    Edges both_ways = symmetrized(*(edges ? *given : index.links(features, true)));
    return Built{std::move(both_ways), std::move(index)};
  }

 private:
  static constexpr Index max_links = Index{1} << 29;

  static Error too_many() { return invalid_option("the graph would have more than 2^29 links"); }

  static Result<Edges> read_edges(const Samples& given, Index rows) {
    SEMISUP_TRY(check_samples(given, "the graph"));
    if (given.rows != rows || given.shape != Shape{1, 1, static_cast<int>(rows)}) {
      return invalid_data("the graph is ", given.rows, " x ", given.shape, ", but there are ", rows,
                          " rows");
    }
    double heaviest = 0;
    Index count = 0;
    for (Index row = 0; row < rows; ++row) {
      bool negative = false;
      given.for_each_entry(row, [&](int column, double weight) {
        negative |= weight < 0;
        count += weight > 0 ? 1 : 0;
        if (column != row) heaviest = larger(heaviest, weight);
      });
      if (negative) return invalid_data("the graph has a negative weight in row ", row);
    }
    if (count > max_links) return too_many();
    SparseBuilder weights{rows, rows};
    for (Index row = 0; row < rows; ++row) {
      weights.start_row();
      given.for_each_entry(row, [&](int column, double weight) {
        if (column != row && weight > 1e-30 * heaviest)
          weights.add(column, static_cast<float>(weight / heaviest));
      });
    }
    return weights.finish();
  }

  SEMISUP_ON_DEMAND
  static Edges symmetrized(const SparseMatrix& links) {
    const SparseMatrix reversed = links.transpose();
    auto sum = std::make_shared<SparseMatrix>(links.rows(), links.cols());
    sum->reserve(2 * links.nonZeros());
    *sum = 0.5F * (links + reversed);
    return sum;
  }
};

inline std::vector<double> degrees_of(const SparseMatrix& edges) {
  std::vector<double> degrees = filled(edges.rows(), 0.0);
  for (Index row = 0; row < edges.rows(); ++row) {
    for_each_entry(edges, row, [&](int /*column*/, double weight) { degrees[row] += weight; });
  }
  return degrees;
}

/// For each row of `links`, the weighted mean of the rows of `values` that it links to.
inline Matrix mean_over_links(const SparseMatrix& links, const Matrix& values) {
  Matrix means = Matrix::Zero(links.rows(), values.cols());
  for_each_block(links.rows(), [&](Range rows) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      float total = 0;
      for_each_entry(links, row, [&](int /*column*/, float weight) { total += weight; });
      for_each_entry(links, row, [&](int column, float weight) {
        add_scaled(row_of(means, row), row_of(values, column), values.cols(), weight / total);
      });
    }
  });
  return means;
}

}  // namespace semisup
