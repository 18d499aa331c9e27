#include <set>

#include "fixtures.hpp"

namespace semisup::test::saving {

struct Resumable : Forger, ShortRun {
  std::atomic<bool> stop;
  /// Where the run was stopped.
  std::vector<Progress> stops;

  Resumable() {
    checkpoints.path = path;
    checkpoints.resume = true;
    checkpoints.stop = &stop;
  }

  /// Gives the weights of a run that is stopped whenever `stops_now()` says so, and resumed.
  template <class Train>
  std::vector<float> in_pieces(const Train& train, const std::function<bool()>& stops_now) {
    remove(path);
    stops.clear();
    on_epoch = [this, stops_now](const Progress& progress) {
      stop = stops_now();
      if (stop) stops.push_back(progress);
    };
    for (;;) {
      auto result = train();
      if (result) return result->weights();
      BOOST_TEST_REQUIRE(fails(result, ErrorCode::stopped, "can be resumed"));
      BOOST_TEST_REQUIRE(stops.size() < 100U);
    }
  }

  /// Stops after every epoch, and then after random ones.
  template <class Train>
  void check_same_bits(const Train& train) {
    const std::vector<float> unbroken = in_pieces(train, [] { return false; });
    RandomStream random{{.seed = options.seed}, 0};
    BOOST_TEST(same_bits(in_pieces(train, [&] { return random.uniform() < 0.4F; }), unbroken));
    BOOST_TEST(same_bits(in_pieces(train, [] { return true; }), unbroken));
  }

  void check_saas() {
    check_same_bits([&] { return fit(); });
  }

  void stop_once() {
    stop = true;
    BOOST_TEST_REQUIRE(fails(fit(), ErrorCode::stopped, ""));
  }
};

BOOST_FIXTURE_TEST_CASE(saas_resumes_from_every_epoch, Resumable) {
  check_saas();
  BOOST_TEST(stops.size() == 12U);
  std::vector<std::string_view> ends;
  for (const Progress& at : stops) {
    if (at.step == at.steps) ends.push_back(at.phase);
  }
  BOOST_TEST((ends == std::vector<std::string_view>{"start", "search", "search", "final"}));
}

BOOST_FIXTURE_TEST_CASE(the_papers_saas_resumes, Resumable) {
  strategy.start = Saas::Start::random;
  strategy.evidence = Saas::Evidence::training;
  strategy.alternate = true;
  check_saas();
}

BOOST_FIXTURE_TEST_CASE(a_run_that_ends_its_rounds_early_resumes, Resumable) {
  const ToyData held_out{{.shape = data.shape, .rows = 6, .seed = 1}};
  validation = {held_out.samples(), held_out.truth};
  schedule = {.patience = 2, .final_factor = 0.4F};
  strategy.epochs_per_round = strategy.final_epochs = 1000;
  strategy.tolerance = 1;
  check_saas();
  BOOST_TEST(stops.back().step < stops.back().steps);
  BOOST_TEST(std::ranges::none_of(stops, [](const Progress& at) { return at.round > 0; }));
}

BOOST_FIXTURE_TEST_CASE(supervised_training_resumes, Resumable) {
  const auto supervised = [&] {
    return Trainer{Supervised{170, 4}, model, NoAugmentation{}, OnEpoch{on_epoch}, checkpoints}.fit(
        dataset(), options);
  };
  check_same_bits(supervised);
  BOOST_TEST(stops.size() == 4U);

  BOOST_TEST(refuses_file(fit(), "the size of 'posterior' was 0 and is now 60"));
  remove(path);
  stop_once();
  BOOST_TEST(refuses_file(supervised(), "arrays that this strategy"));
}

BOOST_FIXTURE_TEST_CASE(checkpoints_are_saved_on_time, Resumable) {
  checkpoints.every_seconds = 1e6;
  const std::vector<float> weights = required(fit()).weights();
  BOOST_TEST(!exists(path));

  // What a kill after each epoch would leave behind.
  std::vector<std::string> files;
  checkpoints.every_seconds = 0;
  on_epoch = [&](const Progress& /*progress*/) {
    if (exists(path)) files.push_back(bytes_of(path));
  };
  BOOST_TEST(same_bits(required(fit()).weights(), weights));
  BOOST_TEST_REQUIRE(std::set(files.begin(), files.end()).size() == 11U);

  int epochs = 0;
  on_epoch = [&](const Progress& /*progress*/) { ++epochs; };
  write(path.filename(), files[8]);
  BOOST_TEST(same_bits(required(fit()).weights(), weights));
  BOOST_TEST(epochs == 3);
  checkpoints.resume = false;
  BOOST_TEST(succeeds(fit()));
  BOOST_TEST(epochs == 3 + 12);
}

BOOST_FIXTURE_TEST_CASE(resuming_names_what_has_changed, Resumable) {
  stop_once();
  const std::string saved_bytes = bytes_of(path);
  const auto refuses = [&](std::string_view cause, const std::function<void(ShortRun&)>& change) {
    ShortRun other = static_cast<const ShortRun&>(*this);
    change(other);
    return refuses_file(other.fit(), cause);
  };
  const std::vector<float> weights = required(ShortRun{}.fit()).weights();
  BOOST_TEST(refuses("data has changed", [](ShortRun& run) { run.data.values.back() += 1e-3F; }));
  BOOST_TEST(refuses("data has changed", [](ShortRun& run) { run.data.labels[0] = 1; }));
  BOOST_TEST(refuses("data has changed",
                     [](ShortRun& run) { run.validation = {run.data.samples(), run.data.truth}; }));
  BOOST_TEST(refuses("seed was 3 and is now 4", [](ShortRun& run) { run.options.seed = 4; }));
  BOOST_TEST(
      refuses("initial weights", [&](ShortRun& run) { run.options.initial_weights = weights; }));
  BOOST_TEST(refuses("from 'batch 4' to 'batch 40'",
                     [](ShortRun& run) { run.checkpoints.options += '0'; }));
  BOOST_TEST(
      refuses("size of 'weights'", [](ShortRun& run) { run.model = network_of<Classify{}>; }));
  BOOST_TEST(bytes_of(path) == saved_bytes);
}

BOOST_FIXTURE_TEST_CASE(bad_checkpoints_are_refused_before_training, Resumable) {
  on_epoch = [](const Progress& /*progress*/) { BOOST_FAIL("it trained"); };
  write(path.filename(), bytes_of(fixture("checkpoint")).substr(0, 1500));
  BOOST_TEST(refuses_file(fit(), "cut off"));
  write(path.filename(), bytes_of(fixture("saas")));
  BOOST_TEST(refuses_file(fit(), "model, not a checkpoint"));
  checkpoints.path = folder / "none" / "file";
  BOOST_TEST(refuses_file(fit(), "cannot be written"));
  checkpoints.path.clear();
  BOOST_TEST(refuses_option(fit(), "needs a checkpoint's path"));
  checkpoints.path = forged(
      "checkpoint", [](saved::Contents& file) { set_element(file.tensors.at("step"), 0, -1); });
  BOOST_TEST(refuses_file(fit(), "out of range in 'step'"));
}

BOOST_FIXTURE_TEST_CASE(a_checkpoint_of_format_1_resumes_with_all_its_state, Resumable) {
  copy_file(fixture("checkpoint"), path);
  int epochs = 0;
  on_epoch = [&](const Progress& /*progress*/) { ++epochs; };
  probe.start = [this](CpuState& state) {
    BOOST_TEST(succeeds(saved::save_run(folder / "restored", {}, state)));
  };
  BOOST_TEST(succeeds(fit()));
  BOOST_TEST(epochs == 6);
  const auto stored = required(saved::ContentsReader::read(fixture("checkpoint"), "checkpoint"));
  const auto restored = required(saved::ContentsReader::read(folder / "restored", "checkpoint"));
  BOOST_TEST(stored.tensors.size() == 10U);
  for (const auto& [name, tensor] : stored.tensors)
    BOOST_TEST(restored.tensors.at(name).bytes == tensor.bytes, name);
}

BOOST_AUTO_TEST_CASE(a_fingerprint_follows_the_values_and_not_their_layout) {
  const Matrix rows{{1, 0, 3}, {0, 5, 0}};
  const Eigen::MatrixXd by_column = rows.cast<double>();
  BOOST_TEST(fingerprint(view(rows)) == fingerprint(view(by_column)));
  const Matrix negated = -rows;
  const Matrix swapped = rows.colwise().reverse();
  const SparseMatrix sparse = rows.sparseView();
  const SparseMatrix moved = Matrix{{0, 1, 3}, {0, 5, 0}}.sparseView();
  const std::set all{fingerprint(view(rows)),    fingerprint(view(rows, {3, 1, 1})),
                     fingerprint(view(negated)), fingerprint(view(swapped)),
                     fingerprint(view(sparse)),  fingerprint(view(moved))};
  BOOST_TEST(all.size() == 6U);
}

}  // namespace semisup::test::saving
