#include "points.hpp"

namespace semisup::test::classical {

/// Overlapping classes on one connected graph, and the papers' iterations in double.
struct PlainGraph {
  Points points = blobs({.sizes = {30, 30, 30}, .labeled = {2, 3, 4}, .gap = 2});
  Edges edges = required(Graph{}.build(Features{points.rows})).edges;
  std::vector<double> degrees = degrees_of(*edges);

  /// Sweeps `score = update(node, class, sum over the links of weight(node, other) * score)`.
  [[nodiscard]] Matrix iterate(const std::function<double(int, int, double)>& weight,
                               const std::function<double(int, int, double)>& update) const {
    Matrix scores(90, 3);
    for (int k = 0; k < 3; ++k) {
      Values column = Values::zeros(90);
      for (int turn = 0; turn < 90 * 400; ++turn) {
        const int node = turn % 90;
        double sum = 0;
        for_each_entry(*edges, node, [&](int other, double link) {
          sum += weight(node, other, link) * column[other];
        });
        column[node] = update(node, k, sum);
      }
      for (int node = 0; node < 90; ++node) scores(node, k) = static_cast<float>(column[node]);
    }
    return scores;
  }

  [[nodiscard]] auto by_degree() const {
    return [this](int node, int /*other*/, double link) { return link / degrees[node]; };
  }

  [[nodiscard]] double given(int node, int k) const { return points.labels[node] == k ? 1 : 0; }

  template <class Strategy>
  [[nodiscard]] Outcome solve(Strategy strategy) const {
    strategy.correct_rare_classes = false;
    return required(run(points.data(), {}, strategy, Graph{.edges = view(*edges)}, ClassPrior{}));
  }

  static Verdict has_shares(const Outcome& outcome, const Matrix& scores) {
    return near(values_of(outcome.posterior),
                values_of(normalized_rows(picked_rows(scores, outcome.rows))), 1e-3);
  }
};

inline Edges path_of(int nodes) {
  SparseBuilder path{nodes, nodes};
  for (int node = 0; node < nodes; ++node) {
    path.start_row();
    if (node > 0) path.add(node - 1, 1);
    if (node + 1 < nodes) path.add(node + 1, 1);
  }
  return path.finish();
}

BOOST_AUTO_TEST_SUITE(graph_strategies)

BOOST_FIXTURE_TEST_CASE(label_spreading_is_the_limit_of_its_iteration, PlainGraph) {
  for (const float alpha : {0.2F, 0.95F}) {
    const Matrix scores = iterate(
        [&](int a, int b, double link) { return link / std::sqrt(degrees[a] * degrees[b]); },
        [&](int node, int k, double sum) { return alpha * sum + (1 - alpha) * given(node, k); });
    BOOST_TEST(has_shares(solve(LabelSpreading{alpha}), scores));
  }
}

BOOST_FIXTURE_TEST_CASE(harmonic_is_the_limit_of_label_propagation, PlainGraph) {
  const Matrix scores = iterate(by_degree(), [&](int node, int k, double mean) {
    return points.labels[node] ? given(node, k) : mean;
  });
  BOOST_TEST(has_shares(solve(Harmonic{}), scores));
}

BOOST_FIXTURE_TEST_CASE(poisson_is_the_limit_of_its_iteration, PlainGraph) {
  for (const float leak : {0.F, 0.1F}) {
    Matrix scores = iterate(by_degree(), [&](int node, int k, double mean) {
      const double source = points.labels[node] ? given(node, k) - (2 + k) / 9.0 : 0;
      return (mean + source / degrees[node]) / (1 + leak);
    });
    // The paper fixes the free constant by a weighted mean of zero.
    const double volume = std::accumulate(degrees.begin(), degrees.end(), 0.0);
    for (int k = 0; k < 3; ++k) {
      double mean = 0;
      for (int node = 0; node < 90; ++node) mean += degrees[node] * scores(node, k) / volume;
      for (int node = 0; node < 90; ++node) scores(node, k) -= static_cast<float>(mean);
    }
    const Outcome outcome = solve(Poisson{leak});
    BOOST_TEST(equal(outcome.labels, best_columns(picked_rows(scores, outcome.rows))));
  }
}

BOOST_FIXTURE_TEST_CASE(the_solver_meets_its_equation_at_every_node, PlainGraph) {
  // More columns than the solver takes at once.
  Diffusion diffusion{*edges, 11, {.leak = 3, .tolerance = 1e-10, .max_steps = 1000}};
  for (int k = 0; k < 11; ++k) diffusion.set_source(k, k, 1);
  const Diffusion::Solved solved = std::move(diffusion).solve();
  BOOST_TEST(solved.converged);
  for (int node = 0; node < 90; ++node) {
    for (int k = 0; k < 11; ++k) {
      const auto u = [&](int at) {
        return solved.scores.direction(at, k) * solved.scores.size[at];
      };
      double left = 4 * degrees[node] * u(node);
      for_each_entry(*edges, node, [&](int other, double link) { left -= link * u(other); });
      BOOST_TEST(near(left, node == k ? 1 : 0, 1e-4 * degrees[node] * solved.scores.size[node]));
    }
  }
}

BOOST_FIXTURE_TEST_CASE(smoothing_follows_its_formula_for_dense_and_sparse_rows, PlainGraph) {
  const Matrix before = normal_noise(90, 6, 1);
  Matrix expected = 0.25F * points.rows;
  for (int node = 0; node < 90; ++node) {
    for_each_entry(*edges, node, [&](int other, double link) {
      expected.row(node) += static_cast<float>(0.75 * link / degrees[node]) * before.row(other);
    });
  }
  const Features dense = SmoothingStep{0.75F}(*edges, Features{before}, Features{points.rows});
  BOOST_TEST(near(values_of(dense.dense()), values_of(expected), 1e-5));
  const Features sparse =
      SmoothingStep{0.75F, 4}(*edges, sparse_copy(before), sparse_copy(points.rows));
  BOOST_TEST(sparse.sparse().nonZeros() == 90 * 4);
  for (int node = 0; node < 90; ++node) {
    sparse.for_each_entry(node, [&](int column, float value) {
      BOOST_TEST(near(value, expected(node, column), 1e-5));
      BOOST_TEST((expected.row(node).array().abs() > std::abs(value) + 1e-5F).count() < 4);
    });
  }
}

BOOST_AUTO_TEST_CASE(rows_far_from_any_label_still_get_the_nearest) {
  // The middle's scores are below 1e-900.
  const Edges path = path_of(2000);
  Points points = Points::noise({1000, 1000}, {1, 0}, 1, 0);
  points.labels.back() = 1;
  const Graph graph{.edges = view(*path)};
  const Outcome outcome =
      required(run(points.data(), {}, LabelSpreading{0.2F}, graph, ClassPrior{}));
  BOOST_TEST(points.accuracy(outcome) == 1);
}

BOOST_AUTO_TEST_CASE(curved_classes_are_followed) {
  const Points points = rings();
  for_each_method(
      [&](const Method& method) { BOOST_TEST(points.accuracy(method(points.data())) == 1); },
      spreading_methods());
}

BOOST_AUTO_TEST_CASE(rows_that_no_label_reaches_are_marked) {
  const Points points = on_a_line({0, 1, 100, 101}, {0, 1, unlabeled, unlabeled});
  for_each_method(
      [&](const Method& method) {
        const Outcome outcome = method(points.data(), {.graph = {.neighbors = 1}});
        BOOST_TEST(equal(outcome.unreached, {2, 3}));
        BOOST_TEST(rows_are_probabilities(outcome.posterior));
        BOOST_TEST(outcome.posterior.maxCoeff() < 0.6F);
        BOOST_TEST(outcome.says("no path to a label from 2 rows"));
      },
      spreading_methods());
}

BOOST_AUTO_TEST_CASE(a_link_works_in_both_directions) {
  // No row has 10 as its neighbor. The pair far away only supplies a second class.
  const Points points = on_a_line({0, 1, 10, 50, 51}, {unlabeled, unlabeled, 1, 0, 0});
  for_each_method(
      [&](const Method& method) {
        const Outcome outcome = method(points.data(), {.graph = {.neighbors = 1}});
        BOOST_TEST((equal(outcome.labels, {1, 1}) && outcome.unreached.empty()));
      },
      spreading_methods());
}

BOOST_FIXTURE_TEST_CASE(a_given_graph_in_any_unit_equals_the_one_built_inside, PlainGraph) {
  // All of an edge's weight in one direction, and self-loops.
  Matrix weights = 9 * Matrix::Identity(90, 90);
  for (int node = 0; node < 90; ++node) {
    for_each_entry(*edges, node, [&](int other, float link) {
      if (other < node) weights(node, other) = 5000 * link;
    });
  }
  for_each_method(
      [&](const Method& method) {
        const Outcome given = method(points.data(), {unscaled, {}, {.edges = view(weights)}});
        BOOST_TEST(near(values_of(given.posterior),
                        values_of(method(points.data(), {unscaled}).posterior), 1e-3));
      },
      graph_methods());
}

BOOST_AUTO_TEST_CASE(a_large_graph_holds_only_rows_times_neighbors_links) {
  const Edges edges = required(Graph{}.build(Features{normal_noise(50'000, 2)})).edges;
  BOOST_TEST(edges->nonZeros() >= 7 * 50'000);
  BOOST_TEST(edges->nonZeros() <= 2 * 7 * 50'000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
