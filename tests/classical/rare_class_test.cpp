#include "points.hpp"

namespace semisup::test::classical {

/// Counts for class 1, over several runs.
struct RareClass {
  double found{};
  double claimed{};
  double present{};

  void add(const Points& points, const Outcome& outcome) {
    for (std::size_t at = 0; const int truth : picked(points.truth, outcome.rows)) {
      const int guess = outcome.labels[at++];
      found += truth * guess;
      claimed += guess;
      present += truth;
    }
  }

  [[nodiscard]] double precision() const { return found / claimed; }
  [[nodiscard]] double recall() const { return found / present; }

  /// On a pool of 776 common and 24 rare rows.
  static RareClass measure(const Method& method, const std::vector<int>& labeled,
                           const Setup& setup = {}) {
    RareClass counts;
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const Points points = blobs({{776 + labeled[0], 24 + labeled[1]}, labeled, 6, seed});
      counts.add(points, method(points.data(), setup));
    }
    BOOST_TEST_MESSAGE(method.name << ", " << labeled[0] << ":" << labeled[1] << ", precision "
                                   << counts.precision() << ", recall " << counts.recall());
    return counts;
  }
};

BOOST_AUTO_TEST_SUITE(a_pool_of_97_to_3)

BOOST_AUTO_TEST_CASE(keeps_its_rare_class_with_proportional_labels) {
  for_each_method([](const Method& method) {
    const RareClass rare = RareClass::measure(method, {97, 3});
    BOOST_TEST(rare.precision() > 0.9);
    BOOST_TEST(rare.recall() > 0.9);
  });
}

BOOST_AUTO_TEST_CASE(gains_no_invented_members_from_even_labels) {
  for_each_method([](const Method& method) {
    const RareClass rare = RareClass::measure(method, {10, 10});
    BOOST_TEST(rare.precision() > 0.9);
    BOOST_TEST(rare.recall() > 0.9);
  });
}

BOOST_AUTO_TEST_CASE(follows_a_class_prior) {
  for_each_method(
      [](const Method& method) {
        const RareClass told = RareClass::measure(method, {10, 10}, {.prior = {{97, 3}}});
        BOOST_TEST(told.precision() > 0.9);
        BOOST_TEST(told.recall() > 0.9);
        BOOST_TEST(RareClass::measure(method, {10, 10}, {.prior = {{1, 1}}}).claimed >
                   told.claimed);
      },
      balancing_methods());
}

BOOST_AUTO_TEST_CASE(would_gain_members_from_poisson_learning_without_the_correction) {
  const Method plain{"uncorrected", [](const Dataset& data, const Setup& setup) {
                       return run(data, setup, Poisson{.correct_rare_classes = false}, setup.graph,
                                  setup.prior);
                     }};
  BOOST_TEST(RareClass::measure(plain, {10, 10}).precision() < 0.75);
}

BOOST_AUTO_TEST_CASE(of_texts_keeps_its_rare_class_under_multinomial_em) {
  for (const std::vector<int>& labeled : {std::vector{97, 3}, std::vector{10, 10}}) {
    const Points points = texts({776 + labeled[0], 24 + labeled[1]}, labeled);
    RareClass rare;
    rare.add(points, balancing("", Em{}, MultinomialMixture{})(points.data()));
    BOOST_TEST(rare.precision() > 0.9);
    BOOST_TEST(rare.recall() > 0.9);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
