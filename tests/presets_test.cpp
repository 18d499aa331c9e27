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

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
