#pragma once

#include <chrono>
#include <semisup/observe/progress_bar.hpp>
#include <semisup/training/step_benchmark.hpp>

#include "backend.hpp"

namespace cli {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
  }

 private:
  std::chrono::steady_clock::time_point start_{std::chrono::steady_clock::now()};
};

struct OptionalProgress {
  using Kind = ObserverKind;

  bool shown;
  ProgressBar bar{};

  void on_epoch(const Progress& progress) {
    if (shown) bar.on_epoch(progress);
  }
  void on_finish() const { bar.on_finish(); }
};

/// The table of trainers for one backend policy.
template <class BackendPolicy>
class RunOn {
 public:
  static Backend table() { return {&fit, &time_step}; }

 private:
  static BackendPolicy make_backend([[maybe_unused]] int threads) {
    BackendPolicy backend{};
    if constexpr (requires { backend.threads; }) backend.threads = threads;
    return backend;
  }

  template <class... Policies>
  static Result<Outcome> fit_with(const Training& training, const Dataset& data,
                                  std::span<const Samples> to_predict,
                                  const Policies&... policies) {
    const Trainer trainer{policies...,
                          training.model,
                          training.schedule,
                          training.augmentation,
                          training.whitening,
                          make_backend(training.threads),
                          OptionalProgress{!training.quiet}};
    const Stopwatch watch;
    auto fitted = trainer.fit(data, {.seed = training.seed});
    SEMISUP_TRY(fitted);
    Outcome outcome{{}, watch.seconds()};
    for (const Samples& samples : to_predict) {
      auto labels = fitted->predict(samples);
      SEMISUP_TRY(labels);
      outcome.predictions.push_back(std::move(*labels));
    }
    return outcome;
  }

  template <class Optimizer>
  static Result<Outcome> fit_by(const Optimizer& optimizer, const Training& training,
                                const Dataset& data, std::span<const Samples> to_predict) {
    if (!training.semi_supervised)
      return fit_with(training, data, to_predict, training.supervised, optimizer);
    return fit_with(training, data, to_predict, training.saas, optimizer, training.projection,
                    training.loss, FinalPhase{training.final_optimizer},
                    FinalPhase{training.final_schedule});
  }

  static Result<Outcome> fit(const Training& training, const Dataset& data,
                             std::span<const Samples> to_predict) {
    const Sgld& noisy = training.optimizer;
    if (training.langevin) return fit_by(noisy, training, data, to_predict);
    return fit_by(Sgd{noisy.learning_rate, noisy.momentum, noisy.weight_decay, noisy.nesterov},
                  training, data, to_predict);
  }

  static Result<double> time_step(const Timing& timing) {
    auto bench = StepBenchmark<typename BackendPolicy::Engine>::make(
        timing.model, make_backend(timing.threads), timing.shape, timing.batch);
    SEMISUP_TRY(bench);
    SEMISUP_TRY(bench->run(1));
    // Steps are timed in groups, long enough to hide the clock and the wait for the backend.
    constexpr double shortest_group = 0.02;
    const double group_seconds = larger(shortest_group, timing.seconds / 20);
    int group = 1;
    std::vector<double> times;
    for (const Stopwatch total; times.size() < 3 || total.seconds() < timing.seconds;) {
      const Stopwatch watch;
      SEMISUP_TRY(bench->run(group));
      if (times.empty() && watch.seconds() < group_seconds) {
        group *= 2;
      } else {
        times.push_back(watch.seconds() / group);
      }
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }
};

}  // namespace cli
