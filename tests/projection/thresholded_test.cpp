#include <semisup/projection/thresholded.hpp>

#include "contract.hpp"
#include "optimality.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(thresholded_tests)

BOOST_AUTO_TEST_CASE(it_keeps_the_contract) { check_projection_contract(Thresholded{}); }

BOOST_AUTO_TEST_CASE(no_transfer_above_the_floor_brings_a_row_nearer) {
  for_many_scores(50, [](const Matrix& scores) {
    for (const float share : {0.F, 0.3F, 0.999F}) {
      const float alpha = share / static_cast<float>(scores.cols());
      const Matrix posterior = projected(Thresholded{alpha}, scores);
      BOOST_TEST(rows_are_probabilities(posterior));
      BOOST_TEST(posterior.minCoeff() >= alpha);
      BOOST_TEST(transfer_gains(scores, posterior, alpha).maxCoeff() < 1e-5F);
    }
  });
}

BOOST_AUTO_TEST_CASE(the_default_floor_is_half_an_even_share) {
  BOOST_TEST(projected(Thresholded{}, random_scores(1, 100, 9, 1)).minCoeff() == 0.005F);
}

BOOST_AUTO_TEST_CASE(an_alpha_that_leaves_no_mass_is_named) {
  for (const float alpha : {0.05F, 1.F, -0.01F, not_a_number}) {
    BOOST_TEST(refuses_option(Thresholded{alpha}.resolve({{}, 20}), "below 1/20"));
  }
  BOOST_TEST(succeeds(Thresholded{0.05F}.resolve({{}, 19})));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
