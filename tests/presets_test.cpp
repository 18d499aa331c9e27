#include <semisup/model/zca.hpp>

#include "support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(preset_tests)

BOOST_AUTO_TEST_CASE(presets_hold_the_papers_settings) {
  const Problem problem{{32, 32, 3}, 10, 4000, 46'000};
  const auto cifar = required(PaperPreset::cifar10().strategy.settings(problem));
  const auto svhn = required(PaperPreset::svhn().strategy.settings(problem));
  BOOST_TEST(equal(std::array{cifar.rounds, cifar.epochs_per_round, cifar.batch}, {135, 40, 100}));
  BOOST_TEST(equal(std::array{svhn.rounds, svhn.epochs_per_round, svhn.batch}, {75, 5, 100}));
  BOOST_TEST(cifar.posterior_rate == 1);
  BOOST_TEST(PaperPreset::cifar10().augmentation.flip);
  BOOST_TEST(!PaperPreset::svhn().augmentation.flip);
  BOOST_TEST(succeeds(PaperPreset::cifar10().trainer(ResNet18{}).workspace_bytes(problem)));
  BOOST_TEST(succeeds(PaperPreset::svhn().trainer(ConvLarge{}, Zca{}).workspace_bytes(problem)));
}

BOOST_AUTO_TEST_CASE(shortened_presets_learn_and_end_on_a_plateau) {
  const ToyData data{{.shape = {12, 12, 1}, .rows = 60, .labeled = 12}};
  const ToyData held_out{{.shape = data.shape, .rows = 30, .seed = 1}};
  for (PaperPreset preset : {PaperPreset::cifar10(), PaperPreset::svhn()}) {
    preset.strategy.rounds = 4;
    preset.strategy.epochs_per_round = 20;
    preset.strategy.batch = 16;
    preset.strategy.labeled_batch = 12;
    preset.final_optimizer.learning_rate = 0.01F;
    preset.final_schedule = {.patience = 3, .final_factor = 0.2F};
    Progress last;
    const Probe probe{.epoch = [&](const Progress& progress, CpuState& /*state*/) {
      last = progress;
      return Action::go_on;
    }};
    const auto fit =
        required(preset.trainer(tiny_mlp, Zca{5}, EigenCpu{1}, probe)
                     .fit({data.samples(), data.labels, {held_out.samples(), held_out.truth}}));
    BOOST_TEST(data.unlabeled_error(fit) < 10);
    BOOST_TEST(last.phase == "final");
    BOOST_TEST(last.step < last.steps / 4);
  }
}

/// On a machine where a step takes 1 ms for each channel.
Result<RunSize> size_for(double seconds) {
  const auto fit = [](RunSize size, const Dataset& /*trial*/, StepTimer timer) -> Status {
    *timer.step_seconds = size.width / 1000.;
    return Error{ErrorCode::stopped, "timed"};
  };
  return size_for_seconds(seconds, ToyData{}.dataset(), 16, 128, fit);
}

BOOST_AUTO_TEST_CASE(a_longer_budget_buys_a_wider_network_and_is_nearly_filled) {
  for (const auto& [seconds, width] : {std::pair{60., 16}, {1300., 32}, {6000., 64}, {1e6, 128}}) {
    const RunSize size = required(size_for(seconds));
    BOOST_TEST(size.width == width);
    BOOST_TEST(near(size.steps * width / 1000. / seconds, 0.9, 0.05));
  }
  BOOST_TEST(refuses_option(size_for(1), "too short"));
  BOOST_TEST(refuses_option(size_for(-1), "above 0"));
}

BOOST_AUTO_TEST_CASE(the_fast_presets_labeled_batch_grows_with_the_root_of_the_labels) {
  const auto rows_for = [](int labeled, Budget budget = {}) {
    return FastPreset::labeled_batch_for(budget, {{}, 10, labeled, 1'000'000});
  };
  BOOST_TEST(rows_for(100) == 28);
  BOOST_TEST(rows_for(4000) == 63);
  BOOST_TEST(rows_for(40'000) == 100);
  BOOST_TEST(rows_for(4000, {.labeled_batch = 5}) == 5);
}

BOOST_AUTO_TEST_CASE(the_fast_preset_sizes_itself_and_learns) {
  const ToyData data{toy_images};
  FastPreset preset = FastPreset::for_shape(data.shape);
  preset.model.width = 4;
  preset.budget.batch = 8;
  preset.augmentation = WeakAugmentation{}.as_strong();
  BOOST_TEST(required(preset.within(10, data.dataset(), EigenCpu{1})).budget.steps.value_or(0) >=
             100);
  preset.budget.steps = 300;
  BOOST_TEST(data.unlabeled_error(required(preset.trainer(EigenCpu{1}).fit(data.dataset()))) < 10);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
