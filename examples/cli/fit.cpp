#include "checkpoint_plan.hpp"
#include "fit_result.hpp"
#include "printing.hpp"
#include "time_budget.hpp"
#include "watcher.hpp"

namespace cli {
namespace {

class FitRun {
 public:
  FitRun(const FitCommand& command, Inputs& inputs, Decision decision, Backend backend)
      : command_{command},
        inputs_{inputs},
        backend_{backend},
        result_{command, inputs, std::move(decision.training), std::move(decision.reason),
                std::move(decision.comparison)} {}

  Status run() {
    if (!result_.reason.empty()) note("Chose " + training_.name() + ": " + result_.reason + ".");
    if (training_.processes.place.ranks > 1 && !training_.distributes()) {
      if (result_.reason.empty())
        return invalid_option(training_.strategy, " cannot be distributed; run it as one process");
      note(training_.strategy + " cannot be distributed, so one process runs it.");
      if (!is_first()) return {};
      training_.processes = {};
    }
    if (training_.network.fast) SEMISUP_TRY(fit_to_budget(training_, inputs_.dataset(), backend_));
    Result<bool> owns_checkpoint = false;
    if (training_.trains_one_network()) {
      owns_checkpoint =
          plan_checkpoints(command_, training_, [this](const char* text) { note(text); });
      SEMISUP_TRY(first_error(owns_checkpoint, keep_share()));
    }
    if (command_.report || command_.history)
      training_.history =
          RecordHistory{&result_.history, inputs_.problem.classes, command_.history};

    const Stopwatch watch;
    const Result<AnyFit> fit = train(training_, inputs_.dataset(), backend_);
    SEMISUP_TRY(fit);
    const double seconds = watch.seconds();
    result_.guesses = guesses_of(fit->posterior, fit->classes);
    for (const std::string& remark : fit->remarks.notes) note("Note: " + remark + ".");
    if (!training_.is({"supervised"}) && (result_.pool.empty() || !fit->remarks.used_unlabeled)) {
      if (result_.pool.empty())
        note(
            "No row is unlabeled, so the result is a supervised one. --labels N hides all but N "
            "labels.");
      training_.strategy = "supervised";
    }

    // No failure from here on may cost what is already in hand.
    const Status scored = score(*fit, training_.name(), seconds);
    const Status compared = scored ? add_baseline() : Status{};
    if (!is_first()) return first_error(scored, compared);
    const Status written = result_.write_outputs(*fit);
    if (scored) command_.job.json ? result_.print_as_json(*fit) : result_.print_table();
    std::error_code ignored;
    if (written && *owns_checkpoint) remove(training_.checkpoints.path, ignored);
    return first_error(written, scored, compared);
  }

 private:
  void note(const std::string& sentence) { tell(result_.notes.emplace_back(sentence)); }

  [[nodiscard]] bool is_first() const { return training_.processes.is_first(); }

  /// The first process keeps all rows if an output shows some that it did not train on.
  Status keep_share() {
    const Result<Share> share = backend_.share(training_, inputs_.dataset());
    SEMISUP_TRY(share);
    const bool leaves_rows_out = std::ssize(inputs_.experiment.rows()) < inputs_.data.rows();
    const bool shows_others = command_.report || (command_.labels.path && leaves_rows_out);
    if (share->ranks > 1 && !(is_first() && shows_others)) inputs_.keep_only(*share);
    return {};
  }

  Status score(const AnyFit& fit, std::string name, double seconds) {
    const std::vector<Label>& truth = inputs_.data.labels;
    const std::vector<int> inferred = fit.most_likely(fit.posterior);
    Scorecard card{std::move(name), {}, {picked(truth, result_.pool), inferred}, seconds};
    if (const auto& test = inputs_.test) {
      const Result<Matrix> probabilities = fit.predict_proba(test->samples.view);
      SEMISUP_TRY(probabilities);
      card.test = {test->labels, fit.most_likely(*probabilities)};
    } else {
      std::vector<int> by_row(truth.size());
      for (std::size_t at = 0; const int row : result_.pool) by_row[row] = inferred[at++];
      card.test = {picked(truth, inputs_.test_rows), picked(by_row, inputs_.test_rows)};
    }
    result_.scores.push_back(std::move(card));
    return {};
  }

  /// Where no truth is known, a report gets its evidence from cross-validation, if that is quick.
  Status add_baseline() {
    if (!command_.baseline || training_.is({"supervised"})) return {};
    const Training baseline = baseline_of(training_);
    if (result_.scores[0].test.rows() + result_.scores[0].pool.rows() > 0) {
      const Stopwatch watch;
      const Result<AnyFit> fit = train(baseline, inputs_.dataset(), backend_);
      SEMISUP_TRY(fit);
      return score(*fit, "baseline (" + baseline.model.name + ")", watch.seconds());
    }
    if (!command_.report || result_.comparison || training_.has_network()) return {};
    Training unwatched = training_;
    unwatched.history.reset();
    Result<Comparison> comparison =
        Contest{&command_.job, &inputs_, backend_, {unwatched}, baseline}.run(rows_to_try_on);
    if (!comparison)
      note(std::string{"No comparison with the baseline: "} + comparison.error().message() + ".");
    if (comparison) result_.comparison = std::move(*comparison);
    return {};
  }

  const FitCommand& command_;
  Inputs& inputs_;
  Backend backend_;
  FitResult result_;
  Training& training_{result_.training};
};

}  // namespace

Status run(const FitCommand& command) {
  const Job& job = command.job;
  const Result<Backend> backend = job.backend.find();
  SEMISUP_TRY(backend);
  if (job.training.processes.is_first()) {
    SEMISUP_TRY(check_outputs({command.model, command.labels.path, command.report},
                              command.overwrite, input_files(job.data)));
  }
  Result<Inputs> inputs = Inputs::load(job.data, job.training.seed);
  SEMISUP_TRY(inputs);
  inputs->announce(job.training.quiet);
  Result<Decision> decision = decide(job, *inputs);
  SEMISUP_TRY(decision);
  return FitRun{command, *inputs, std::move(*decision), *backend}.run();
}

}  // namespace cli
