#pragma once

#include "commands.hpp"
#include "printing.hpp"

namespace cli {

/// Completes `--preset fast`, whose augmentation follows the data and whose size follows the clock.
inline Status fit_to_budget(Training& training, const Dataset& data, const Backend& backend) {
  if (training.model.name == "mlp" || training.model.name == "conv-large")
    return invalid_option("--preset fast takes deep-cnn, small-cnn or resnet18");
  NetworkOptions& options = training.network;
  const FastPreset preset = FastPreset::for_shape(data.samples.shape);
  options.augmentation = preset.augmentation;
  for (const auto& adjust : options.augmentation_flags) adjust(options.augmentation);
  const Result<Problem> problem = describe(data);
  SEMISUP_TRY(problem);
  options.budget.labeled_batch = FastPreset::labeled_batch_for(options.budget, *problem);
  if (options.budget.steps) {
    if (!options.minutes) return {};
    return invalid_option("give --minutes or --steps, not both");
  }
  if (training.checkpoints.resume)
    return invalid_option("to resume, replace --minutes with the --width and --steps it printed");

  const auto fit = [&](RunSize size, const Dataset& trial, StepTimer timer) {
    Training timed = training;
    timed.model.width = size.width;
    timed.network.budget.steps = size.steps;
    timed.quiet = true;
    timed.checkpoints = {};
    timed.timer = timer;
    return first_error(backend.fit(timed, trial));
  };
  const std::optional<int> width = training.model.width;
  const Result<RunSize> size = with_ranks(training.processes, [&](Ranks ranks) {
    return size_for_seconds(60 * options.minutes.value_or(5), data,
                            width.value_or(preset.model.width),
                            width.value_or(FastPreset::max_width), fit, ranks);
  });
  SEMISUP_TRY(size);
  training.model.width = size->width;
  options.budget.steps = size->steps;
  tell(std::format("To repeat or resume this run, give --width {} --steps {} and no --minutes.",
                   size->width, size->steps));
  return {};
}

}  // namespace cli
