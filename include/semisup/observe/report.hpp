#pragma once

#include <semisup/observe/history.hpp>
#include <semisup/observe/report/chart.hpp>
#include <semisup/observe/report/thumbnail.hpp>
#include <semisup/workflow/comparison.hpp>
#include <semisup/workflow/predictions.hpp>

namespace semisup {

/// How one method did on the rows whose truth is known.
struct Scorecard {
  std::string name{};
  Confusion test{};
  Confusion pool{};
  double seconds{};
};

/// One page about a fit, with no script and no outside file. It refers to what it is given.
struct Report {
  std::string title;
  std::span<const std::string> notes{};
  /// One for each class number.
  std::span<const std::string> class_names;
  /// The result first, then what it is compared with.
  std::span<const Scorecard> scores{};
  const Comparison* comparison{};
  /// The fit's name in `comparison`.
  std::string method{};
  const History* history{};

  Samples samples{};
  /// The labels that training saw.
  std::span<const Label> given{};
  /// One for each sample, or empty.
  std::span<const std::string> ids{};
  /// The samples that had no label, and the guess for each.
  std::span<const int> pool{};
  std::span<const Guess> guesses{};

  [[nodiscard]] std::string to_html() const {
    using html::section;
    std::string body = "<ul>";
    for (const std::string& note : notes) body += "<li>" + html::text(note);
    body += "</ul>\n";
    body += section("Result", "Errors on rows whose true label was kept from training.", result());
    body +=
        section("Cross-validation",
                "Each label was held out once. Balanced error is the mean of the classes' errors; "
                "&plusmn; is one standard error.",
                cross_validation());
    body += section("Learning curves", "The loss during each part of the training.",
                    curves(&History::Curve::losses));
    body += section("Validation error", "In percent.", curves(&History::Curve::validation_errors));
    body +=
        section("Classes", "A class that has nearly vanished, or taken over, is a sign of trouble.",
                class_table());
    body += section("Class shares by round",
                    "In percent of the unlabeled rows that the strategy has labeled.", shares());
    body += confusion();
    body += section("Label these next", "The unlabeled rows whose two best guesses are closest.",
                    doubtful());
    return html::page(title, body);
  }

 private:
  using Rows = std::vector<std::vector<std::string>>;
  /// More lines or columns than this cannot be read.
  static constexpr std::size_t most_classes = 40;

  [[nodiscard]] std::string name_of(int number) const { return html::text(class_names[number]); }

  [[nodiscard]] std::string result() const {
    if (scores.empty() || scores[0].test.rows() + scores[0].pool.rows() == 0) return {};
    Rows rows{{"", "Test error", "Balanced", "Unlabeled error", "Balanced", "Seconds"}};
    for (const auto& [name, test, hidden, seconds] : scores) {
      rows.push_back({html::text(name), html::percent(test.error()),
                      html::percent(test.balanced_error()), html::percent(hidden.error()),
                      html::percent(hidden.balanced_error()), html::number(seconds)});
    }
    return html::table(rows);
  }

  [[nodiscard]] std::string cross_validation() const {
    if (comparison == nullptr) return {};
    const auto show = [](const Estimate& estimate, const char* format) {
      return html::number(estimate.value, format) + " &plusmn; " +
             html::number(estimate.uncertainty);
    };
    Rows rows{{"", "Balanced error", "Points better than the baseline"}};
    for (const Comparison::Entry& entry : comparison->ranking) {
      rows.push_back({html::text(entry.name), show(entry.balanced_error, "%.1f%%"),
                      entry.candidate ? show(entry.lead, "%+.1f") : ""});
    }
    return html::table(rows);
  }

  [[nodiscard]] std::string curves(std::vector<float> History::Curve::* figure) const {
    if (history == nullptr) return {};
    std::vector<html::Series> lines;
    const std::size_t every = 1 + history->curves.size() / 12;
    for (std::size_t at = 0; at < history->curves.size(); ++at) {
      const History::Curve& curve = history->curves[at];
      if ((curve.*figure).size() < 2 || (at % every != 0 && at + 1 < history->curves.size()))
        continue;
      const bool repeats =
          std::ranges::count(history->curves, curve.phase, &History::Curve::phase) > 1;
      lines.push_back({repeats ? html::sentence(curve.phase, " ", curve.round + 1) : curve.phase,
                       curve.*figure});
    }
    return html::line_chart(lines, "start", "end");
  }

  [[nodiscard]] std::string class_table() const {
    std::map<int, int> inferred;
    for (const Guess& guess : guesses) ++inferred[guess.label];
    Rows rows{{"Class", "Labels given", "Labels inferred", "Share of those"}};
    for (const auto& [number, count] : label_counts(given)) {
      const double share =
          100.0 * inferred[number] / static_cast<double>(larger<std::size_t>(guesses.size(), 1));
      rows.push_back({name_of(number), std::to_string(count), std::to_string(inferred[number]),
                      html::percent(share)});
    }
    return html::table(rows);
  }

  [[nodiscard]] std::string shares() const {
    if (history == nullptr || history->class_shares.size() < 2) return {};
    std::vector<html::Series> lines;
    for (const auto& [number, count] : label_counts(given)) {
      if (lines.size() == most_classes) break;
      html::Series line{class_names[number], {}};
      for (const std::vector<float>& round : history->class_shares)
        line.values.push_back(100 * round[lines.size()]);
      lines.push_back(std::move(line));
    }
    return html::line_chart(lines, "round 1",
                            html::sentence("round ", history->class_shares.size()));
  }

  [[nodiscard]] std::string confusion() const {
    const Confusion* known = nullptr;
    std::string_view source;
    const auto offer = [&](const Confusion& counts, std::string_view name) {
      if (known == nullptr && counts.rows() > 0) std::tie(known, source) = std::pair{&counts, name};
    };
    if (!scores.empty()) {
      offer(scores[0].test, "test rows");
      offer(scores[0].pool, "rows whose labels were hidden");
    }
    for (std::size_t at = 0; comparison != nullptr && at < comparison->ranking.size(); ++at) {
      const Comparison::Entry& entry = comparison->ranking[at];
      if (entry.name == method)
        offer(entry.outcome.confusion, "labels held out in cross-validation");
    }
    if (known == nullptr) return {};

    const auto& classes = known->classes();
    const bool has_cells = classes.size() <= most_classes;
    Rows rows{{"Truth"}};
    for (const auto& [truth, totals] : classes) {
      if (has_cells) rows[0].push_back(name_of(truth));
      std::vector<std::string> row{name_of(truth)};
      for (auto guess = classes.begin(); has_cells && guess != classes.end(); ++guess) {
        const Index count = known->count(truth, guess->first);
        const double share =
            static_cast<double>(count) / static_cast<double>(larger<Index>(totals.rows, 1));
        row.push_back(count == 0 ? ""
                                 : html::sentence("<b style='background:hsla(",
                                                  truth == guess->first ? 215 : 15, ",80%,55%,",
                                                  html::number(0.6 * std::sqrt(share), "%.2f"),
                                                  ")'>", count, "</b>"));
      }
      row.insert(row.end(), {html::percent(totals.recall()), html::percent(totals.precision())});
      rows.push_back(std::move(row));
    }
    rows[0].insert(rows[0].end(), {"Recall", "Precision"});
    return html::section(
        "Confusion matrix",
        html::sentence("On the ", known->rows(), " ", source, ". Columns are guesses."),
        html::table(rows));
  }

  [[nodiscard]] std::string doubtful() const {
    const auto odds = [&, this](int number, float confidence) {
      return html::sentence(name_of(number), " (", html::number(100 * confidence, "%.0f"), "%)");
    };
    Rows rows{{"Row", ids.empty() ? "" : "Id", "Best guess", "Second guess"}};
    std::string cards;
    for (const int at : least_certain(guesses, 24)) {
      const Guess& guess = guesses[at];
      const auto& row = rows.emplace_back(std::vector{
          std::to_string(pool[at]), ids.empty() ? "" : html::text(ids[pool[at]]),
          odds(guess.label, guess.confidence), odds(guess.runner_up, guess.runner_up_confidence)});
      if (!html::has_pictures(samples)) continue;
      cards += html::sentence("<figure>", html::thumbnail(samples, pool[at]), "<figcaption>",
                              ids.empty() ? "row " + row[0] : row[1], "<br>", row[2], "<br>",
                              row[3], "</figcaption></figure>\n");
    }
    if (guesses.empty()) return {};
    return cards.empty() ? html::table(rows) : "<div class=cards>" + cards + "</div>\n";
  }
};

}  // namespace semisup
