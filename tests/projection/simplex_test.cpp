#include <semisup/projection/simplex.hpp>

#include "contract.hpp"
#include "optimality.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(simplex_tests)

BOOST_AUTO_TEST_CASE(it_keeps_the_contract) { check_projection_contract(Simplex{}); }

BOOST_AUTO_TEST_CASE(no_transfer_brings_a_row_nearer) {
  for_many_scores(50, [](const Matrix& scores) {
    BOOST_TEST(transfer_gains(scores, projected(Simplex{}, scores), 0).maxCoeff() < 1e-5F);
  });
}

BOOST_AUTO_TEST_CASE(huge_scores_do_not_swamp_the_mass) {
  const Matrix scores{{1e30F, -1e30F, 1e30F}, {-3e38F, 3e38F, 0}};
  BOOST_TEST((projected(Simplex{}, scores) == Matrix{{0.5F, 0, 0.5F}, {0, 1, 0}}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
