#pragma once

#include <semisup/observe/report.hpp>

#include "decision.hpp"
#include "printing.hpp"

namespace cli {

/// What `fit` has found out, and the ways in which it is written and printed.
struct FitResult {
  const FitCommand& command;
  const Inputs& inputs;
  Training training;
  std::string reason;
  std::optional<Comparison> comparison;
  /// Rows of the file.
  std::vector<int> pool{inputs.experiment.pool()};
  std::vector<Guess> guesses{};
  /// The fit's, then the baseline's.
  std::vector<Scorecard> scores{};
  std::vector<std::string> notes{};
  History history{};

  Status write_outputs(const AnyFit& fit) const {
    const LabeledData& data = inputs.data;
    const auto& [job, baseline, shows_history, model, labels, report, overwrite] = command;
    const Status saved =
        model ? save_model(*model, fit, {training.whole_strategy(), data.class_names, data.schema})
              : Status{};
    return first_error(saved, labels.path ? write_labels(*labels.path, fit) : Status{},
                       report ? write_report(*report) : Status{});
  }

  Status write_labels(const Path& path, const AnyFit& fit) const {
    const Experiment& experiment = inputs.experiment;
    const float least = command.labels.min_confidence;
    std::vector<RowLabel> rows;
    for (const Label& label : experiment.shown_labels())
      rows.push_back({label, 1, LabelSource::given});
    const auto unreached = picked(experiment.rows(), fit.unreached_rows);
    for (const int row : unreached) rows[row].source = LabelSource::unreached;
    for (std::size_t at = 0; const int row : pool) {
      const bool reached = rows[row].source == LabelSource::given;
      rows[row] =
          row_label(guesses[at++], least, reached ? LabelSource::inferred : LabelSource::unreached);
    }

    // --unlabeled leaves rows out of the training.
    std::vector<int> others = counting(std::ssize(rows));
    std::erase_if(
        others, [&](int row) { return rows[row].label || rows[row].source != LabelSource::given; });
    if (!others.empty()) {
      const Result<Matrix> probabilities =
          fit.predict_proba(select_rows(inputs.data.samples.view, others).view);
      SEMISUP_TRY(probabilities);
      for (std::size_t at = 0; const Guess& guess : guesses_of(*probabilities, fit.classes))
        rows[others[at++]] = row_label(guess, least);
    }
    return write_label_file(path, rows, inputs.data.class_names, inputs.data.ids);
  }

  Status write_report(const Path& path) const {
    std::vector<std::string> all = inputs.summary();
    all.insert(all.end(), inputs.data.notes.begin(), inputs.data.notes.end());
    all.insert(all.end(), notes.begin(), notes.end());
    const Report report{.title = training.name() + " on " + command.job.data.path.string(),
                        .notes = all,
                        .class_names = inputs.data.class_names,
                        .scores = scores,
                        .comparison = comparison ? &*comparison : nullptr,
                        .method = training.name(),
                        .history = &history,
                        .samples = inputs.data.samples.view,
                        .given = inputs.dataset().labels,
                        .ids = inputs.data.ids,
                        .pool = pool,
                        .guesses = guesses};
    return write_file(path, report.to_html());
  }

  void print_table() const {
    if (scores[0].test.rows() + scores[0].pool.rows() == 0) {
      std::println("{} labeled {} rows in {:.1f} seconds.", scores[0].name, pool.size(),
                   scores[0].seconds);
      if (!command.labels.path && !command.model)
        std::println("--write-labels FILE writes the labels, and --out FILE the model.");
      return;
    }
    std::println("{:>44}{:>17}{:>10}", "test error", "unlabeled error", "seconds");
    for (const Scorecard& card : scores) {
      std::print("{:<32}", card.name);
      print_percent(card.test.error(), 12);
      print_percent(card.pool.error(), 17);
      std::println("{:10.1f}", card.seconds);
    }
  }

  void print_as_json(const AnyFit& fit) const {
    const Scorecard& result = scores[0];
    const bool has_baseline = scores.size() > 1 || training.is({"supervised"});
    const Scorecard baseline = has_baseline ? scores.back() : Scorecard{};
    Json json{{"strategy", training.whole_strategy()},
              {"model", or_null(training.model.name)},
              {"reason", or_null(reason)},
              {"labeled", inputs.problem.labeled},
              {"unlabeled", inputs.problem.unlabeled},
              {"validation", inputs.problem.validation},
              {"test", result.test.rows()},
              {"test_error", or_null(result.test.error())},
              {"unlabeled_error", or_null(result.pool.error())},
              {"baseline_test_error", or_null(baseline.test.error())},
              {"baseline_unlabeled_error", or_null(baseline.pool.error())},
              {"seconds", result.seconds},
              {"baseline_seconds", has_baseline ? Json(baseline.seconds) : Json()},
              {"converged", fit.remarks.converged},
              {"notes", notes}};
    if (command.history) json["history"] = history_as_json(fit);
    print_json(json);
  }

  [[nodiscard]] Json history_as_json(const AnyFit& fit) const {
    Json curves = Json::array();
    for (const History::Curve& curve : history.curves) {
      const Confusion start = curve.guesses.empty() ? Confusion{}
                                                    : Confusion{picked(inputs.data.labels, pool),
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
};

}  // namespace cli
