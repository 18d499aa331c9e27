#pragma once

#include <functional>
#include <semisup/core/ranks.hpp>
#include <semisup/workflow/confusion.hpp>
#include <semisup/workflow/folds.hpp>

namespace semisup {

/// A way to label a data set's unlabeled rows, in rising order.
using Labeler = std::function<Result<std::vector<int>>(const Dataset&)>;

template <class AnyTrainer>
Labeler labeler_of(AnyTrainer trainer, std::uint64_t seed = 0) {
  return [=](const Dataset& data) -> Result<std::vector<int>> {
    const auto fit = trainer.fit(data, {.seed = seed});
    SEMISUP_TRY(fit);
    return std::vector<int>{fit->labels().begin(), fit->labels().end()};
  };
}

/// A figure in percent, with its standard error.
struct Estimate {
  double value{};
  double uncertainty{};
};

/// Scores labelers on the labeled rows alone. A fold's rows train as unlabeled ones, and only they
/// are scored. It refers to the data.
class CrossValidation {
 public:
  /// With fewer held-out labels than this, a class's precision and recall mean little.
  static constexpr int enough_labels = 5;

  struct Options {
    int folds{5};
    /// One for each row, or empty. Rows with the same one are held out together.
    std::span<const std::string> groups{};
    std::uint64_t seed{0};
    /// compare() deals its runs out among these. All must make the same call.
    Ranks ranks{};
  };

  /// What one labeler guessed for the held-out rows.
  struct Outcome {
    Confusion confusion;
    /// For each row of the data.
    std::vector<bool> wrong;
  };

  static Result<CrossValidation> make(const Dataset& data, const Options& options) {
    SEMISUP_TRY(describe(data));
    if (options.folds < 2) return invalid_option("folds must be 2 or more");
    if (!options.groups.empty() && options.groups.size() != data.labels.size()) {
      return invalid_data("there are ", options.groups.size(), " groups for ", data.labels.size(),
                          " rows");
    }
    CrossValidation result;
    result.data_ = data;
    result.folds_ = make_folds(data.labels, options.groups, options.folds, options.seed);
    for_each_class(data.labels, [&](int number) { result.held_out_[number] = 0; });
    for (const Fold& fold : result.folds_) {
      for_each_row(fold, [&](int row) { ++result.held_out_[result.truth(row)]; });
    }
    for (const auto& [number, count] : result.held_out_)
      result.scored_classes_ += count > 0 ? 1 : 0;
    if (result.scored_classes_ < 2) {
      return invalid_data("cross-validation needs two classes with two or more labels each",
                          options.groups.empty() ? "" : ", in different groups");
    }
    return result;
  }

  [[nodiscard]] int folds() const { return static_cast<int>(folds_.size()); }

  [[nodiscard]] std::vector<int> classes_with_too_few_labels() const {
    std::vector<int> few;
    for (const auto& [number, count] : held_out_) {
      if (count < enough_labels) few.push_back(number);
    }
    return few;
  }

  [[nodiscard]] Result<Outcome> run(const Labeler& labeler) const {
    std::vector<std::vector<int>> guesses;
    for (int fold = 0; fold < folds(); ++fold) {
      const Result<std::vector<int>> own = guess(labeler, fold);
      SEMISUP_TRY(own);
      guesses.push_back(*own);
    }
    return score(guesses);
  }

  /// The labeler's guesses for one fold's rows.
  [[nodiscard]] Result<std::vector<int>> guess(const Labeler& labeler, int fold) const {
    std::vector<Label> labels{data_.labels.begin(), data_.labels.end()};
    for_each_row(folds_[fold], [&](int row) { labels[row] = unlabeled; });
    Dataset part = data_;
    part.labels = labels;
    const Result<std::vector<int>> guesses = labeler(part);
    SEMISUP_TRY(guesses);
    if (std::ssize(*guesses) != std::ranges::count(labels, Label{})) {
      return invalid_data("a labeler must give one label for each unlabeled row");
    }
    for (std::size_t next = 0; Label& label : labels) {
      if (!label) label = (*guesses)[next++];
    }
    std::vector<int> held_out;
    for_each_row(folds_[fold], [&](int row) { held_out.push_back(labels[row].value_or(0)); });
    return held_out;
  }

  /// `guesses` has what guess() gave for each fold.
  [[nodiscard]] Outcome score(std::span<const std::vector<int>> guesses) const {
    Outcome outcome{{}, std::vector<bool>(data_.labels.size())};
    for (std::size_t fold = 0; fold < folds_.size(); ++fold) {
      auto guess = guesses[fold].begin();
      for_each_row(folds_[fold], [&, this](int row) {
        outcome.confusion.add(truth(row), *guess);
        outcome.wrong[row] = *guess++ != truth(row);
      });
    }
    return outcome;
  }

  [[nodiscard]] Estimate balanced_error(const Outcome& outcome) const {
    const auto& classes = outcome.confusion.classes();
    const auto error_of = [&](int number) {
      return 1 - classes.at(number).recall().value_or(0) / 100;
    };
    Estimate estimate =
        mean_of([&, this](int row) { return (outcome.wrong[row] ? 1 : 0) - error_of(truth(row)); });
    // No error among a few rows is no proof of none, so count half an error more in all.
    double variance = 0;
    const double added = 0.5 / scored_classes_;
    for (const auto& [number, count] : held_out_) {
      if (count == 0) continue;
      const double error = (error_of(number) * count + added) / (count + 2 * added);
      variance += error * (1 - error) / larger(count - 1, 1);
    }
    return {outcome.confusion.balanced_error().value_or(0),
            larger(estimate.uncertainty, 100 * std::sqrt(variance) / scored_classes_)};
  }

  /// How much lower `first`'s balanced error is than `second`'s. Both saw the same rows, so this is
  /// surer than their own uncertainties suggest.
  [[nodiscard]] Estimate lead(const Outcome& first, const Outcome& second) const {
    return mean_of(
        [&](int row) { return (second.wrong[row] ? 1.0 : 0.0) - (first.wrong[row] ? 1 : 0); });
  }

 private:
  template <class Body>
  static void for_each_row(const Fold& fold, const Body& body) {
    for (const RowGroup& group : fold) {
      for (const int row : group) body(row);
    }
  }

  [[nodiscard]] int truth(int row) const { return data_.labels[row].value_or(0); }

  /// The mean over classes of the mean of `term(row)`. Groups count as the independent draws.
  template <class Term>
  [[nodiscard]] Estimate mean_of(const Term& term) const {
    double sum = 0;
    double squares = 0;
    for (const Fold& fold : folds_) {
      for (const RowGroup& group : fold) {
        double part = 0;
        for (const int row : group)
          part += 100 * term(row) / held_out_.at(truth(row)) / scored_classes_;
        sum += part;
        squares += part * part;
      }
    }
    return {sum, std::sqrt(squares)};
  }

  Dataset data_;
  std::vector<Fold> folds_;
  /// Class number -> its rows in the folds.
  std::map<int, int> held_out_;
  int scored_classes_{};
};

}  // namespace semisup
