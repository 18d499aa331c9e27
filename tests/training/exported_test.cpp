#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(exported_tests)

/// A trained network, held as `semisup export` would write it.
struct Trained {
  static constexpr std::size_t count = 5;
  static constexpr AnyNetwork network{[](Plan& plan) {
    plan.add(Convolution{4}, BatchNorm{}, Relu{}, Convolution{5}, BatchNorm{}, Relu{}, MaxPool{},
             Classify{});
  }};
  static constexpr Saas briefly{.rounds = 2, .epochs_per_round = 2, .batch = 27, .start_steps = 30};

  ToyData data{toy_images};
  CpuFit fit = required(QuickSaas{.strategy = briefly, .model = network}.fit(data.dataset()));
  std::vector<float> weights = fit.weights();
  std::array<Operation, count> layers{};

  Trained() {
    BOOST_TEST_REQUIRE(steps_of(fit).size() == count);
    std::ranges::copy(steps_of(fit), layers.begin());
    weights.resize(weights.size() + ExportedNetwork<count>::spare_weights);
  }

  static std::span<const Placed> steps_of(const CpuFit& one) {
    return one.predictor().network.steps();
  }

  [[nodiscard]] ExportedNetwork<count> model() const {
    const auto& channels = fit.predictor().statistics;
    return {data.shape,
            fit.classes(),
            {channels.host, channels.host + channels.count},
            layers,
            weights};
  }

  static auto adapt(const ExportedNetwork<count>& start, const Dataset& to, float rate = 0.05F) {
    return Trainer{briefly, start, Sgd{rate}, FinalPhase{Sgd{rate}}}.fit(to);
  }

  /// Of one step, with its running statistics.
  static Values weights_of(const CpuFit& one, std::size_t index) {
    const Placed& step = steps_of(one)[index];
    Values values;
    for (Index k = 0; k < step.weight_count(); ++k) {
      values.push_back(one.predictor().weights[step.weights + k]);
      if (step.normalizes()) values.push_back(one.predictor().weights[step.running + k]);
    }
    return values;
  }
};

BOOST_FIXTURE_TEST_CASE(it_predicts_as_the_fit_did_without_a_copy_of_the_weights, Trained) {
  std::vector<std::byte> arena(required(model().workspace_bytes()));
  CpuFit loaded = required(model().load(arena));
  const Matrix expected = required(fit.predict_proba(data.samples()));
  BOOST_TEST(required(loaded.predict_proba(data.samples())).isApprox(expected, 1e-4F));
  BOOST_TEST(loaded.predictor().weights == weights.data());
  BOOST_TEST(fails(model().load(std::span{arena}.first(9)), ErrorCode::out_of_memory,
                   "needs " + std::to_string(arena.size())));
}

BOOST_FIXTURE_TEST_CASE(frozen_layers_and_the_scaling_stay_and_the_others_learn, Trained) {
  ToyData moved{toy_images};
  for (float& value : moved.values) value = 2 * value + 1;
  const CpuFit adapted = required(adapt(model().frozen(1), moved.dataset()));
  for (std::size_t index = 0; index < count; ++index) {
    BOOST_TEST((weights_of(adapted, index) == weights_of(fit, index)) == (index < 2));
  }
  BOOST_TEST(adapted.predictor().statistics.host->mean == model().channels[0].mean);
  BOOST_TEST(adapted.predictor().statistics.host->scale == model().channels[0].scale);
}

BOOST_FIXTURE_TEST_CASE(the_last_round_of_saas_starts_from_the_exported_weights, Trained) {
  const CpuFit adapted = required(adapt(model(), data.dataset(), 1e-9F));
  for (const std::size_t index : {0U, 2U, 4U}) {
    BOOST_TEST(near(weights_of(adapted, index), weights_of(fit, index), 1e-5));
  }
}

BOOST_FIXTURE_TEST_CASE(data_that_does_not_suit_it_is_refused, Trained) {
  BOOST_TEST(refuses_option(adapt(model().frozen(3), data.dataset()), "0 to 2 layers, not 3"));
  BOOST_TEST(refuses_option(adapt(model(), ToyData{}.dataset()), "the exported network takes"));
  for (Label& label : data.labels) label = label == 2 ? 7 : label;
  BOOST_TEST(
      refuses_data(adapt(model(), data.dataset()), "each of the exported network's classes"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
