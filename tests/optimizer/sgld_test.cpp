#include <semisup/optimizer/sgld.hpp>

#include "contract.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(sgld_tests)

// The tolerances are about five standard errors for this many draws.
constexpr int draws = 100'000;

/// With no weights and no gradient, only the noise moves anything.
Values noise_of_one_step(const Sgld& sgld, const Clock& clock) {
  OptimizerRig rig{sgld, Values::zeros(draws)};
  rig.clock = clock;
  return rig.step(Values::zeros(draws));
}

BOOST_AUTO_TEST_CASE(it_keeps_the_contract) { check_optimizer_contract(Sgld{}); }

BOOST_AUTO_TEST_CASE(the_noises_variance_is_temperature_times_the_scheduled_rate) {
  const auto check = [](const Sgld& sgld, const Clock& clock, double variance) {
    const Values noise = noise_of_one_step(sgld, clock);
    BOOST_TEST(near(moments(noise).mean / std::sqrt(variance), 0, 0.016));
    BOOST_TEST(near(moments(noise).variance / variance, 1, 0.022));
    const auto in_tails = [&](double value) { return value * value > 4 * variance; };
    BOOST_TEST(
        near(static_cast<double>(std::ranges::count_if(noise, in_tails)) / draws, 0.0455, 0.0033));
  };
  check({.learning_rate = 0.01F}, {.seed = 1}, 1e-7);
  check({.learning_rate = 0.5F, .temperature = 3}, {.seed = 2, .rate_factor = 0.1F}, 0.15);
}

BOOST_AUTO_TEST_CASE(the_noise_is_new_for_each_weight_step_round_and_seed) {
  const Sgld unit{.learning_rate = 1, .temperature = 1};
  const Values first = noise_of_one_step(unit, {});
  for (const Clock& other : {Clock{.seed = 1}, Clock{.stage = 1}, Clock{.step = 1}}) {
    BOOST_TEST(near(dot(first, noise_of_one_step(unit, other)) / draws, 0, 0.016));
  }
  BOOST_TEST(near(dot(first.part(1, draws - 1), first) / draws, 0, 0.016));
}

BOOST_AUTO_TEST_CASE(momentum_does_not_carry_the_noise) {
  OptimizerRig rig{Sgld{1, 0.9F, 0, true, 1}, Values::zeros(draws)};
  for (int step = 0; step < 4; ++step) rig.step(Values::zeros(draws));
  BOOST_TEST(near(moments(rig.weights()).variance / 4, 1, 0.022));
}

BOOST_AUTO_TEST_CASE(at_zero_temperature_it_is_sgd) {
  const Values start = random_values(37, 1);
  OptimizerRig cold{Sgld{0.1F, 0.7F, 0.2F, false, 0}, start};
  OptimizerRig plain{Sgd{0.1F, 0.7F, 0.2F, false}, start};
  for (std::uint64_t step = 0; step < 3; ++step) {
    const Values gradient = random_values(37, step);
    BOOST_TEST(near(cold.step(gradient), plain.step(gradient), 1e-6));
  }
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
  BOOST_TEST(refuses_option(Sgld{.temperature = -1}.resolve({}), "temperature"));
  BOOST_TEST(refuses_option(Sgld{.learning_rate = 0}.resolve({}), "learning_rate"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
