#include <functional>

#include "network_rig.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(gradient_tests)

/// A run of a buffer whose gradient has one scale: a layer's weights, say, or its bias.
struct Run {
  Index first;
  Index count;
};

std::vector<Run> parameter_runs(const NetworkRig& rig) {
  std::vector<Run> runs;
  for (const Placed& step : rig.network().steps()) {
    const Index all = step.weight_count();
    const Index head = step.normalizes() ? all / 2 : step.convolution.weight_count();
    if (all > 0) runs.push_back({step.weights, head});
    if (all > 0 && all > head) runs.push_back({step.weights + head, all - head});
  }
  return runs;
}

/// The gradient itself, a random direction, and a few coordinates.
std::vector<Values> directions(const Values& gradient, std::uint64_t seed) {
  std::vector<Values> all{gradient, random_values(gradient.count(), seed)};
  RandomStream random{{.seed = seed}, 1};
  for (int k = 0; k < 4; ++k) {
    all.push_back(Values::zeros(gradient.count()));
    all.back()[random.below(static_cast<int>(gradient.count()))] = 1;
  }
  return all;
}

using Loss = std::function<double(const Values&)>;

/// Long steps cross a ReLU's kinks and short ones drown in rounding, so several are tried.
double least_difference(const Loss& loss, const Values& point, Run run, const Values& direction,
                        double slope, double enough) {
  const auto loss_at = [&](double step) {
    Values moved = point;
    for (Index k = 0; k < run.count; ++k) moved[run.first + k] += step * direction[k];
    return loss(moved);
  };
  double least = HUGE_VAL;
  for (const double step : {3e-3, 1e-3, 1e-2, 3e-4, 1e-4}) {
    least = std::min(least, std::abs((loss_at(step) - loss_at(-step)) / (2 * step) - slope));
    if (least <= enough) break;
  }
  return least;
}

bool matches_differences(const Loss& loss, const Values& point, const Values& whole_gradient,
                         Run run) {
  const Values gradient = whole_gradient.part(run.first, run.count);
  const double typical = std::sqrt(dot(gradient, gradient) / static_cast<double>(run.count));
  for (Values direction : directions(gradient, static_cast<std::uint64_t>(run.first))) {
    const double length = std::sqrt(dot(direction, direction));
    if (length == 0) continue;
    for (double& value : direction) value /= length;
    const double slope = dot(gradient, direction);
    const double allowed = 0.01 * (std::abs(slope) + typical) + 2e-4;
    if (least_difference(loss, point, run, direction, slope, allowed) > allowed) return false;
  }
  return true;
}

/// The one checker: every run of parameters, and the input, against finite differences. A deep
/// network has a kink close to many an input, where differences say little, so a run gets several
/// inputs. A wrong gradient fails on all of them.
void check_gradients(AnyNetwork model, RigOptions options) {
  NetworkRig rig{model, options};
  const Values weights = rig.weights();
  std::vector<Run> unmatched = parameter_runs(rig);
  bool input_matched = false;
  for (std::uint64_t seed = 1; seed <= 6 && !(input_matched && unmatched.empty()); ++seed) {
    const Values input = rig.random_input(seed);
    rig.forward(input);
    const NetworkRig::Gradients gradients = rig.backward({});
    BOOST_TEST(dot(gradients.input, gradients.input) > 1e-3);
    const Loss of_input = [&](const Values& moved) { return rig.loss(moved); };
    input_matched |= matches_differences(of_input, input, gradients.input, {0, input.count()});
    const Loss of_weights = [&](const Values& moved) {
      rig.set_weights(moved);
      return rig.loss(input);
    };
    std::erase_if(unmatched, [&](Run run) {
      return matches_differences(of_weights, weights, gradients.parameters, run);
    });
    rig.set_weights(weights);
  }
  BOOST_TEST(input_matched);
  for (const Run run : unmatched) BOOST_ERROR("wrong gradient for the run at " << run.first);

  options.recompute = false;
  NetworkRig keeping{model, options};
  keeping.forward(rig.random_input(1));
  rig.forward(rig.random_input(1));
  const NetworkRig::Gradients kept = keeping.backward({});
  const NetworkRig::Gradients recomputed = rig.backward({});
  BOOST_TEST(near(kept.parameters, recomputed.parameters, 1e-6));
  BOOST_TEST(near(kept.input, recomputed.input, 1e-6));
}

/// Puts a convolution before the layers, so that their input's gradient reaches parameters too.
template <class Layers>
void check_layers(Layers /*layers*/, RigOptions options = {{5, 7, 2}}) {
  check_gradients({[](Plan& plan) {
                    plan.add(Convolution{9});
                    static_cast<void>(plan.mark());
                    Layers{}(plan);
                    plan.add(Classify{});
                  }},
                  options);
}

BOOST_AUTO_TEST_CASE(dense) {
  check_gradients(network_of<Dense{19}, Dense{5}, Classify{}>, {{1, 1, 7}});
}

BOOST_AUTO_TEST_CASE(convolution) {
  check_layers([](Plan& plan) { plan.add(Convolution{10}, Convolution{8, 3, 1, 0}); });
  check_layers([](Plan& plan) { plan.add(Convolution{5, 5, 2}, Convolution{4, 1}); });
  check_layers([](Plan& plan) { plan.add(Convolution{5, 3, 2}); }, {{1, 13, 3}});
}

BOOST_AUTO_TEST_CASE(batch_norm) {
  const auto layers = [](Plan& plan) { plan.add(BatchNorm{}); };
  for (const NormMode mode : {NormMode::update, NormMode::batch, NormMode::evaluate}) {
    check_layers(layers, {.shape = {5, 7, 2}, .mode = mode});
  }
  check_gradients(network_of<BatchNorm{}, Dense{6}, BatchNorm{}, Classify{}>, {{1, 1, 5}, 8});
}

BOOST_AUTO_TEST_CASE(relu) {
  check_layers([](Plan& plan) { plan.add(Relu{}); });
}

BOOST_AUTO_TEST_CASE(leaky_relu) {
  check_layers([](Plan& plan) { plan.add(LeakyRelu{0.3F}); });
}

BOOST_AUTO_TEST_CASE(max_pool) {
  check_layers([](Plan& plan) { plan.add(MaxPool{}, MaxPool{}); });
  check_layers([](Plan& plan) { plan.add(MaxPool{3}, LeakyRelu{}); });
}

BOOST_AUTO_TEST_CASE(average_pool) {
  check_layers([](Plan& plan) { plan.add(AveragePool{}); });
}

BOOST_AUTO_TEST_CASE(dropout) {
  check_layers([](Plan& plan) { plan.add(Dropout{0.4F}, Dropout{0.2F}); });
}

BOOST_AUTO_TEST_CASE(residual_block_with_the_same_shape) {
  check_layers([](Plan& plan) { plan.add(Residual{9}); });
}

BOOST_AUTO_TEST_CASE(residual_block_with_a_new_shape) {
  check_layers([](Plan& plan) { plan.add(Residual{12, 2}); });
}

BOOST_AUTO_TEST_CASE(residual_blocks_beside_other_layers) {
  check_gradients(network_of<Residual{3}, BatchNorm{}, Residual{3}, Classify{}>, {{4, 5, 3}});
  check_layers(
      [](Plan& plan) { plan.add(Dropout{}, Residual{9}, MaxPool{}, Residual{4}, Relu{}); });
}

BOOST_AUTO_TEST_CASE(mlp) {
  check_gradients(network_of<Mlp{.width = 12, .depth = 3, .dropout = 0.2F}>, {{2, 3, 2}});
}

BOOST_AUTO_TEST_CASE(small_cnn) { check_gradients(network_of<SmallCnn{4}>, {{13, 10, 1}}); }

BOOST_AUTO_TEST_CASE(resnet18) { check_gradients(network_of<ResNet18{2}>, {{9, 9, 2}}); }

BOOST_AUTO_TEST_CASE(conv_large_with_few_channels) {
  const auto layers = [](Plan& plan) {
    const auto normalized = [&](Convolution layer) { plan.add(layer, BatchNorm{}, LeakyRelu{}); };
    for (const int channels : {4, 8}) {
      for (int layer = 0; layer < 3; ++layer) normalized({channels});
      plan.add(MaxPool{}, Dropout{});
    }
    normalized({.channels = 9, .padding = 0});
    normalized({.channels = 6, .size = 1});
    plan.add(AveragePool{}, Classify{});
  };
  check_gradients({layers}, {{12, 13, 1}, 3});
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
