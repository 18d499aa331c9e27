// Every rank runs these tests. MPI_COMM_SELF gives the single process to compare with.
#include <semisup/communicator/mpi.hpp>

#include "../support/quick_saas.hpp"

namespace semisup::test::ranks {

BOOST_TEST_GLOBAL_FIXTURE(MpiSession);

/// Neither 2 nor 3 divides the batches or the pool, and no width is a whole draw of dropout.
struct UnevenRun {
  ToyData data{{.shape = {5, 5, 1}, .rows = 110}};
  Saas strategy{.rounds = 2,
                .epochs_per_round = 3,
                .batch = 25,
                .labeled_batch = 7,
                .tolerance = 0,
                .start_steps = 20};
  AnyNetwork model{network_of<Dense{13}, Relu{}, Dropout{0.2F}, Classify{}>};
  Probe probe{};
  Share place{Mpi{}.share()};

  [[nodiscard]] auto trainer(MPI_Comm world = MPI_COMM_WORLD) const {
    return Trainer{strategy, model, Sgld{}, EigenCpu{1}, probe, Mpi{world}};
  }

  [[nodiscard]] bool is_last() const { return place.rank == place.ranks - 1; }

  void expect_the_fit_of_one_process() const {
    CpuFit alone = required(trainer(MPI_COMM_SELF).fit(data.dataset()));
    CpuFit together = required(trainer().fit(data.dataset()));
    BOOST_TEST(near(widened(together.weights()), widened(alone.weights()), 1e-4));
    BOOST_TEST((together.posterior() - alone.posterior()).cwiseAbs().maxCoeff() < 1e-4F);
    BOOST_TEST(std::ranges::equal(together.labels(), alone.labels()));
    BOOST_TEST(std::ranges::equal(together.unlabeled_rows(), alone.unlabeled_rows()));
  }
};

BOOST_FIXTURE_TEST_SUITE(ranks_train_as_one, UnevenRun)

BOOST_AUTO_TEST_CASE(saas_with_augmentation_dropout_and_langevin_noise) {
  BOOST_TEST_REQUIRE(place.ranks > 1);
  expect_the_fit_of_one_process();
}

BOOST_AUTO_TEST_CASE(saas_as_in_the_paper) {
  strategy.start = Saas::Start::random;
  strategy.evidence = Saas::Evidence::training;
  strategy.alternate = true;
  expect_the_fit_of_one_process();
}

BOOST_AUTO_TEST_CASE(a_rank_may_have_no_labeled_row_in_a_step) {
  strategy.labeled_batch = 1;
  expect_the_fit_of_one_process();
}

BOOST_AUTO_TEST_CASE(the_gradient_may_fill_several_buckets) {
  model = network_of<Dense{1030}, Relu{}, Dense{1030}, Relu{}, Classify{}>;
  strategy = {.rounds = 1,
              .epochs_per_round = 1,
              .final_epochs = 1,
              .batch = 7,
              .labeled_batch = 2,
              .start_steps = 1};
  data = ToyData{{.rows = 16}};
  expect_the_fit_of_one_process();
}

BOOST_AUTO_TEST_CASE(with_batch_norm_all_ranks_end_with_the_same_network) {
  model = tiny_mlp;
  data = ToyData{};
  strategy = QuickSaas{}.strategy;
  strategy.batch = 25;
  CpuFit fit = required(trainer().fit(data.dataset()));
  std::vector<float> first = fit.weights();
  MPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_FLOAT, 0, MPI_COMM_WORLD);
  BOOST_TEST(same_bits(fit.weights(), first));
  BOOST_TEST(data.unlabeled_error(fit) == 0);
}

BOOST_AUTO_TEST_CASE(a_rank_needs_only_its_share_of_the_samples) {
  const Share share = required(trainer().share(data.shape, data.labels));
  const OwnedSamples held = select_rows(data.samples(), held_rows(share, data.labels));
  BOOST_TEST(held.view.rows - 9 <= 101 / place.ranks + 4);
  const Dataset own{.samples = held.view, .labels = data.labels, .share = share};
  BOOST_TEST(same_bits(required(trainer().fit(own)).weights(),
                       required(trainer().fit(data.dataset())).weights()));
  BOOST_TEST(refuses_data(trainer(MPI_COMM_SELF).fit(own), "share is not the one"));
  strategy.batch = 30;
  BOOST_TEST(refuses_data(trainer().fit(own), "share is not the one"));
}

BOOST_AUTO_TEST_CASE(a_rank_takes_memory_for_its_share_of_p) {
  const Problem problem{data.shape, 100, 9, 1'000'000};
  const auto alone = static_cast<double>(required(trainer(MPI_COMM_SELF).workspace_bytes(problem)));
  BOOST_TEST(static_cast<double>(required(trainer().workspace_bytes(problem))) <
             1.1 * alone / place.ranks);
}

BOOST_AUTO_TEST_CASE(the_first_rank_alone_observes_and_it_sees_the_whole_state) {
  std::vector<Snapshot> states;
  probe.epoch = [&](const Progress& /*progress*/, CpuState& state) {
    states.push_back(take_snapshot(state));
    return Action::go_on;
  };
  const std::vector<float> weights = required(trainer(MPI_COMM_SELF).fit(data.dataset())).weights();
  const std::vector<Snapshot> alone = std::exchange(states, {});
  BOOST_TEST(succeeds(trainer().fit(data.dataset())));
  BOOST_TEST(states.size() == (place.rank == 0 ? alone.size() : 0));
  for (std::size_t at = 1; at < states.size(); ++at)
    BOOST_TEST(near(states[at].at("posterior"), alone[at].at("posterior"), 1e-4));

  probe = {.start = [&](CpuState& state) { restore(alone[2], state); }};
  BOOST_TEST(
      near(widened(required(trainer().fit(data.dataset())).weights()), widened(weights), 1e-4));
}

BOOST_AUTO_TEST_CASE(an_observer_stops_every_rank) {
  probe.epoch = [](const Progress& /*progress*/, CpuState& /*state*/) { return Action::stop; };
  BOOST_TEST(fails(trainer().fit(data.dataset()), ErrorCode::stopped, "an observer stopped"));
}

BOOST_AUTO_TEST_CASE(one_ranks_error_reaches_all_and_the_next_fit_works) {
  ToyData spoiled = data;
  if (is_last()) spoiled.values[60] = not_a_number;
  BOOST_TEST(refuses_data(trainer().fit(spoiled.dataset()),
                          "rank " + std::to_string(place.ranks - 1) + ": samples: row 2"));
  expect_the_fit_of_one_process();
}

BOOST_AUTO_TEST_CASE(ranks_that_were_given_different_things_say_so) {
  BOOST_TEST(
      refuses_data(trainer().fit(data.dataset(), {.seed = is_last() ? 1U : 0U}), "out of step"));
  ToyData other = data;
  if (is_last()) other.values[0] += 1;
  BOOST_TEST(refuses_data(trainer().fit(other.dataset()), "out of step"));
  if (is_last()) strategy.final_epochs = 50;
  BOOST_TEST(refuses_data(trainer().fit(data.dataset()), "out of step"));
}

BOOST_AUTO_TEST_CASE(a_batch_too_small_to_share_is_refused) {
  strategy.batch = 1;
  BOOST_TEST(refuses_option(trainer().fit(data.dataset()), "need 1 each"));
  strategy.batch = 15;
  model = tiny_mlp;
  BOOST_TEST(refuses_option(trainer().fit(data.dataset()), "need 8 each"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::ranks
