#include <future>

#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(repeatability_tests)

BOOST_AUTO_TEST_CASE(the_seed_decides_the_bits) {
  const ToyData data{toy_images};
  QuickSaas run{.model = tiny_cnn};
  run.strategy = {.rounds = 1, .epochs_per_round = 2, .batch = 32, .start_steps = 5};
  for (const int threads : {1, 3}) {
    run.backend.threads = threads;
    const auto trainer = run.trainer();
    const auto weights = [&](std::uint64_t seed) {
      return required(trainer.fit(data.dataset(), {seed})).weights();
    };
    const std::vector<float> first = weights(4);
    BOOST_TEST(!same_bits(weights(5), first));
    BOOST_TEST(same_bits(weights(4), first));
  }
}

BOOST_AUTO_TEST_CASE(one_trainer_can_fit_on_two_threads_at_once) {
  const ToyData data;
  const auto trainer = QuickSaas{}.trainer();
  auto other = std::async(std::launch::async, [&] { return trainer.fit(data.dataset()); });
  const std::vector<float> own = required(trainer.fit(data.dataset())).weights();
  BOOST_TEST(same_bits(required(other.get()).weights(), own));
}

BOOST_AUTO_TEST_CASE(hidden_and_held_out_labels_do_not_reach_the_model) {
  const ToyData data;
  ToyData held_out{{.seed = 1}};
  std::vector<int> truth = data.truth;
  const std::vector<Label> labels = required(draw_labels(truth, 9, 0));
  const auto expected = QuickSaas{}.weights({data.samples(), labels});

  std::vector<Label> kept(labels.size());
  for (std::size_t row = 0; row < truth.size(); ++row) {
    if (!labels[row]) truth[row] = (truth[row] + 1) % 3;
    // A disengaged optional still holds the bytes of its last value.
    kept[row] = truth[row];
    if (!labels[row]) kept[row].reset();
  }
  for (int scramble = 0; scramble < 2; ++scramble) {
    const Dataset scrambled{data.samples(), kept, {held_out.samples(), held_out.truth}};
    BOOST_TEST(same_bits(QuickSaas{}.weights(scrambled), expected));
    std::ranges::reverse(held_out.truth);
  }
}

/// Stops after every epoch, and goes on in a new fit each time.
void check_resuming(QuickSaas run) {
  const ToyData data;
  const std::vector<float> unbroken = run.weights(data.dataset());
  Snapshot saved;
  run.probe.start = [&](CpuState& state) {
    if (!saved.empty()) restore(saved, state);
  };
  run.probe.epoch = [&](const Progress& /*progress*/, CpuState& state) {
    saved = take_snapshot(state);
    return Action::stop;
  };
  int stops = 0;
  Result<CpuFit> fit = run.fit(data.dataset());
  for (; !fit && stops < 20; ++stops, fit = run.fit(data.dataset())) {
    BOOST_TEST_REQUIRE(fails(fit, ErrorCode::stopped, "observer"));
  }
  BOOST_TEST(stops >= 6);
  BOOST_TEST_REQUIRE(succeeds(fit));
  BOOST_TEST(same_bits(fit->weights(), unbroken));
}

BOOST_AUTO_TEST_CASE(a_resumed_run_equals_an_unbroken_one) { check_resuming({}); }

BOOST_AUTO_TEST_CASE(so_does_one_in_the_papers_form) {
  QuickSaas run;
  run.strategy.start = Saas::Start::random;
  run.strategy.evidence = Saas::Evidence::training;
  run.strategy.alternate = true;
  check_resuming(run);
}

BOOST_AUTO_TEST_CASE(training_starts_from_initial_weights) {
  const ToyData data;
  QuickSaas run{.model = network_of<Mlp{8, 1}>};
  const std::vector<float> trained = run.weights(data.dataset());
  run.optimizer.learning_rate = 1e-8F;
  BOOST_TEST(near(widened(run.weights(data.dataset(), {1, trained})), widened(trained), 1e-4));
  BOOST_TEST(relative_error(widened(run.weights(data.dataset(), {1})), widened(trained)) > 0.1);
  BOOST_TEST(refuses_option(run.fit(data.dataset(), {1, std::span{trained}.first(5)}),
                            "initial_weights holds 5 values"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
