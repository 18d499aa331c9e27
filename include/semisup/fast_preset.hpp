#pragma once

#include <semisup/strategy/fix_match.hpp>
#include <semisup/trainer.hpp>
#include <semisup/training/time_budget.hpp>

namespace semisup {

/// A recipe for images that fills a time budget.
struct FastPreset {
  static constexpr int max_width = 128;

  FixMatch strategy{.decay = 0.99F};
  DeepCnn model{};
  Budget budget{};
  Sgd optimizer{};
  StrongAugmentation augmentation{};

  /// The recipe for this kind of image, at its smallest width and with no step count yet.
  static constexpr FastPreset for_shape(Shape shape) {
    FastPreset preset;
    if (shape.channels < 3) return preset;
    preset.model.width = 32;
    preset.augmentation = {.shift = 0.125F,
                           .warp_share = 0.15F,
                           .wave = 0,
                           .gamma = 0.25F,
                           .contrast = 0.25F,
                           .brightness = 0.1F,
                           .color = 0.05F,
                           .cutout = 0.35F,
                           .fill = 0.5F};
    return preset;
  }

  /// Thousands of labels need a larger part of each step, or a short run ends before it has learned
  /// them.
  static int labeled_batch_for(const Budget& budget, const Problem& problem) {
    const int root = smaller(static_cast<int>(std::sqrt(problem.labeled)), budget.batch);
    return budget.labeled_batch.value_or(larger(labeled_rows_beside(budget.batch, problem), root));
  }

  /// `more` adds any backend, preprocessing or observers.
  template <class... More>
  [[nodiscard]] constexpr auto trainer(More... more) const {
    return Trainer{strategy, model, budget, optimizer, augmentation, std::move(more)...};
  }

  /// Times a few steps, and gives this recipe with the width and steps that fill `seconds`.
  template <class Backend = EigenCpu, class Communicator = SingleProcess>
  [[nodiscard]] Result<FastPreset> within(double seconds, const Dataset& data,
                                          const Backend& backend = {},
                                          const Communicator& communicator = {}) const {
    const Result<Problem> problem = describe(data);
    SEMISUP_TRY(problem);
    const auto sized = [&, this](RunSize size) {
      FastPreset preset = *this;
      preset.budget.labeled_batch = labeled_batch_for(budget, *problem);
      preset.model.width = size.width;
      preset.budget.steps = size.steps;
      return preset;
    };
    const auto fit = [&](RunSize size, const Dataset& trial, StepTimer timer) {
      return first_error(sized(size).trainer(backend, communicator, timer).fit(trial));
    };
    const Result<RunSize> size = with_ranks(communicator, [&, this](Ranks ranks) {
      return size_for_seconds(seconds, data, model.width, max_width, fit, ranks);
    });
    SEMISUP_TRY(size);
    return sized(*size);
  }
};

}  // namespace semisup
