#include <boost/mpl/list.hpp>

#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(consistency_tests)

using Methods = boost::mpl::list<PiModel, TemporalEnsembling, MeanTeacher, Vat, FixMatch>;
using Strategies = boost::mpl::list<PiModel, TemporalEnsembling, MeanTeacher, Vat, FixMatch, Gan>;

template <class Strategy>
struct Quick {
  Strategy strategy{};
  Budget budget{.steps = 240, .batch = 16};
  AnyNetwork model{tiny_mlp};
  Sgd optimizer{};
  StrongAugmentation augmentation{};
  Probe probe{};

  Quick() {
    if constexpr (std::same_as<Strategy, Gan>) strategy.generator_width = strategy.noise_width = 8;
  }

  Result<CpuFit> fit(const Dataset& data) const {
    return Trainer{strategy, budget, model, optimizer, augmentation, EigenCpu{1}, probe}.fit(data);
  }

  [[nodiscard]] std::vector<float> weights(const Dataset& data) const {
    return required(fit(data)).weights();
  }

  /// The state after the last epoch.
  Snapshot last_state(const Dataset& data) {
    Snapshot state;
    probe.epoch = [&](const Progress& /*progress*/, CpuState& now) {
      state = take_snapshot(now);
      return Action::go_on;
    };
    BOOST_TEST_REQUIRE(succeeds(fit(data)));
    return state;
  }
};

BOOST_AUTO_TEST_CASE_TEMPLATE(it_labels_rows_and_images, Strategy, Strategies) {
  Quick<Strategy> run;
  for (const ToyData& data : {ToyData{}, ToyData{toy_images}}) {
    auto fit = required(run.fit(data.dataset()));
    BOOST_TEST(data.unlabeled_error(fit) < 5);
    BOOST_TEST(rows_are_probabilities(required(fit.predict_proba(data.samples()))));
    run.model = tiny_cnn;
    run.augmentation = WeakAugmentation{}.as_strong();
    run.budget.steps = 60;
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(its_loss_acts_from_the_first_step, Strategy, Strategies) {
  const ToyData data;
  Quick<Strategy> run;
  run.budget.steps = 1;
  const Values before = run.last_state(data.dataset()).at("weights");
  run.strategy.weight *= 2;
  BOOST_TEST(!near(run.last_state(data.dataset()).at("weights"), before, 1e-5));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_resumed_run_gives_the_same_bits, Strategy, Strategies) {
  const ToyData data;
  Quick<Strategy> run;
  const std::vector<float> unbroken = run.weights(data.dataset());
  Snapshot saved;
  run.probe.epoch = [&](const Progress& progress, CpuState& state) {
    saved = take_snapshot(state);
    return progress.step > 100 ? Action::stop : Action::go_on;
  };
  BOOST_TEST_REQUIRE(fails(run.fit(data.dataset()), ErrorCode::stopped, ""));
  run.probe = {.start = [&](CpuState& state) { restore(saved, state); }};
  BOOST_TEST(same_bits(run.weights(data.dataset()), unbroken));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(it_takes_tiny_pools_and_many_classes, Strategy, Strategies) {
  Quick<Strategy> run;
  run.budget.batch = Budget{}.batch;
  for (const int rows : {9, 10, 110}) {
    const ToyData data{{.rows = rows, .noise = 0.1F}};
    auto fit = required(run.fit(data.dataset()));
    BOOST_TEST(*error_percent(required(fit.predict(data.samples())), data.truth) == 0);
  }
  const ToyData many{{.shape = {1, 1, 32}, .classes = 100, .rows = 300, .labeled = 200}};
  run.model = network_of<Mlp{.depth = 0}>;
  BOOST_TEST(many.unlabeled_error(required(run.fit(many.dataset()))) < 10);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(with_no_pool_it_is_the_supervised_result, Strategy, Strategies) {
  const ToyData data{{.rows = 9}};
  const Quick<Strategy> run;
  auto supervised =
      Trainer{Supervised{run.budget.steps}, run.model, EigenCpu{1}}.fit(data.dataset());
  BOOST_TEST_REQUIRE(succeeds(supervised));
  BOOST_TEST(same_bits(run.weights(data.dataset()), supervised->weights()));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(evaluation_has_the_statistics_of_clean_rows, Strategy, Strategies) {
  // Batch norm comes first, so it must end with the standardized input's mean and variance.
  const ToyData data;
  Quick<Strategy> run;
  run.model = network_of<BatchNorm{}, Dense{8}, Relu{}, Classify{}>;
  run.budget.batch = 81;
  run.augmentation.noise = 2;
  const std::vector<float> weights = run.weights(data.dataset());
  const auto running = std::span{weights}.last(16);
  for (std::size_t column = 0; column < 6; ++column) {
    BOOST_TEST(near(running[column], 0, 0.1));
    BOOST_TEST(near(running[6 + column], 1, 0.1));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(saas_takes_its_loss, Method, Methods) {
  const ToyData data;
  const QuickSaas saas;
  const Trainer trainer{saas.strategy, Consistency{Method{}}, saas.model, EigenCpu{1}};
  auto fit = required(trainer.fit(data.dataset()));
  BOOST_TEST(data.unlabeled_error(fit) < 5);
  BOOST_TEST(!same_bits(fit.weights(), saas.weights(data.dataset())));
}

BOOST_AUTO_TEST_CASE(the_pull_has_the_gradient_of_its_loss_with_the_target_held) {
  using namespace consistency;
  std::array target{0.7F, 0.3F, 0.F};
  const Clock clock{};
  for (const Distance distance : {Distance::squared, Distance::kullback_leibler}) {
    const Agreement<NoLoss> loss{{}, {distance, 2, 0, 0.5F}, {target.data(), 1, 3}, &clock, 1};
    std::array logs{std::log(0.2F), std::log(0.5F), std::log(0.3F)};
    std::array<float, 3> gradient{};
    std::array<float, 3> unused{};
    BOOST_TEST(loss(0, {logs.data(), 3}, {gradient.data(), 3}) > 0);
    for (std::size_t k = 0; k < 3; ++k) {
      const auto at = [&](float shift) {
        auto moved = logs;
        moved[k] += shift;
        return loss(0, {moved.data(), 3}, {unused.data(), 3});
      };
      BOOST_TEST(near(gradient[k], (at(0.01F) - at(-0.01F)) / 0.02F, 1e-3));
    }
    BOOST_TEST((target == std::array{0.7F, 0.3F, 0.F}));
  }
}

BOOST_AUTO_TEST_CASE(the_gans_loss_is_logistic_in_the_log_of_the_sum) {
  for (const float log_sum : {-50.F, -1.F, 2.F, 50.F}) {
    const double real = 1 / (1 + std::exp(-static_cast<double>(log_sum)));
    LogitTotal total{log_sum};
    BOOST_TEST(near(gan::RealOrFake{true}(total, {}, {}), -std::log(real), 1e-5));
    BOOST_TEST(near(total.gradient, real - 1, 1e-6));
    BOOST_TEST(near(gan::RealOrFake{false}(total, {}, {}), log_sum - std::log(real), 1e-5));
    BOOST_TEST(near(total.gradient, real, 1e-6));
  }
}

BOOST_AUTO_TEST_CASE(the_ensemble_is_a_moving_average_of_probabilities) {
  Quick<TemporalEnsembling> run;
  run.budget = {.steps = 3, .batch = 81};
  const Values ensemble = run.last_state(ToyData{}.dataset()).at("consistency");
  for (Index row = 0; row < 81; ++row) {
    const double sum = ensemble[3 * row] + ensemble[3 * row + 1] + ensemble[3 * row + 2];
    BOOST_TEST(near(sum, 1 - std::pow(run.strategy.decay, 3), 1e-5));
  }
}

BOOST_AUTO_TEST_CASE(mean_teachers_result_is_the_teacher) {
  const ToyData data;
  Quick<MeanTeacher> run;
  run.model = network_of<Mlp{8, 1}>;
  const Values result = widened(run.weights(data.dataset()));
  const Snapshot state = run.last_state(data.dataset());
  BOOST_TEST(near(result, state.at("consistency"), 0));
  BOOST_TEST(!near(result, state.at("weights"), 1e-3));
}

BOOST_AUTO_TEST_CASE(fixmatch_favors_a_seldom_predicted_class_only_in_a_pool_like_the_labels) {
  const auto target = [](float common_share, float common_probability) {
    std::array logs{std::log(common_probability), std::log(1 - common_probability)};
    std::array<float, 2> written{};
    const std::array means{common_share, 1 - common_share, 0.7F};
    const std::array label_shares{0.5F, 0.5F};
    const int member = 0;
    FixMatch::Label{{&member, {logs.data(), 1, 2}, {written.data(), 1, 2}},
                    means.data(),
                    label_shares.data(),
                    FixMatch{}.alignment,
                    -1}(0);
    return written;
  };
  BOOST_TEST(equal(target(0.58F, 0.5F), {0, 1}));
  BOOST_TEST(equal(target(0.9F, 0.5F), {0, 0}));
  BOOST_TEST(equal(target(0.9F, 0.35F), {0, 0}));
  BOOST_TEST(equal(target(0.9F, 0.25F), {0, 1}));
  BOOST_TEST(equal(target(0.9F, 0.75F), {1, 0}));
}

BOOST_AUTO_TEST_CASE(fixmatchs_teacher_averages_the_weights_that_each_step_starts_from) {
  const ToyData data;
  Quick<FixMatch> run;
  run.strategy.decay = 0.9F;
  run.budget.steps = 1;
  const Snapshot first = run.last_state(data.dataset());
  run.budget.steps = 2;
  const Values teacher = run.last_state(data.dataset()).at("consistency");
  const Values& after_one = first.at("weights");
  Values mean = first.at("consistency").part(0, after_one.count());
  for (Index k = 0; k < mean.count(); ++k) mean[k] = (mean[k] + after_one[k]) / 2;
  BOOST_TEST(!near(mean, after_one, 1e-4));
  BOOST_TEST(near(teacher.part(0, mean.count()), mean, 1e-6));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(extra_passes_leave_batch_norms_statistics_alone, Method, Methods) {
  // On constant rows, each pass that counts takes a tenth off the running variance.
  ToyData data;
  std::ranges::fill(data.values, 0);
  Quick<Method> run;
  run.model = network_of<BatchNorm{}, Classify{}>;
  run.budget.steps = 1;
  if constexpr (std::same_as<Method, Vat>) run.strategy.radius = 1e-6F;
  const Values weights = run.last_state(data.dataset()).at("weights");
  BOOST_TEST(near(weights[weights.count() - 16 + 6], 0.9, 1e-5));
}

BOOST_AUTO_TEST_CASE(vats_radius_follows_the_inputs_scale) {
  ToyData data;
  const Quick<Vat> run;
  const Values expected = widened(run.weights(data.dataset()));
  for (float& value : data.values) value *= 1024;
  BOOST_TEST(near(widened(run.weights(data.dataset())), expected, 1e-6));
}

BOOST_AUTO_TEST_CASE(vat_moves_a_row_by_its_radius_along_the_gradient) {
  std::vector<float> gradient(50, 3e-9F);
  gradient[40] = -6e-9F;
  const std::vector<float> clean(50, 1);
  std::vector<float> moved(50);
  std::vector<float> sums(32);
  const vat::SumSquares<float> squares{gradient.data(), 50, sums.data()};
  EigenCpu::Engine engine{1};
  engine.for_each_element(32, squares);
  engine.for_each_element(32, vat::Perturb<float>{squares, clean.data(), moved.data(), 0.5F});
  const double unit = 0.5 * std::sqrt(50. / 53);
  BOOST_TEST(near(moved[0], 1 + unit, 1e-5));
  BOOST_TEST(near(moved[40], 1 - 2 * unit, 1e-5));
}

BOOST_AUTO_TEST_CASE(a_threshold_that_admits_nothing_ends_the_run) {
  Quick<FixMatch> run;
  run.strategy.threshold = 1;
  run.model = network_of<Mlp{.depth = 0}>;
  run.optimizer.weight_decay = 0.1F;
  BOOST_TEST(fails(run.fit(ToyData{}.dataset()), ErrorCode::diverged, "lower the threshold"));
}

BOOST_AUTO_TEST_CASE(a_class_that_takes_all_is_named_before_its_state_is_shown) {
  ToyData data{{.rows = 129, .noise = 0.05F}};
  for (std::size_t k = 54; k < data.values.size(); ++k) data.values[k] = data.values[k % 6];
  Quick<PiModel> run;
  run.strategy.target_view = WeakAugmentation{};
  run.model = network_of<Mlp{8, 1}>;
  int last_step = 0;
  run.probe.epoch = [&](const Progress& progress, CpuState& /*state*/) {
    last_step = progress.step;
    return Action::go_on;
  };
  BOOST_TEST(
      fails(run.fit(data.dataset()), ErrorCode::diverged, "every unlabeled row by step 224"));
  BOOST_TEST(last_step == 168);
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
  const auto refuses = [](const auto& strategy, std::string_view cause, Budget budget = {}) {
    return refuses_option(Trainer{strategy, budget}.workspace_bytes({{1, 1, 6}, 3, 9, 81}), cause);
  };
  BOOST_TEST(refuses(PiModel{.weight = 0}, "weight"));
  BOOST_TEST(refuses(PiModel{.ramp_up = 2}, "ramp_up"));
  BOOST_TEST(refuses(PiModel{.target_view = WeakAugmentation{.shift = 2}}, "shift"));
  BOOST_TEST(refuses(PiModel{}, "steps", {.steps = 0}));
  BOOST_TEST(refuses(TemporalEnsembling{.decay = 1}, "decay"));
  BOOST_TEST(refuses(MeanTeacher{.decay = not_a_number}, "decay"));
  BOOST_TEST(refuses(Vat{.radius = 0}, "radius"));
  BOOST_TEST(refuses(FixMatch{.threshold = 2}, "threshold"));
  BOOST_TEST(refuses(FixMatch{.alignment = 0.5F}, "alignment"));
  BOOST_TEST(refuses(Gan{.noise_width = 0}, "noise_width"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
