#include <semisup/optimizer/schedules.hpp>

#include "../support/checks.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(schedule_tests)

template <Schedule P>
Values factors(const P& policy, int steps) {
  const RuleOf<P> rule = required(policy.resolve({}));
  Values all;
  for (int step = 0; step < steps; ++step) all.push_back(rule(step, steps));
  return all;
}

BOOST_AUTO_TEST_CASE(a_constant_rate) { BOOST_TEST(near(factors(ConstantRate{}, 2), {1, 1}, 0)); }

BOOST_AUTO_TEST_CASE(the_cosine_falls_from_the_full_rate) {
  BOOST_TEST(near(factors(CosineRate{0}, 3), {1, 0.75, 0.25}, 1e-6));
  BOOST_TEST(near(factors(CosineRate{}, 1), {1}, 0));
}

BOOST_AUTO_TEST_CASE(the_warm_up_rises_evenly_to_the_cosine) {
  Values expected = factors(CosineRate{0}, 8);
  for (int step = 0; step < 4; ++step) expected[step] *= (step + 1) / 4.0;
  BOOST_TEST(near(factors(CosineRate{0.5F}, 8), expected, 1e-6));
}

BOOST_AUTO_TEST_CASE(each_plateau_halves_the_rate_until_training_ends) {
  const HalveOnPlateau schedule{.patience = 2, .final_factor = 0.25F};
  ScheduleState state;
  Values scales;
  for (const float score : {9.F, 9.F, 8.F, 8.F, 9.F, 7.F, 9.F, 8.F, 7.F, 7.F}) {
    schedule.after_epoch(state, score);
    scales.push_back(state.scale);
  }
  BOOST_TEST(near(scales, {1, 1, 1, 1, 0.5, 0.5, 0.5, 0.25, 0.25, 0}, 0));
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
  BOOST_TEST(refuses_option(CosineRate{not_a_number}.resolve({}), "warm_up"));
  BOOST_TEST(refuses_option(HalveOnPlateau{.patience = 0}.resolve({}), "patience"));
  BOOST_TEST(refuses_option(HalveOnPlateau{.final_factor = 2}.resolve({}), "final_factor"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
