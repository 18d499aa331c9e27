#include "../support/allocation_count.hpp"
#include "points.hpp"

namespace semisup::test::classical {
BOOST_AUTO_TEST_SUITE(arena_tests)

/// An arena of just the stated size, so that the sanitizer sees any step past it.
template <class Train>
std::vector<std::byte> arena_for(const Train& trainer, const Dataset& data) {
  return std::vector(required(trainer.workspace_bytes(required(describe(data)))), std::byte{0xFF});
}

template <class Train>
void check_learns_with_no_heap(const Train& trainer) {
  Points points = blobs();
  for (Label& label : points.labels) label = label ? Label{10 * *label + 1} : unlabeled;
  for (int& number : points.truth) number = 10 * number + 1;
  std::vector<std::byte> arena = arena_for(trainer, points.data());
  std::vector<int> labels(points.truth.size());

  const std::int64_t before = allocation_count();
  auto fit = trainer.fit_in(arena, points.data());
  const bool predicted = fit && fit->predict(view(points.rows), labels);
  const std::int64_t after = allocation_count();
  BOOST_TEST_REQUIRE(succeeds(fit));
  BOOST_TEST(predicted);
  BOOST_TEST(after == before);
  BOOST_TEST(share_alike(labels, points.truth) > 0.97);
  BOOST_TEST(fit->unlabeled_rows().size() == 168U);
  BOOST_TEST(equal(fit->labels(), picked(labels, fit->unlabeled_rows())));
  BOOST_TEST(rows_are_probabilities(fit->posterior()));

  BOOST_TEST(
      refuses_data(fit->predict(view(points.rows), std::span{labels}.first(3)), "room for 3"));
  BOOST_TEST(refuses_data(
      trainer.fit_in(arena, {sparse_copy(points.rows).samples(), points.labels}), "dense rows"));
  BOOST_TEST(fails(trainer.fit_in(std::span{arena}.first(100), points.data()),
                   ErrorCode::out_of_memory, "needs " + std::to_string(arena.size())));
}

constexpr NetworkClassifier tiny_network{Supervised{.steps = 60, .batch = 8}, Mlp{.depth = 0},
                                         EigenCpu{1}};
constexpr Trainer two_views{CoTraining{}, tiny_network, EigenCpu{1}};

BOOST_AUTO_TEST_CASE(the_three_classical_strategies_use_no_heap) {
  check_learns_with_no_heap(Trainer{SelfTraining{}, tiny_network, EigenCpu{1}});
  check_learns_with_no_heap(two_views);
  check_learns_with_no_heap(Trainer{Em{}});
}

BOOST_AUTO_TEST_CASE(em_takes_the_steps_that_it_takes_on_the_heap) {
  Points points = blobs({.sizes = {90, 60, 30}, .gap = 4});
  const std::vector<float> weights{3, 2, 1};
  for (const Covariance covariance : {Covariance::diagonal, Covariance::spherical}) {
    for (const std::span<const float> prior : {std::span<const float>{}, std::span{weights}}) {
      std::vector<float> losses;
      const Trainer trainer{Em{.unlabeled_weight = 0.5F, .tolerance = 0, .max_steps = 6},
                            GaussianMixture{.covariance = covariance}, ClassPriorView{prior},
                            LossLog{&losses}};
      const auto on_heap = required(trainer.fit(points.data()));
      std::vector<std::byte> arena = arena_for(trainer, points.data());
      const auto fit = required(trainer.fit_in(arena, points.data()));
      BOOST_TEST(near(values_of(fit.posterior()), values_of(on_heap.posterior()), 1e-4));
      BOOST_TEST(!fit.converged());
      // The two scale the columns by different factors, which moves the loss by a constant.
      BOOST_TEST_REQUIRE(losses.size() == 12U);
      BOOST_TEST(near(losses[6] - losses[11], losses[0] - losses[5], 1e-4));
    }
  }
}

BOOST_AUTO_TEST_CASE(em_is_not_misled_by_one_column_in_a_large_unit) {
  Points points = blobs();
  points.rows.col(0) = 1e4F * normal_noise(points.rows.rows(), 1, 5);
  const Trainer trainer{Em{}};
  std::vector<std::byte> arena = arena_for(trainer, points.data());
  const auto fit = required(trainer.fit_in(arena, points.data()));
  BOOST_TEST(share_alike(fit.labels(), picked(points.truth, fit.unlabeled_rows())) > 0.97);
}

BOOST_AUTO_TEST_CASE(what_needs_the_heap_is_refused) {
  const Points points = blobs();
  const Problem problem = required(describe(points.data()));
  for (const GaussianMixture mixture :
       {GaussianMixture{.components = 2}, {.covariance = Covariance::tied}}) {
    BOOST_TEST(refuses_option(Trainer{Em{}, mixture}.workspace_bytes(problem), "one component"));
  }
  BOOST_TEST(refuses_option(Trainer{SelfTraining{}}.workspace_bytes(problem), "from the heap"));
  const std::vector views{0, 1, 0, 1, 0, 1};
  std::vector<std::byte> arena = arena_for(two_views, points.data());
  BOOST_TEST(refuses_data(two_views.fit_in(arena, {view(points.rows), points.labels, {}, views}),
                          "come before all others"));
}

struct EveryOther {
  using Kind = SelectionKind;

  static std::vector<int> choose(const Candidates& candidates) {
    std::vector<int> some;
    for (int at = 0; at < candidates.probabilities.rows(); at += 2) some.push_back(at);
    return candidates.most_confident(some, candidates.wanted);
  }
};

BOOST_AUTO_TEST_CASE(a_selection_may_answer_with_a_vector) {
  const Points points = blobs();
  const Outcome outcome = required(run(points.data(), {}, SelfTraining{.rounds = 3}, EveryOther{}));
  BOOST_TEST(outcome.losses.size() == 3U);
  BOOST_TEST(points.accuracy(outcome) > 0.97);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test::classical
