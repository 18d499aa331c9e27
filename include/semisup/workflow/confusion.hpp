#pragma once

#include <map>
#include <semisup/data/dataset.hpp>

namespace semisup {

/// Counts of guesses against the truth. Figures are in percent, and unset where no row counts.
class Confusion {
 public:
  struct Totals {
    Index rows{};
    Index guessed{};
    Index right{};

    [[nodiscard]] std::optional<double> precision() const { return percent(right, guessed); }
    [[nodiscard]] std::optional<double> recall() const { return percent(right, rows); }
  };

  Confusion() = default;

  /// Rows whose truth is not known are passed over.
  Confusion(std::span<const Label> truth, std::span<const int> guesses) {
    for (std::size_t row = 0; row < truth.size(); ++row) {
      if (const Label& known = truth[row]) add(*known, guesses[row]);
    }
  }

  void add(int truth, int guess) {
    ++cells_[{truth, guess}];
    for (Totals* totals : {&all_, &classes_[truth]}) {
      ++totals->rows;
      totals->right += truth == guess ? 1 : 0;
    }
    ++classes_[guess].guessed;
  }

  [[nodiscard]] Index rows() const { return all_.rows; }
  /// The classes that occur as a truth or as a guess.
  [[nodiscard]] const std::map<int, Totals>& classes() const { return classes_; }

  [[nodiscard]] Index count(int truth, int guess) const {
    const auto cell = cells_.find({truth, guess});
    return cell == cells_.end() ? 0 : cell->second;
  }

  [[nodiscard]] std::optional<double> error() const {
    return percent(all_.rows - all_.right, all_.rows);
  }

  /// The mean of the classes' errors, so that a rare class counts as much as a common one.
  [[nodiscard]] std::optional<double> balanced_error() const {
    double sum = 0;
    int count = 0;
    for (const auto& [number, totals] : classes_) {
      sum += 100 - totals.recall().value_or(100);
      count += totals.rows > 0 ? 1 : 0;
    }
    return count > 0 ? std::optional{sum / count} : std::nullopt;
  }

 private:
  static std::optional<double> percent(Index part, Index whole) {
    return whole > 0 ? std::optional{100 * static_cast<double>(part) / static_cast<double>(whole)}
                     : std::nullopt;
  }

  std::map<std::pair<int, int>, Index> cells_;
  std::map<int, Totals> classes_;
  Totals all_;
};

}  // namespace semisup
