#include "points.hpp"

namespace semisup::test::classical {

struct WithOptions {
  Points points = blobs({.gap = 2});

  template <class... Policies>
  [[nodiscard]] Result<Outcome> fit(const Policies&... policies) const {
    return run(points.data(), {}, policies...);
  }

  template <class Strategy>
  [[nodiscard]] Result<Outcome> spread(Strategy strategy, Graph graph = {}) const {
    return fit(strategy, graph, ClassPrior{});
  }

  static bool stops_short(Result<Outcome>&& result, std::string_view solver) {
    const Outcome outcome = required(std::move(result));
    return !outcome.remarks.converged && outcome.says(solver) &&
           rows_are_probabilities(outcome.posterior);
  }
};

BOOST_FIXTURE_TEST_SUITE(classical_options, WithOptions)

BOOST_AUTO_TEST_CASE(a_solver_that_stops_short_says_so) {
  const ClassPrior none;
  BOOST_TEST(stops_short(fit(Supervised{}, LogisticRegression{.max_steps = 1}), "linear model"));
  BOOST_TEST(stops_short(fit(Supervised{}, LinearSvm{.tolerance = 0}), "linear model"));
  BOOST_TEST(stops_short(fit(Em{.max_steps = 2}, GaussianMixture{}, none), "EM stopped"));
  BOOST_TEST(stops_short(fit(ClusterThenLabel{}, KMeans{.max_steps = 1}), "k-means"));
  BOOST_TEST(stops_short(fit(Tsvm{.max_turns = 1}, LinearSvm{}, none), "max_turns"));
  BOOST_TEST(stops_short(spread(LabelSpreading{.max_steps = 2}), "graph solver"));
  BOOST_TEST(stops_short(spread(Harmonic{.max_steps = 2}), "graph solver"));
  BOOST_TEST(stops_short(spread(Poisson{.max_steps = 2}), "graph solver"));
}

BOOST_AUTO_TEST_CASE(a_bad_option_is_named) {
  const ClassPrior none;
  const LogisticRegression logistic;
  const GaussianMixture gaussian;
  const LinearSvm svm;
  const auto refused = [](std::string_view name, const Result<Outcome>& result) {
    BOOST_TEST(refuses_option(result, name), "a bad " << name << " must be refused");
  };
  refused("c must", fit(Supervised{}, LogisticRegression{.c = 0.F}));
  refused("c must", fit(Supervised{}, LinearSvm{.c = not_a_number}));
  refused("tolerance", fit(Supervised{}, LinearSvm{.tolerance = -1}));
  refused("per_round", fit(SelfTraining{.per_round = 0}, logistic, none));
  refused("rounds", fit(SelfTraining{.rounds = 0}, logistic, none));
  refused("rounds", fit(CoTraining{.rounds = INT32_MAX}, logistic, none));
  refused("class prior", fit(SelfTraining{}, logistic, ClassPrior{{1, 1}}));
  refused("class prior", fit(Em{}, gaussian, ClassPrior{{1, 0, 1}}));
  refused("unlabeled_weight", fit(Em{.unlabeled_weight = 0.F}, gaussian, none));
  refused("components", fit(Em{}, GaussianMixture{.components = 0}, none));
  refused("shrinkage", fit(Em{}, GaussianMixture{.shrinkage = -1.F}, none));
  refused("smoothing", fit(Em{}, MultinomialMixture{.smoothing = 0}, none));
  refused("clusters", fit(ClusterThenLabel{.clusters = 181}, KMeans{}));
  refused("repeats", fit(ClusterThenLabel{.repeats = 0}, KMeans{}));
  refused("stages", fit(Tsvm{.stages = 0}, svm, none));
  refused("gamma", fit(Tsvm{.gamma = 0.F}, svm, none));
  refused("landmarks", fit(Tsvm{.landmarks = 0}, svm, none));
  refused("alpha", spread(LabelSpreading{.alpha = 1.F}));
  refused("tolerance", spread(Harmonic{.tolerance = 0}));
  refused("leak", spread(Poisson{.leak = -1.F}));
  refused("neighbors", spread(Poisson{}, {.neighbors = 0}));
  refused("probes", spread(Poisson{}, {.probes = 0}));
  refused("alpha", fit(GraphSmoothing{.alpha = 2}, Graph{}));
  refused("steps", fit(GraphSmoothing{.steps = 0}, Graph{}));
}

BOOST_AUTO_TEST_CASE(data_that_a_policy_cannot_use_is_refused) {
  const Matrix negative = -Matrix::Ones(180, 180);
  BOOST_TEST(refuses_data(spread(Poisson{}, {.edges = view(negative)}), "negative weight"));
  BOOST_TEST(refuses_data(spread(Poisson{}, {.edges = view(points.rows)}), "180 x 6"));
  const Features sparse = sparse_copy(points.rows);
  const Method full = balancing("", Em{}, GaussianMixture{.covariance = Covariance::full});
  BOOST_TEST(refuses_option(full.run({sparse.samples(), points.labels}, {}), "dense rows"));
  points.rows = normal_noise(180, 1);
  BOOST_TEST(refuses_data(fit(CoTraining{}, LogisticRegression{}, ClassPrior{}), "two or more"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
