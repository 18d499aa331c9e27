#pragma once

#include <csignal>
#include <format>

#include "outputs.hpp"

namespace cli {

/// The flag turns true at Ctrl-C or a polite kill. A second signal ends the program at once.
inline const std::atomic<bool>* watch_for_interrupt() {
  static std::atomic<bool> interrupted{false};
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  return &interrupted;
}

/// A run with an output saves beside it. One without saves only when it is interrupted. Tells
/// whether the run is to remove the file once it has succeeded.
template <class Note>
Result<bool> plan_checkpoints(const FitCommand& command, Training& training, const Note& note) {
  Checkpoints& checkpoints = training.checkpoints;
  checkpoints.options = training.name() + "\n" + checkpoints.options;
  for (const auto& [flag, value] :
       {std::pair{"--width", training.model.width}, {"--steps", training.network.budget.steps}}) {
    if (value) checkpoints.options += std::format("{} {}\n", flag, *value);
  }
  checkpoints.stop = watch_for_interrupt();
  if (!training.processes.is_first()) return false;
  std::error_code ignored;
  for (const auto& output : {command.model, command.labels.path, command.report}) {
    if (checkpoints.path.empty() && output && !is_other(*output, ignored))
      checkpoints.path = output->string() + ".checkpoint";
  }
  if (checkpoints.path.empty()) {
    checkpoints.path = "semisup.checkpoint";
    checkpoints.every_seconds = std::numeric_limits<double>::infinity();
    // Such a run was not asked to write, so it neither fails for this nor takes another's file.
    if (!checkpoints.resume && !check_output(checkpoints.path, false)) checkpoints.path.clear();
    return checkpoints.resume;
  }
  if (exists(checkpoints.path, ignored) && !checkpoints.resume && !command.overwrite) {
    return invalid_option(
        "an unfinished run left a checkpoint; give --resume to go on, or --overwrite to start "
        "again: ",
        checkpoints.path.string());
  }
  if (checkpoints.resume && !exists(checkpoints.path, ignored))
    note("There is no checkpoint yet, so the run starts from the beginning.");
  SEMISUP_TRY(check_outputs({command.model, command.labels.path, command.report, checkpoints.path},
                            true, input_files(command.job.data)));
  return true;
}

}  // namespace cli
