#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(error_tests)

Result<CpuFit> fit(const Dataset& data) { return QuickSaas{}.fit(data); }

BOOST_AUTO_TEST_CASE(mismatched_shapes) {
  const ToyData data;
  const ToyData wider{{.shape = {1, 1, 7}}};
  BOOST_TEST(refuses_data(fit({data.samples(), std::span{data.labels}.first(89)}),
                          "90 samples but 89 labels"));
  BOOST_TEST(refuses_data(fit({view(data.values, {1, 1, 7}), data.labels}), "not a multiple"));
  BOOST_TEST(refuses_data(fit({data.samples(), data.labels, {wider.samples(), wider.truth}}),
                          "validation samples have shape 7, but training samples have 6"));
  BOOST_TEST(refuses_data(fit({data.samples(), data.labels, {data.samples(), {}}}),
                          "90 validation samples but 0 validation labels"));
}

BOOST_AUTO_TEST_CASE(values_that_are_not_numbers) {
  for (const float value : {not_a_number, -HUGE_VALF, 3e38F}) {
    ToyData data;
    data.values[6 * 41 + 2] = value;
    BOOST_TEST(refuses_data(fit(data.dataset()), "row 41, column 2 is NaN, infinite or beyond"));
    const ToyData clean;
    BOOST_TEST(refuses_data(fit({clean.samples(), clean.labels, {data.samples(), data.truth}}),
                            "validation samples: row 41"));
  }
}

BOOST_AUTO_TEST_CASE(unusable_labels) {
  BOOST_TEST(refuses_data(fit({}), "no row has a label"));
  BOOST_TEST(refuses_data(fit(ToyData{{.labeled = 0}}.dataset()), "no row has a label"));
  BOOST_TEST(refuses_data(fit(ToyData{{.labeled = 1}}.dataset()), "one class"));
  ToyData data;
  data.labels[20] = -1;
  BOOST_TEST(refuses_data(fit(data.dataset()), "row 20 has the label -1"));
}

BOOST_AUTO_TEST_CASE(each_policys_bad_options_reach_the_caller) {
  const ToyData data;
  const auto refused = [&](const QuickSaas& run, std::string_view cause) {
    return refuses_option(run.fit(data.dataset()), cause);
  };
  BOOST_TEST(refused({.strategy = {.rounds = -1}}, "rounds"));
  BOOST_TEST(refused({.strategy = {.start_steps = 0}}, "start_steps"));
  BOOST_TEST(refused({.model = tiny_cnn}, "needs images"));
  BOOST_TEST(refused({.optimizer = {.learning_rate = 0}}, "learning_rate"));
  BOOST_TEST(refused({.backend = {-1}}, "threads"));

  const Problem twenty_classes{{}, 20, 20, 50};
  const auto sized = [&](auto... policies) {
    return Trainer{policies...}.workspace_bytes(twenty_classes);
  };
  BOOST_TEST(
      refuses_option(sized(Saas{}, Thresholded{0.05F}), "alpha must be from 0 to below 1/20"));
  BOOST_TEST(refuses_option(sized(Saas{}, PosteriorLoss{-1}), "entropy_weight"));
  BOOST_TEST(refuses_option(sized(Supervised{}, WeakAugmentation{.shift = 2}), "shift"));
  BOOST_TEST(refuses_option(sized(Supervised{.steps = 0}), "steps"));
  BOOST_TEST(refuses_option(sized(Supervised{.batch = 0}), "batch"));
  BOOST_TEST(refuses_data(Trainer{Supervised{}}.workspace_bytes({}), "two or more classes"));
}

BOOST_AUTO_TEST_CASE(divergence) {
  const ToyData data;
  for (const float rate : {1e3F, 1e30F}) {
    const QuickSaas run{.model = network_of<Mlp{16, 2}>, .optimizer = {.learning_rate = rate}};
    const auto diverged = run.fit(data.dataset());
    BOOST_TEST(fails(diverged, ErrorCode::diverged, "diverged in phase 'start'"));
    BOOST_TEST(fails(diverged, ErrorCode::diverged, "lower the learning rate"));
  }
}

BOOST_AUTO_TEST_CASE(a_run_larger_than_memory) {
  QuickSaas run;
  run.model.layers = [](Plan& plan) {
    plan.add(Convolution{1 << 16}, BatchNorm{}, AveragePool{}, Classify{});
  };
  run.strategy.labeled_batch = 1 << 16;
  const ToyData data{{.shape = {40, 40, 1}, .rows = 12}};
  BOOST_TEST(fails(run.fit(data.dataset()), ErrorCode::out_of_memory, "MiB of memory"));
}

BOOST_AUTO_TEST_CASE(bad_input_to_predict) {
  ToyData data;
  for (float& value : data.values) value *= 1e-20F;
  auto model = required(fit(data.dataset()));
  BOOST_TEST(refuses_data(model.predict(ToyData{toy_images}.samples()),
                          "shape 12x12x2, but the model was trained on 6"));
  std::vector<int> labels(89);
  BOOST_TEST(
      refuses_data(model.predict(data.samples(), labels), "room for 89 values, but needs 90"));
  data.values[13] = not_a_number;
  BOOST_TEST(refuses_data(model.predict_proba(data.samples()), "row 2, column 1"));
  data.values[13] = 1e29F;
  BOOST_TEST(refuses_data(model.predict(data.samples()), "sample 2 is not finite"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
