#pragma once

#include <semisup/optimizer/sgld.hpp>
#include <semisup/strategy/saas.hpp>
#include <semisup/trainer.hpp>

namespace semisup {

/// The SaaS paper's settings. They take days on a GPU; Saas{} has the fast ones.
struct PaperPreset {
  Saas strategy{.rounds = 135,
                .epochs_per_round = 40,
                .final_epochs = 2000,  // Only a ceiling: the schedule ends the phase.
                .batch = 100,
                .labeled_batch = 100,
                .labeled_weight = 1,
                .posterior_rate = 1,
                .tolerance = 0,
                .start = Saas::Start::random,
                .evidence = Saas::Evidence::training,
                .alternate = true};
  Sgld optimizer{.learning_rate = 0.01F, .weight_decay = 0, .nesterov = false};
  Sgd final_optimizer{.learning_rate = 0.1F, .weight_decay = 1e-4F, .nesterov = false};
  HalveOnPlateau final_schedule{.patience = 50, .final_factor = 0.01F};
  Thresholded projection{.alpha = 0.05F};
  /// For ResNet18. With ConvLarge the paper uses shifts() and Zca{}.
  StrongAugmentation augmentation{.flip = true,
                                  .shift = 0.125F,
                                  .warp_share = 1,
                                  .rotation_degrees = 10,
                                  .shear_degrees = 10,
                                  .zoom = 0.2F,
                                  .aspect = 0,
                                  .wave = 0,
                                  .one_distortion = true,
                                  .gamma = 0,
                                  .contrast = 0.2F,
                                  .brightness = 0.1F,
                                  .cutout = 0};

  static constexpr PaperPreset cifar10() { return {}; }

  static constexpr PaperPreset svhn() {
    PaperPreset preset;
    preset.strategy.rounds = 75;
    preset.strategy.epochs_per_round = 5;
    preset.augmentation.flip = false;
    return preset;
  }

  [[nodiscard]] constexpr StrongAugmentation shifts() const {
    return WeakAugmentation{augmentation.flip, augmentation.shift}.as_strong();
  }

  /// `more` adds the model, and any backend, preprocessing or observers.
  template <class... More>
  [[nodiscard]] constexpr auto trainer(More... more) const {
    return Trainer{strategy,
                   optimizer,
                   ConstantRate{},
                   FinalPhase{final_optimizer},
                   FinalPhase{final_schedule},
                   projection,
                   augmentation,
                   std::move(more)...};
  }
};

}  // namespace semisup
