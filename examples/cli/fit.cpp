#include <semisup/observe/report.hpp>

#include "decision.hpp"
#include "outputs.hpp"
#include "printing.hpp"
#include "time_budget.hpp"
#include "watcher.hpp"

namespace cli {
namespace {

std::vector<std::optional<Path>> input_files(const DataChoice& data) {
  return {data.path,         data.test,      data.graph,
          data.labeled_rows, data.test_rows, data.reading.table.label_file};
}

class FitRun {
 public:
  FitRun(const FitCommand& command, Inputs& inputs, Decision decision, Backend backend)
      : command_{command},
        inputs_{inputs},
        training_{std::move(decision.training)},
        reason_{std::move(decision.reason)},
        comparison_{std::move(decision.comparison)},
        backend_{backend},
        pool_{inputs.experiment.pool()} {}

  Status run() {
    if (!reason_.empty()) note("Chose " + training_.name() + ": " + reason_ + ".");
    if (training_.processes.place.ranks > 1 && !training_.distributes()) {
      if (reason_.empty())
        return invalid_option(training_.strategy, " cannot be distributed; run it as one process");
      note(training_.strategy + " cannot be distributed, so one process runs it.");
      if (!is_first()) return {};
      training_.processes = {};
    }
    if (training_.network.fast) SEMISUP_TRY(fit_to_budget(training_, inputs_.dataset(), backend_));
    if (training_.trains_one_network()) SEMISUP_TRY(first_error(plan_checkpoints(), keep_share()));
    if (command_.report || command_.history)
      training_.history = RecordHistory{&history_, inputs_.problem.classes, command_.history};

    const Stopwatch watch;
    const Result<AnyFit> fit = train(training_, inputs_.dataset(), backend_);
    SEMISUP_TRY(fit);
    const double seconds = watch.seconds();
    guesses_ = guesses_of(fit->posterior, fit->classes);
    for (const std::string& remark : fit->remarks.notes) note("Note: " + remark + ".");
    if (!training_.is({"supervised"}) && (pool_.empty() || !fit->remarks.used_unlabeled)) {
      if (pool_.empty())
        note(
            "No row is unlabeled, so the result is a supervised one. --labels N hides all but N "
            "labels.");
      training_.strategy = "supervised";
    }

    // No failure from here on may cost what is already in hand.
    const Status scored = score(*fit, training_.name(), seconds);
    const Status compared = scored ? add_baseline() : Status{};
    if (!is_first()) return first_error(scored, compared);
    const Status written = write_outputs(*fit);
    if (scored) command_.job.json ? print_as_json(*fit) : print_table();
    std::error_code ignored;
    if (written && owns_checkpoint_) remove(training_.checkpoints.path, ignored);
    return first_error(written, scored, compared);
  }

 private:
  void note(const std::string& sentence) { tell(notes_.emplace_back(sentence)); }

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

  /// A run with an output saves beside it. One without saves only when it is interrupted.
  Status plan_checkpoints() {
    Checkpoints& checkpoints = training_.checkpoints;
    checkpoints.options = training_.name() + "\n" + checkpoints.options;
    for (const auto& [flag, value] : {std::pair{"--width", training_.model.width},
                                      {"--steps", training_.network.budget.steps}}) {
      if (value) checkpoints.options += std::format("{} {}\n", flag, *value);
    }
    checkpoints.stop = watch_for_interrupt();
    if (!is_first()) return {};
    std::error_code ignored;
    for (const auto& output : {command_.model, command_.labels.path, command_.report}) {
      if (checkpoints.path.empty() && output && !is_other(*output, ignored))
        checkpoints.path = output->string() + ".checkpoint";
    }
    if (checkpoints.path.empty()) {
      checkpoints.path = "semisup.checkpoint";
      checkpoints.every_seconds = std::numeric_limits<double>::infinity();
      // Such a run was not asked to write, so it neither fails for this nor takes another's file.
      if (!checkpoints.resume && !check_output(checkpoints.path, false)) checkpoints.path.clear();
      owns_checkpoint_ = checkpoints.resume;
      return {};
    }
    if (exists(checkpoints.path, ignored) && !checkpoints.resume && !command_.overwrite) {
      return invalid_option(
          "an unfinished run left a checkpoint; give --resume to go on, or --overwrite to start "
          "again: ",
          checkpoints.path.string());
    }
    if (checkpoints.resume && !exists(checkpoints.path, ignored))
      note("There is no checkpoint yet, so the run starts from the beginning.");
    owns_checkpoint_ = true;
    return check_outputs({command_.model, command_.labels.path, command_.report, checkpoints.path},
                         true, input_files(command_.job.data));
  }

  Status score(const AnyFit& fit, std::string name, double seconds) {
    const std::vector<Label>& truth = inputs_.data.labels;
    const std::vector<int> inferred = picked(fit.classes, best_columns(fit.posterior));
    Scorecard card{std::move(name), {}, {picked(truth, pool_), inferred}, seconds};
    if (const auto& test = inputs_.test) {
      const Result<Matrix> probabilities = fit.predict_proba(test->samples.view);
      SEMISUP_TRY(probabilities);
      card.test = {test->labels, picked(fit.classes, best_columns(*probabilities))};
    } else {
      std::vector<int> by_row(truth.size());
      for (std::size_t at = 0; const int row : pool_) by_row[row] = inferred[at++];
      card.test = {picked(truth, inputs_.test_rows), picked(by_row, inputs_.test_rows)};
    }
    scores_.push_back(std::move(card));
    return {};
  }

  /// Where no truth is known, a report gets its evidence from cross-validation, if that is quick.
  Status add_baseline() {
    if (!command_.baseline || training_.is({"supervised"})) return {};
    const Training baseline = baseline_of(training_);
    if (scores_[0].test.rows() + scores_[0].pool.rows() > 0) {
      const Stopwatch watch;
      const Result<AnyFit> fit = train(baseline, inputs_.dataset(), backend_);
      SEMISUP_TRY(fit);
      return score(*fit, "baseline (" + baseline.model.name + ")", watch.seconds());
    }
    if (!command_.report || comparison_ || training_.has_network()) return {};
    Training unwatched = training_;
    unwatched.history.reset();
    Result<Comparison> comparison =
        Contest{&command_.job, &inputs_, backend_, {unwatched}, baseline}.run(rows_to_try_on);
    if (!comparison)
      note(std::string{"No comparison with the baseline: "} + comparison.error().message() + ".");
    if (comparison) comparison_ = std::move(*comparison);
    return {};
  }

  Status write_outputs(const AnyFit& fit) const {
    const LabeledData& data = inputs_.data;
    const auto& [job, baseline, history, model, labels, report, overwrite] = command_;
    const Status saved =
        model ? save_model(*model, fit, {training_.whole_strategy(), data.class_names, data.schema})
              : Status{};
    return first_error(saved, labels.path ? write_labels(*labels.path, fit) : Status{},
                       report ? write_report(*report) : Status{});
  }

  Status write_labels(const Path& path, const AnyFit& fit) const {
    const Experiment& experiment = inputs_.experiment;
    const float least = command_.labels.min_confidence;
    std::vector<RowLabel> rows;
    for (const Label& label : experiment.shown_labels())
      rows.push_back({label, 1, LabelSource::given});
    const auto unreached = picked(experiment.rows(), fit.unreached_rows);
    for (const int row : unreached) rows[row].source = LabelSource::unreached;
    for (std::size_t at = 0; const int row : pool_) {
      const bool reached = rows[row].source == LabelSource::given;
      rows[row] = row_label(guesses_[at++], least,
                            reached ? LabelSource::inferred : LabelSource::unreached);
    }

    // --unlabeled leaves rows out of the training.
    std::vector<int> others = counting(std::ssize(rows));
    std::erase_if(
        others, [&](int row) { return rows[row].label || rows[row].source != LabelSource::given; });
    if (!others.empty()) {
      const Result<Matrix> probabilities =
          fit.predict_proba(select_rows(inputs_.data.samples.view, others).view);
      SEMISUP_TRY(probabilities);
      for (std::size_t at = 0; const Guess& guess : guesses_of(*probabilities, fit.classes))
        rows[others[at++]] = row_label(guess, least);
    }
    return write_label_file(path, rows, inputs_.data.class_names, inputs_.data.ids);
  }

  Status write_report(const Path& path) const {
    std::vector<std::string> notes = inputs_.summary();
    notes.insert(notes.end(), inputs_.data.notes.begin(), inputs_.data.notes.end());
    notes.insert(notes.end(), notes_.begin(), notes_.end());
    const Report report{.title = training_.name() + " on " + command_.job.data.path.string(),
                        .notes = notes,
                        .class_names = inputs_.data.class_names,
                        .scores = scores_,
                        .comparison = comparison_ ? &*comparison_ : nullptr,
                        .method = training_.name(),
                        .history = &history_,
                        .samples = inputs_.data.samples.view,
                        .given = inputs_.dataset().labels,
                        .ids = inputs_.data.ids,
                        .pool = pool_,
                        .guesses = guesses_};
    return write_file(path, report.to_html());
  }

  void print_table() const {
    if (scores_[0].test.rows() + scores_[0].pool.rows() == 0) {
      std::println("{} labeled {} rows in {:.1f} seconds.", scores_[0].name, pool_.size(),
                   scores_[0].seconds);
      if (!command_.labels.path && !command_.model)
        std::println("--write-labels FILE writes the labels, and --out FILE the model.");
      return;
    }
    std::println("{:>44}{:>17}{:>10}", "test error", "unlabeled error", "seconds");
    for (const Scorecard& card : scores_) {
      std::print("{:<32}", card.name);
      print_percent(card.test.error(), 12);
      print_percent(card.pool.error(), 17);
      std::println("{:10.1f}", card.seconds);
    }
  }

  void print_as_json(const AnyFit& fit) const {
    const Scorecard& result = scores_[0];
    const bool has_baseline = scores_.size() > 1 || training_.is({"supervised"});
    const Scorecard baseline = has_baseline ? scores_.back() : Scorecard{};
    Json json{{"strategy", training_.whole_strategy()},
              {"model", training_.model.name.empty() ? Json() : Json(training_.model.name)},
              {"reason", reason_.empty() ? Json() : Json(reason_)},
              {"labeled", inputs_.problem.labeled},
              {"unlabeled", inputs_.problem.unlabeled},
              {"validation", inputs_.problem.validation},
              {"test", result.test.rows()},
              {"test_error", or_null(result.test.error())},
              {"unlabeled_error", or_null(result.pool.error())},
              {"baseline_test_error", or_null(baseline.test.error())},
              {"baseline_unlabeled_error", or_null(baseline.pool.error())},
              {"seconds", result.seconds},
              {"baseline_seconds", has_baseline ? Json(baseline.seconds) : Json()},
              {"converged", fit.remarks.converged},
              {"notes", notes_}};
    if (command_.history) json["history"] = history_as_json(fit);
    print_json(json);
  }

  [[nodiscard]] Json history_as_json(const AnyFit& fit) const {
    Json curves = Json::array();
    for (const History::Curve& curve : history_.curves) {
      const Confusion start = curve.guesses.empty() ? Confusion{}
                                                    : Confusion{picked(inputs_.data.labels, pool_),
                                                                picked(fit.classes, curve.guesses)};
      curves.push_back({{"phase", curve.phase},
                        {"round", curve.round},
                        {"steps", curve.steps},
                        {"losses", curve.losses},
                        {"validation_errors", curve.validation_errors},
                        {"posterior_error", or_null(start.error())}});
    }
    return curves;
  }

  const FitCommand& command_;
  Inputs& inputs_;
  Training training_;
  std::string reason_;
  std::optional<Comparison> comparison_;
  Backend backend_;
  /// Rows of the file.
  std::vector<int> pool_;
  std::vector<Guess> guesses_;
  std::vector<Scorecard> scores_;
  std::vector<std::string> notes_;
  History history_;
  bool owns_checkpoint_{false};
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
