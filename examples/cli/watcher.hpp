#pragma once

#include <semisup/core/stopwatch.hpp>
#include <semisup/observe/progress_bar.hpp>

#include "training.hpp"

namespace cli {

/// The progress bar, the history and the timer, as far as they were asked for.
struct Watcher {
  using Kind = ObserverKind;

  bool quiet{true};
  std::optional<RecordHistory> history{};
  std::optional<StepTimer> timer{};
  Stopwatch watch{};
  ProgressBar bar{};

  template <class State>
  Action on_epoch(const Progress& progress, State& state) {
    // A run that is over at once needs no bar.
    if (!quiet && watch.seconds() > 0.5) bar.on_epoch(progress);
    if (history) history->on_epoch(progress, state);
    return timer ? timer->on_epoch(progress) : Action::go_on;
  }

  void on_finish() const { bar.on_finish(); }
};

}  // namespace cli
