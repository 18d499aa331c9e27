#pragma once

#include <semisup/core/observer.hpp>
#include <semisup/core/ranks.hpp>
#include <semisup/core/stopwatch.hpp>
#include <semisup/data/dataset.hpp>
#include <semisup/training/descent.hpp>
#include <vector>

// Turns a time budget into a network's width and a step count.
namespace semisup {

/// Stops a run as soon as it knows how long a step takes.
struct StepTimer {
  using Kind = ObserverKind;

  double* step_seconds;
  /// How long to time.
  double least_seconds{1};
  /// The first epoch holds one-time work, so the timing starts after it.
  Stopwatch watch{};
  int first_step{};

  Action on_epoch(const Progress& progress) {
    if (first_step == 0) {
      first_step = progress.step;
      watch = {};
      return Action::go_on;
    }
    const double seconds = watch.seconds();
    *step_seconds = seconds / (progress.step - first_step);
    return seconds < least_seconds ? Action::go_on : Action::stop;
  }
};

struct RunSize {
  int width;
  int steps;
};

/// The widest network of `least` to `most` channels that still gets enough steps in `seconds`,
/// which include the timing. `fit(size, data, timer)` trains, and gives the Status.
template <class Fit>
Result<RunSize> size_for_seconds(double seconds, const Dataset& data, int least, int most,
                                 const Fit& fit, Ranks ranks = {}) {
  const Stopwatch watch;
  const Result<Problem> problem = describe(data);
  SEMISUP_TRY(problem);
  if (data.share != Share{}) return invalid_data("timing needs all the rows, not a share");
  if (!(seconds > 0)) return invalid_option("the time budget must be above 0");

  // A small pool has short epochs. Of the rows and labels, a step's time depends only on their
  // ratio.
  const Index pool = smaller(problem->unlabeled, 2000 * ranks.share().ranks);
  const Index in_proportion = problem->labeled * pool / larger(problem->unlabeled, 1);
  const auto labeled = larger<Index>(problem->classes, in_proportion);
  Dataset trial{data.samples};
  trial.samples.rows = labeled + pool;
  std::vector<Label> labels(static_cast<std::size_t>(trial.samples.rows));
  for (int row = 0; Label& label : std::span{labels}.first(static_cast<std::size_t>(labeled)))
    label = row++ % problem->classes;
  trial.labels = labels;

  constexpr int steps_for_each_channel = 1250;
  constexpr double margin = 0.92;
  const auto wider = [](int width) { return width + (width < 64 ? 16 : 32); };
  // A short timing is thrown off by one hiccup of the machine.
  const double timing = clamped(seconds / 80, 0.5, 10.0);
  RunSize size{};
  double chosen_step_seconds = 0;
  for (int width = least; width <= most; width = wider(width)) {
    double step_seconds = 0;
    const Status timed = fit(RunSize{width, 1 << 20}, trial, StepTimer{&step_seconds, timing});
    if (!timed && timed.error().code() != ErrorCode::stopped) return timed.error();
    // Only the first rank has observers.
    step_seconds = ranks.value_of(0, step_seconds);
    const double steps = seconds / step_seconds;
    if (size.width > 0 && steps < steps_for_each_channel * width) break;
    size.width = width;
    chosen_step_seconds = step_seconds;
    // A wider network is no faster, so it need not be timed.
    if (steps < steps_for_each_channel * wider(width)) break;
  }
  // Labeling a row at the end takes well under a 300th of a step.
  const double steps =
      margin * (seconds - ranks.value_of(0, watch.seconds())) / chosen_step_seconds -
      problem->unlabeled / 300.;
  if (steps < 100) return invalid_option("the time budget is too short for even 100 steps");
  size.steps = static_cast<int>(smaller<double>(steps, max_steps) / 100) * 100;
  return size;
}

}  // namespace semisup
