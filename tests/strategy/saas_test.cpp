#include "../support/quick_saas.hpp"
#include "plain_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(saas_tests)

void check_against_transcription(Saas::Start start, Saas::Evidence evidence, bool alternate) {
  // 23 unlabeled rows leave the last batch of 5 short. The weights fill one aligned run.
  const ToyData data{{.shape = {1, 1, 3}, .classes = 4, .rows = 31, .labeled = 8, .noise = 0.8F}};
  const PlainSaas::Options options{.strategy = {.rounds = 2,
                                                .epochs_per_round = 12,
                                                .final_epochs = 3,
                                                .batch = 5,
                                                .labeled_batch = 3,
                                                .labeled_weight = 0.7F,
                                                .posterior_rate = 0.06F,
                                                .tolerance = 0,
                                                .start = start,
                                                .start_steps = 9,
                                                .evidence = evidence,
                                                .alternate = alternate},
                                   .search = {0.02F, 0.8F, 0.01F, false},
                                   .final = {0.05F, 0.7F, 0.02F, true},
                                   .alpha = 0.0625,
                                   .beta = 0.5,
                                   .seed = 11,
                                   .first_weights = random_values(16, 3)};
  const PlainSaas plain{data, required(describe(data.dataset())), options};

  std::vector<Snapshot> ends;
  const Probe probe{.epoch = [&](const Progress& progress, CpuState& state) {
    if (progress.step == progress.steps && progress.phase != "start") {
      ends.push_back(take_snapshot(state));
    }
    return Action::go_on;
  }};
  const std::vector<float> first(options.first_weights.begin(), options.first_weights.end());
  const Trainer trainer{options.strategy,
                        Mlp{.depth = 0},
                        options.search,
                        FinalPhase{options.final},
                        CosineRate{0},
                        FinalPhase{CosineRate{0}},
                        Thresholded{0.0625F},
                        PosteriorLoss{0.5F},
                        NoAugmentation{},
                        EigenCpu{1},
                        probe};
  auto fit = required(trainer.fit(data.dataset(), {options.seed, first}));

  BOOST_TEST_REQUIRE(ends.size() == 3U);
  for (std::size_t round = 0; round < 2; ++round) {
    const PlainSaas::Outcome& expected = plain.rounds[round];
    BOOST_TEST(near(ends[round]["weights"], expected.weights, 1e-4));
    BOOST_TEST(near(ends[round]["posterior"], expected.posterior, 1e-4));
    BOOST_TEST(near(ends[round]["posterior_gradient"], expected.posterior_gradient, 1e-4));
  }
  BOOST_TEST(relative_error(plain.final.posterior, plain.rounds[1].posterior) > 0.05);
  BOOST_TEST(near(ends[2]["posterior"], plain.final.posterior, 1e-4));
  BOOST_TEST(near(widened(fit.weights()), plain.final.weights, 1e-4));
}

BOOST_AUTO_TEST_CASE(the_papers_form_matches_a_transcription) {
  check_against_transcription(Saas::Start::random, Saas::Evidence::training, true);
}

BOOST_AUTO_TEST_CASE(the_fast_form_matches_a_transcription) {
  check_against_transcription(Saas::Start::labels, Saas::Evidence::clean, false);
}

BOOST_AUTO_TEST_CASE(the_search_finds_the_labels_from_a_random_start) {
  const ToyData data;
  QuickSaas run;
  run.strategy.start = Saas::Start::random;
  run.strategy.rounds = 6;
  BOOST_TEST(data.unlabeled_error(required(run.fit(data.dataset()))) < 3);
}

BOOST_AUTO_TEST_CASE(the_search_ends_once_the_posterior_settles) {
  const ToyData data{{.noise = 0.05F}};
  const auto rounds_run = [&](float tolerance) {
    int rounds = 0;
    QuickSaas run;
    run.strategy.rounds = 5;
    run.strategy.tolerance = tolerance;
    run.probe.epoch = [&](const Progress& progress, CpuState& /*state*/) {
      if (progress.phase == "search") rounds = progress.round + 1;
      return Action::go_on;
    };
    BOOST_TEST(succeeds(run.fit(data.dataset())));
    return rounds;
  };
  BOOST_TEST(rounds_run(0) == 5);
  BOOST_TEST(rounds_run(0.01F) < 3);
}

BOOST_AUTO_TEST_CASE(with_no_unlabeled_rows_it_is_supervised) {
  const ToyData data{{.rows = 30, .labeled = 30}};
  const QuickSaas run;
  const Trainer supervised{Supervised{run.strategy.start_steps, run.strategy.batch}, run.model,
                           run.optimizer, run.backend};
  auto fit = required(run.fit(data.dataset()));
  BOOST_TEST(fit.labels().empty());
  BOOST_TEST(same_bits(fit.weights(), required(supervised.fit(data.dataset())).weights()));
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
  const auto resolved = [](const Saas& strategy) { return strategy.settings({{}, 3, 9, 81}); };
  BOOST_TEST(succeeds(resolved({})));
  BOOST_TEST(refuses_option(resolved({.rounds = 0}), "rounds must be from 1"));
  BOOST_TEST(refuses_option(resolved({.epochs_per_round = 0}), "epochs_per_round"));
  BOOST_TEST(refuses_option(resolved({.epochs_per_round = INT32_MAX}), "epochs_per_round"));
  BOOST_TEST(refuses_option(resolved({.final_epochs = -1}), "final_epochs"));
  BOOST_TEST(refuses_option(resolved({.batch = 0}), "batch"));
  BOOST_TEST(refuses_option(resolved({.labeled_batch = 0}), "labeled_batch"));
  BOOST_TEST(refuses_option(resolved({.labeled_weight = -1}), "labeled_weight"));
  BOOST_TEST(refuses_option(resolved({.posterior_rate = not_a_number}), "posterior_rate"));
  BOOST_TEST(refuses_option(resolved({.tolerance = 2}), "tolerance"));
}

BOOST_AUTO_TEST_CASE(default_options_suit_any_amount_of_data) {
  for (const int labeled : {2, 1000, 1 << 29}) {
    for (const int pool : {0, 1, 7, 100'000, 1 << 29}) {
      BOOST_TEST_INFO(labeled << " labeled and " << pool << " unlabeled rows");
      BOOST_TEST(
          succeeds(QuickSaas{.strategy = {}}.trainer().workspace_bytes({{}, 2, labeled, pool})));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
