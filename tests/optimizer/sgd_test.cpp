#include <semisup/optimizer/sgd.hpp>

#include "contract.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(sgd_tests)

/// A weight that starts at 8, after each of three steps with a gradient of 4.
Values path(const Sgd& sgd, float rate_factor = 1) {
  OptimizerRig rig{sgd, {8}};
  rig.clock.rate_factor = rate_factor;
  return {rig.step({4})[0], rig.step({4})[0], rig.step({4})[0]};
}

BOOST_AUTO_TEST_CASE(it_keeps_the_contract) { check_optimizer_contract(Sgd{}); }

BOOST_AUTO_TEST_CASE(plain_steps_follow_the_scheduled_rate) {
  BOOST_TEST(near(path({0.5F, 0, 0, false}), {6, 4, 2}, 0));
  BOOST_TEST(near(path({0.5F, 0, 0, true}, 0.25F), {7.5, 7, 6.5}, 0));
}

BOOST_AUTO_TEST_CASE(momentum_adds_up_past_gradients) {
  // The velocity is 4, 6, 7.
  BOOST_TEST(near(path({0.5F, 0.5F, 0, false}), {6, 3, -0.5}, 0));
}

BOOST_AUTO_TEST_CASE(nesterov_looks_one_step_ahead) {
  // The direction is the gradient plus half of that velocity: 6, 7, 7.5.
  BOOST_TEST(near(path({0.5F, 0.5F, 0, true}), {5, 1.5, -2.25}, 0));
}

BOOST_AUTO_TEST_CASE(weight_decay_is_part_of_the_gradient) {
  // The gradient is 6, 5.25, 4.21875, and the velocity 6, 8.25, 8.34375.
  BOOST_TEST(near(path({0.5F, 0.5F, 0.25F, false}), {5, 0.875, -3.296875}, 0));
}

BOOST_AUTO_TEST_CASE(an_idle_velocity_never_turns_subnormal) {
  float value = 0;
  float velocity = 1;
  bool subnormal = false;
  for (int step = 0; step < 2000; ++step) {
    Sgd{.weight_decay = 0}({value, 0, 0, &velocity, 1}, {1, step, {}});
    subnormal |= std::fpclassify(velocity) == FP_SUBNORMAL;
  }
  BOOST_TEST(!subnormal);
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
  for (const float bad : {-1.F, not_a_number, HUGE_VALF}) {
    BOOST_TEST(refuses_option(Sgd{.learning_rate = bad}.resolve({}), "learning_rate"));
    BOOST_TEST(refuses_option(Sgd{.momentum = bad}.resolve({}), "momentum"));
    BOOST_TEST(refuses_option(Sgd{.weight_decay = bad}.resolve({}), "weight_decay"));
  }
  BOOST_TEST(refuses_option(Sgd{.momentum = 1}.resolve({}), "below 1"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
