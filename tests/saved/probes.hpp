#pragma once

#include <semisup/io/checkpoints.hpp>
#include <semisup/io/load_model.hpp>
#include <semisup/semisup.hpp>

#include "../support/any_network.hpp"
#include "../support/quick_saas.hpp"
#include "../support/toy_data.hpp"

// What the tests and the fuzzer share. The fixtures depend on all of it.
namespace semisup::test::saving {

/// Counts from 0 up, many of them 0, so that they suit every model.
inline ToyData counts(const ToyOptions& options) {
  ToyData data{options};
  for (float& value : data.values) value = larger(std::round(3 * value + 1), 0.F);
  return data;
}

/// Rows that no model was trained on.
inline ToyData new_rows(Shape shape, int rows) {
  return counts({.shape = shape, .rows = rows, .noise = 1, .seed = 5});
}

inline constexpr AnyNetwork small_mlp =
    network_of<Dense{5}, BatchNorm{}, Relu{}, Dropout{0.1F}, Classify{}>;

/// A SaaS run of 12 epochs: 2 to start, 3 in each of 2 rounds, and 4 to end.
struct ShortRun {
  /// Whole numbers, whose fingerprint is the same on every machine.
  ToyData data{counts({.shape = {1, 1, 4}, .rows = 26, .labeled = 6})};
  Saas strategy{.rounds = 2,
                .epochs_per_round = 26,
                .final_epochs = 36,
                .batch = 4,
                .tolerance = 0,
                .start_steps = 70};
  AnyNetwork model{small_mlp};
  Sgld optimizer{.learning_rate = 0.05F};
  HalveOnPlateau schedule{};
  Checkpoints checkpoints{.options = "rounds 2\nbatch 4"};
  std::function<void(const Progress&)> on_epoch{[](const Progress& /*progress*/) {}};
  FitOptions options{.seed = 3};
  Validation validation{};
  /// It starts after the checkpoint is restored.
  Probe probe{};

  [[nodiscard]] Dataset dataset() const { return {data.samples(), data.labels, validation}; }

  [[nodiscard]] auto fit() const {
    return Trainer{strategy,
                   model,
                   optimizer,
                   schedule,
                   FinalPhase{schedule},
                   EigenCpu{1},
                   NoAugmentation{},
                   OnEpoch{on_epoch},
                   checkpoints,
                   probe}
        .fit(dataset(), options);
  }
};

}  // namespace semisup::test::saving
