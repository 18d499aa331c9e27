#pragma once

#include <semisup/core/observer.hpp>
#include <semisup/core/row_view.hpp>
#include <string>
#include <vector>

namespace semisup {

/// What happened during a run, for a report.
struct History {
  /// One training, or one phase of a classical strategy.
  struct Curve {
    std::string phase;
    int round{};
    int steps{};
    std::vector<float> losses{};
    std::vector<float> validation_errors{};
    /// The column of P that led for each unlabeled row when this training began, if asked for.
    std::vector<int> guesses{};
  };

  std::vector<Curve> curves{};
  /// For each round, the share of the pool that each class had.
  std::vector<std::vector<float>> class_shares{};
};

/// Fills a History, which must outlive the fit() call.
struct RecordHistory {
  using Kind = ObserverKind;

  History* history;
  int classes;
  bool keeps_guesses{false};

  template <class State>
  void on_epoch(const Progress& progress, State& state) const {
    auto& curves = history->curves;
    if (curves.empty() || curves.back().phase != progress.phase ||
        curves.back().steps >= progress.step) {
      curves.push_back({std::string{progress.phase}, progress.round});
      if (progress.phase != "start") record_posterior(state);
    }
    curves.back().steps = progress.step;
    curves.back().losses.push_back(progress.loss);
    if (progress.validation_error)
      curves.back().validation_errors.push_back(*progress.validation_error);
    if (!progress.class_shares.empty()) {
      history->class_shares.emplace_back(progress.class_shares.begin(),
                                         progress.class_shares.end());
    }
  }

 private:
  template <class State>
  void record_posterior(State& state) const {
    state.visit([&]<class Field>(std::string_view name, const Field& field) {
      if constexpr (std::same_as<typename Field::Value, float>) {
        if (name != "posterior") return;
        std::vector<float> values(field.size());
        field.read(values.data());
        const MatrixView<float> posterior{values.data(), static_cast<int>(values.size() / classes),
                                          classes};
        std::vector<float>& shares = history->class_shares.emplace_back(classes);
        for (int row = 0; row < posterior.rows; ++row) {
          const int guess = argmax(posterior[row]);
          shares[guess] += 1;
          if (keeps_guesses) history->curves.back().guesses.push_back(guess);
        }
        for (float& share : shares) share /= static_cast<float>(posterior.rows);
      }
    });
  }
};

}  // namespace semisup
