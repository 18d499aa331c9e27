#pragma once

#include <semisup/training/step_benchmark.hpp>

#include "backend.hpp"
#include "watcher.hpp"

namespace cli {

/// The table of trainers for one backend policy.
template <class BackendPolicy>
class RunOn {
 public:
  static Backend table() { return {&fit, &share, &fit_classifier, &load, &time_step}; }

 private:
  static BackendPolicy make_backend([[maybe_unused]] int threads) {
    BackendPolicy backend{};
    if constexpr (requires { backend.threads; }) backend.threads = threads;
    return backend;
  }

  /// Calls `body` with the policies that all strategies take.
  template <class Body>
  static auto with_policies(const Training& training, const Watcher& watcher,
                            const Checkpoints& checkpoints, const Body& body) {
    const NetworkOptions& options = training.network;
    return body(options.optimizer, training.model, options.schedule, options.augmentation,
                options.whitening, make_backend(training.threads), training.processes, watcher,
                checkpoints);
  }

  template <class Body>
  static auto with_trainer(const Training& training, const Body& body) {
    const NetworkOptions& options = training.network;
    AnyMethod method = options.methods;
    method.name = training.method_name();
    const auto choose = [&](const auto&... shared) {
      const auto run = [&](const auto&... own) { return body(Trainer{own..., shared...}); };
      if (training.is({"supervised"})) return run(options.supervised);
      if (training.is({"gan"})) return run(options.gan, options.budget);
      if (training.has_budget()) return run(method, options.budget);
      return run(options.saas, Consistency{method}, options.projection, options.loss,
                 FinalPhase{options.final_optimizer}, FinalPhase{options.final_schedule});
    };
    return with_policies(training, {training.quiet, training.history, training.timer},
                         training.checkpoints, choose);
  }

  static Result<AnyFit> fit(const Training& training, const Dataset& data) {
    return with_trainer(training, [&](const auto& trainer) {
      return AnyFit::of(trainer.fit(data, {.seed = training.seed}));
    });
  }

  static Result<Share> share(const Training& training, const Dataset& data) {
    return with_trainer(training, [&](const auto& trainer) {
      return trainer.share(data.samples.shape, data.labels);
    });
  }

  static Result<AnyFitted> fit_classifier(const Training& training, const Examples& examples) {
    return with_policies(training, {}, {}, [&](const auto&... shared) {
      return AnyFitted::of(NetworkClassifier{training.network.supervised, shared...}.fit(examples));
    });
  }

  static Result<LoadedModel> load(const std::filesystem::path& path, int threads) {
    return load_model(path, make_backend(threads));
  }

  static Result<double> time_step(const Timing& timing) {
    return with_ranks(timing.processes, [&](Ranks ranks) -> Result<double> {
      auto bench = StepBenchmark<typename BackendPolicy::Engine>::make(
          timing.model, make_backend(timing.threads), timing.shape, timing.batch, ranks,
          timing.classes);
      SEMISUP_TRY(bench);
      return bench->median_step_seconds(timing.seconds);
    });
  }
};

}  // namespace cli
