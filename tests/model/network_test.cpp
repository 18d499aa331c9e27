#include <semisup/training/step_benchmark.hpp>

#include "network_rig.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(network_tests)

constexpr AnyNetwork mixed{[](Plan& plan) {
  plan.add(Convolution{8}, BatchNorm{}, Relu{}, Residual{8}, Dropout{0.2F}, Residual{10, 2},
           AveragePool{}, Classify{});
}};
constexpr Shape image{6, 5, 2};

BOOST_AUTO_TEST_CASE(two_passes_can_be_live) {
  NetworkRig rig{mixed, {image}};
  rig.forward(rig.random_input(1), 0);
  const auto first = rig.backward({.pass = 0});
  rig.forward(rig.random_input(2), 1);
  const auto second = rig.backward({.pass = 1});
  BOOST_TEST(relative_error(first.parameters, second.parameters) > 1e-2);

  rig.forward(rig.random_input(1), 0);
  rig.forward(rig.random_input(2), 1);
  const auto first_again = rig.backward({.pass = 0});
  BOOST_TEST(near(first_again.parameters, first.parameters, 0));
  BOOST_TEST(near(first_again.input, first.input, 0));
  BOOST_TEST(near(rig.backward({.pass = 1}).parameters, second.parameters, 0));
}

BOOST_AUTO_TEST_CASE(gradients_accumulate) {
  NetworkRig rig{mixed, {image}};
  rig.forward(rig.random_input(1), 0);
  rig.forward(rig.random_input(2), 1);
  const Values first = rig.backward({.pass = 0}).parameters;
  const Values second = rig.backward({.pass = 1}).parameters;
  BOOST_TEST(near(rig.backward({.accumulate = true}).parameters, plus(first, second), 1e-5));
}

BOOST_AUTO_TEST_CASE(either_gradient_can_be_had_alone) {
  NetworkRig rig{mixed, {image}};
  rig.forward(rig.random_input(1));
  const auto of_input = rig.backward({.parameters = false});
  BOOST_TEST(dot(of_input.parameters, of_input.parameters) == 0);
  const Values of_parameters = rig.backward({.input = false}).parameters;
  const auto both = rig.backward({});
  BOOST_TEST(near(of_input.input, both.input, 1e-6));
  BOOST_TEST(near(of_parameters, both.parameters, 1e-6));
}

BOOST_AUTO_TEST_CASE(the_ready_hook_reports_each_finished_run_from_the_last) {
  NetworkRig rig{mixed, {image}};
  rig.forward(rig.random_input(1));
  Index end = rig.network().layout().parameters;
  Values reported = Values::zeros(end);
  const auto gradients = rig.backward({}, [&](Index first, Index count) {
    BOOST_TEST(first + count <= end);
    end = first;
    std::copy_n(rig.parameter_gradient().begin() + first, count, reported.begin() + first);
  });
  BOOST_TEST(end == 0);
  BOOST_TEST(near(reported, gradients.parameters, 0));
}

BOOST_AUTO_TEST_CASE(only_the_update_mode_moves_running_statistics) {
  for (const NormMode mode : {NormMode::update, NormMode::batch, NormMode::evaluate}) {
    NetworkRig rig{mixed, {.shape = image, .mode = mode}};
    const Values before = rig.weights();
    rig.forward(rig.random_input(1));
    const Values after = rig.weights();
    BOOST_TEST((after != before) == (mode == NormMode::update));
    rig.backward({});
    BOOST_TEST(near(rig.weights(), after, 0));
  }
}

BOOST_AUTO_TEST_CASE(dropout_drops_its_share_and_keeps_the_mean) {
  constexpr int width = 2501;
  NetworkRig rig{network_of<Dropout{0.25F}, Classify{}>, {{1, 1, width}}};
  const Values ones(std::size_t{4} * width, 1.0);
  const Values logits = rig.forward(ones);
  const Moments seen = moments(rig.features(width));
  BOOST_TEST(near(seen.mean, 1, 0.02));
  BOOST_TEST(near(seen.variance, 0.25 / 0.75, 0.02));
  BOOST_TEST(relative_error(rig.forward(ones, 1), logits) > 1e-2);
}

BOOST_AUTO_TEST_CASE(average_pool_gives_each_channels_mean) {
  NetworkRig rig{network_of<AveragePool{}, Classify{}>, {{1, 3, 2}, 2}};
  rig.forward({1, 10, 2, 20, 6, 60, 0, -3, 0, -3, 3, -3});
  BOOST_TEST(near(rig.features(2), {3, 30, 1, -3}, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_residual_block_with_a_silent_branch_is_the_identity) {
  NetworkRig rig{network_of<Residual{2}, Classify{}>, {image}};
  const Placed& last = rig.network().steps().end()[-2];
  Values weights = rig.weights();
  std::fill_n(weights.begin() + last.weights, last.weight_count(), 0);
  rig.set_weights(weights);
  rig.forward(rig.random_input(1));
  BOOST_TEST(near(rig.features(image.size()), rig.random_input(1), 1e-6));
}

BOOST_AUTO_TEST_CASE(the_step_benchmark_trains) {
  using Benchmark = StepBenchmark<EigenCpu::Engine>;
  auto benchmark = required(Benchmark::make(mixed, EigenCpu{1}, image, 8));
  const double first = required(benchmark.run(1));
  BOOST_TEST(near(first, std::log(10.0), 0.5));
  BOOST_TEST(required(benchmark.run(20)) < first);
  BOOST_TEST(refuses_option(Benchmark::make(mixed, EigenCpu{1}, image, 0), "batch"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
