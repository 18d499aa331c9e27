#include "commands.hpp"

#include <sys/resource.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "experiment.hpp"

namespace cli {
namespace {

using Json = nlohmann::ordered_json;

Result<Backend> find_backend(const BackendChoice& choice) {
  const bool bf16 = choice.precision == "bf16";
  if (choice.name == "eigen") {
    if (bf16) return invalid_option("--precision bf16 needs --backend cudnn");
    return eigen_backend();
  }
#ifdef SEMISUP_CLI_CUDNN
  return cudnn_backend(bf16);
#else
  return invalid_option("this semisup was built without the cuDNN backend; see docs/gpu.md");
#endif
}

/// Errors are in percent, and unset where there are no rows to score.
struct Scores {
  std::optional<double> test{};
  std::optional<double> pool{};
  std::optional<double> seconds{};
};

Result<Scores> train_and_score(const Backend& backend, const Training& training,
                               const Experiment& experiment) {
  const std::array samples{experiment.test().samples, experiment.pool().samples};
  const auto outcome = backend.fit(training, experiment.dataset(training.semi_supervised), samples);
  SEMISUP_TRY(outcome);
  const auto score = [&](std::size_t set, std::span<const int> truth) {
    const Result<double> error = error_percent(outcome->predictions[set], truth);
    return error ? std::optional{*error} : std::nullopt;
  };
  return Scores{score(0, experiment.test().truth), score(1, experiment.pool().truth),
                outcome->seconds};
}

/// The same model and inputs, with the supervised defaults. The strategy's own optimizer is tuned
/// for another job.
Training baseline_of(const Training& training) {
  return {.semi_supervised = false,
          .model = training.model,
          .augmentation = training.augmentation,
          .whitening = training.whitening,
          .seed = training.seed,
          .threads = training.threads,
          .quiet = training.quiet};
}

void print_row(const char* name, const Scores& scores) {
  std::printf("%-12s", name);
  for (const std::optional<double>& error : {scores.test, scores.pool}) {
    error ? std::printf("%16.2f%%", *error) : std::printf("%17s", "-");
  }
  std::printf("%10.1f\n", scores.seconds.value_or(0));
}

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

}  // namespace

Status run(const FitCommand& command) {
  const Training& training = command.training;
  const Result<Backend> backend = find_backend(command.backend);
  SEMISUP_TRY(backend);
  const Result<Experiment> experiment = Experiment::load(command.data, training.seed);
  SEMISUP_TRY(experiment);
  const Result<Problem> problem = describe(experiment->dataset(true));
  SEMISUP_TRY(problem);
  const Index test_rows = experiment->test().samples.rows;
  if (!training.quiet) {
    std::fprintf(
        stderr,
        "%dx%dx%d images of %d classes: %d labeled, %d unlabeled, %d validation, %td test\n",
        problem->shape.height, problem->shape.width, problem->shape.channels, problem->classes,
        problem->labeled, problem->unlabeled, problem->validation, test_rows);
  }
  const bool uses_pool = training.semi_supervised && problem->unlabeled > 0;
  if (training.semi_supervised && !uses_pool) {
    std::fputs(
        "No row is unlabeled, so the result is a supervised one. --labels N hides all but N "
        "labels.\n",
        stderr);
  }

  const Result<Scores> scores = train_and_score(*backend, training, *experiment);
  SEMISUP_TRY(scores);
  Result<Scores> baseline = uses_pool ? Scores{} : *scores;
  if (uses_pool && command.baseline)
    baseline = train_and_score(*backend, baseline_of(training), *experiment);
  // A failed baseline must not cost the result that is already in hand.
  const Scores shown = baseline ? *baseline : Scores{};

  const char* strategy = uses_pool ? "saas" : "supervised";
  if (command.json) {
    const Json report{{"strategy", strategy},
                      {"labeled", problem->labeled},
                      {"unlabeled", problem->unlabeled},
                      {"validation", problem->validation},
                      {"test", test_rows},
                      {"test_error", or_null(scores->test)},
                      {"unlabeled_error", or_null(scores->pool)},
                      {"baseline_test_error", or_null(shown.test)},
                      {"baseline_unlabeled_error", or_null(shown.pool)},
                      {"seconds", or_null(scores->seconds)},
                      {"baseline_seconds", or_null(shown.seconds)}};
    std::puts(report.dump().c_str());
  } else {
    std::printf("%29s%17s%10s\n", "test error", "unlabeled error", "seconds");
    print_row(strategy, *scores);
    if (uses_pool && shown.seconds) print_row("baseline", shown);
  }
  return first_error(baseline);
}

Status run(const BenchCommand& command) {
  const Result<Backend> backend = find_backend(command.backend);
  SEMISUP_TRY(backend);
  const Result<double> seconds = backend->time_step(command.timing);
  SEMISUP_TRY(seconds);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double rate = command.timing.batch / *seconds;
  if (command.json) {
    const Json report{{"samples_per_second", rate},
                      {"step_seconds", *seconds},
                      {"peak_bytes", usage.ru_maxrss * 1024}};
    std::puts(report.dump().c_str());
  } else {
    std::printf("%.1f samples per second, %.3f ms per step, %ld MiB at peak\n", rate,
                *seconds * 1000, usage.ru_maxrss / 1024);
  }
  return {};
}

}  // namespace cli
