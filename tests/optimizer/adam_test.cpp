#include <semisup/optimizer/adam.hpp>

#include "contract.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(adam_tests)

BOOST_AUTO_TEST_CASE(it_keeps_the_contract) {
  check_optimizer_contract(Adam{.learning_rate = 0.05F});
}

BOOST_AUTO_TEST_CASE(a_steady_gradient_of_any_size_moves_by_the_rate) {
  OptimizerRig rig{Adam{.learning_rate = 0.5F, .weight_decay = 0}, {8, 8}};
  BOOST_TEST(near(rig.step({1e-3, -400}), {7.5, 8.5}, 1e-4));
  BOOST_TEST(near(rig.step({1e-3, -400}), {7, 9}, 1e-4));
}

BOOST_AUTO_TEST_CASE(two_steps_follow_the_paper) {
  OptimizerRig rig{Adam{1, 0.5F, 0, 0.5F}, {0}};
  rig.step({2});
  // The corrected mean is 2.5 / 0.75, and the corrected square 9 / 0.75.
  BOOST_TEST(near(rig.step({4}), {-1 - 2.5 / 0.75 / std::sqrt(12)}, 1e-6));
}

BOOST_AUTO_TEST_CASE(weight_decay_is_apart_from_the_gradient) {
  OptimizerRig rig{Adam{.learning_rate = 0.5F, .weight_decay = 0.25F}, {8}};
  BOOST_TEST(near(rig.step({0}), {7}, 0));
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
  BOOST_TEST(refuses_option(Adam{.learning_rate = 0}.resolve({}), "learning_rate"));
  BOOST_TEST(refuses_option(Adam{.square_momentum = 1}.resolve({}), "square_momentum"));
  BOOST_TEST(refuses_option(Adam{.epsilon = not_a_number}.resolve({}), "epsilon"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
