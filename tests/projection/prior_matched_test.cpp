#include <semisup/projection/prior_matched.hpp>

#include "contract.hpp"
#include "optimality.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(prior_matched_tests)

Values shares(const Matrix& posterior) {
  return widened(Eigen::RowVectorXf{posterior.colwise().mean()});
}

/// Three classes, of which the first has a head start.
Matrix drifted(float lead) {
  Matrix scores = random_scores(500, 3, 2, 1);
  scores.col(0).array() += lead;
  return scores;
}

BOOST_AUTO_TEST_CASE(it_keeps_the_contract) {
  check_projection_contract(PriorMatched{});
  check_projection_contract(PriorMatched::cautious());
}

BOOST_AUTO_TEST_CASE(the_shares_match_and_no_cycle_of_transfers_brings_it_nearer) {
  for_many_scores(130, [](const Matrix& scores) {
    const auto classes = static_cast<float>(scores.cols());
    const Eigen::RowVectorXf prior = Eigen::RowVectorXf::LinSpaced(scores.cols(), 1, 5);
    for (const float floor_mass : {0.F, 0.5F}) {
      const float alpha = floor_mass / classes;
      const Matrix posterior = projected(
          PriorMatched{alpha, {prior.data(), static_cast<std::size_t>(prior.size())}}, scores);
      // The prior divides what is left above the floor.
      const Eigen::RowVectorXf target = (1 - floor_mass) * prior / prior.sum();
      BOOST_TEST(rows_are_probabilities(posterior));
      BOOST_TEST(posterior.minCoeff() >= alpha);
      BOOST_TEST(near(shares(posterior), plus(widened(target), {alpha}), 3e-3 / classes));
      BOOST_TEST(!has_gainful_cycle(transfer_gains(scores, posterior, alpha), 2e-5F));
    }
  });
}

BOOST_AUTO_TEST_CASE(the_cycle_search_sees_a_swap) {
  const Matrix scores{{1, 0}, {0, 1}};
  BOOST_TEST(
      has_gainful_cycle(transfer_gains(scores, Matrix{{0.9F, 0.1F}, {0.1F, 0.9F}}, 0), 2e-5F));
}

BOOST_AUTO_TEST_CASE(the_default_prior_is_the_labels_shares) {
  const Matrix posterior = projected(PriorMatched{}, drifted(5), {{0.1F, 0.2F, 0.7F}});
  BOOST_TEST(near(shares(posterior), {0.1, 0.2, 0.7}, 1e-3));
}

BOOST_AUTO_TEST_CASE(max_offset_limits_the_pull) {
  const Matrix scores = drifted(3);
  const Matrix posterior = projected(PriorMatched{.max_offset = 0.25F}, scores);
  // The offsets are -0.25 for the first class and 0.25 for the others.
  BOOST_TEST(near(widened(posterior.reshaped()),
                  widened(projected(Simplex{}, drifted(2.5F)).reshaped()), 1e-5));
}

BOOST_AUTO_TEST_CASE(the_cautious_form_corrects_drift_and_leaves_a_skewed_pool_alone) {
  const Values even(3, 1.0 / 3);
  BOOST_TEST(relative_error(shares(projected(Simplex{}, drifted(0.4F))), even) > 0.05);
  BOOST_TEST(near(shares(projected(PriorMatched::cautious(), drifted(0.4F))), even, 1e-3));
  BOOST_TEST((projected(PriorMatched::cautious(), drifted(2)) == projected(Simplex{}, drifted(2))));
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
  const auto resolved = [](const PriorMatched& policy) { return policy.resolve({{}, 2, 2, 10}); };
  BOOST_TEST(refuses_option(resolved({.alpha = 0.5F}), "alpha"));
  BOOST_TEST(refuses_option(resolved({.prior = std::array{1.F}}), "1 weights for 2 classes"));
  BOOST_TEST(refuses_option(resolved({.prior = std::array{1.F, 0.F}}), "above 0"));
  BOOST_TEST(refuses_option(resolved({.prior = std::array{3e38F, 3e38F}}), "finite sum"));
  BOOST_TEST(refuses_option(resolved({.max_offset = -1}), "max_offset"));
  BOOST_TEST(refuses_option(resolved({.max_ratio = 0.5F}), "max_ratio"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
