#include <semisup/model/zca.hpp>

#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(zca_tests)

BOOST_AUTO_TEST_CASE(zca_whitens_with_a_symmetric_map) {
  // More rows than one block, with pixels that are correlated and differ in mean.
  const ToyData data{{.shape = {2, 5, 1}, .classes = 5, .rows = 700}};
  constexpr int size = 10;
  ChannelStatistics channel;
  measure_channels(data.samples(), &channel);
  const auto weights = required(Zca{1e-6F}.fit(data.samples(), &channel));
  BOOST_TEST_REQUIRE(std::ssize(weights) == size * size + size);

  std::vector<Values> white(size, Values::zeros(700));
  for (std::size_t out = 0; out < size; ++out) {
    for (std::size_t in = 0; in < size; ++in) {
      BOOST_TEST(near(weights[in * size + out], weights[out * size + in], 1e-4));
      for (std::size_t row = 0; row < 700; ++row) {
        const float value = (data.values[row * size + in] - channel.mean) * channel.scale;
        white[out].at(row) += value * weights[in * size + out];
      }
    }
    white[out] = plus(white[out], {weights[size * size + out]});
    BOOST_TEST(near(moments(white[out]).mean, 0, 1e-4));
    for (std::size_t other = 0; other <= out; ++other) {
      BOOST_TEST(near(dot(white[out], white[other]) / 700, other == out ? 1 : 0, 2e-3));
    }
  }
}

BOOST_AUTO_TEST_CASE(zca_is_a_first_layer_that_never_learns) {
  const ToyData data{{.shape = {3, 5, 1}}};
  ChannelStatistics channel;
  measure_channels(data.samples(), &channel);
  const Values fitted = widened(required(Zca{}.fit(data.samples(), &channel)));
  Values weights;
  const Probe probe{.epoch = [&](const Progress& /*progress*/, CpuState& state) {
    weights = take_snapshot(state)["weights"];
    return Action::go_on;
  }};
  PaperPreset preset{.strategy = QuickSaas{}.strategy};
  const AnyNetwork model{
      [](Plan& plan) { plan.add(BatchNorm{}, Convolution{4}, Relu{}, Classify{}); }};
  auto fit = required(preset.trainer(model, Zca{}, EigenCpu{1}, probe).fit(data.dataset()));
  BOOST_TEST(near(weights.part(std::ssize(fit.weights()), fitted.count()), fitted, 0));
}

BOOST_AUTO_TEST_CASE(zca_names_its_limits) {
  const auto planned = [](Zca zca, Shape shape) {
    return make_blueprint({shape, 2}, true, Mlp{}, zca);
  };
  BOOST_TEST(refuses_option(planned({0}, {4, 4, 1}), "epsilon"));
  BOOST_TEST(refuses_option(planned({}, {64, 64, 3}), "up to 8192 values, not 12288"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
