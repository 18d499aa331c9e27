#pragma once

#include <semisup/model/classifier.hpp>
#include <semisup/numeric/row_runs.hpp>

namespace semisup {

/// What a classical strategy is given. Classes are positions, from 0 to classes - 1.
struct Task {
  /// All rows, scaled.
  Features features;
  /// The view of each feature.
  std::vector<int> views;
  int classes;
  Lesson labeled;
  std::vector<int> unlabeled;
  Context& context;

  [[nodiscard]] double labeled_share() const {
    return static_cast<double>(labeled.rows.size()) / static_cast<double>(features.rows());
  }

  template <class Model>
  Result<LearnedBy<Model>> learn(const Model& model, const Lesson& lesson,
                                 const LearnedBy<Model>* earlier = nullptr) const {
    return semisup::learn(model, features, lesson, classes, context, earlier);
  }

  /// A model's probabilities for some rows of `all`. Each rank works out a run of them.
  template <class Model>
  Result<Matrix> predict(const Model& model, const Features& all, std::span<const int> rows) const {
    const Ranks ranks = context.ranks.for_rows(std::ssize(rows));
    const Range own = own_run(ranks, std::ssize(rows));
    Result<Matrix> part = predict_in_parts(
        own.size(), all.is_sparse() ? 0 : all.columns(), [&](Range some) -> Result<Matrix> {
          return model.predict_proba(all.select(rows.subspan(own.begin + some.begin, some.size())));
        });
    if (!part || !ranks) return part;
    Matrix whole(std::ssize(rows), part->cols());
    whole.middleRows(own.begin, own.size()) = *part;
    join_runs(ranks, whole.data(), whole.rows(), whole.cols());
    SEMISUP_TRY(ranks.status());
    return whole;
  }
};

/// What it gives back. `Model` has predict_proba(features).
template <class Model>
struct Solution {
  Model model;
  /// A row for each unlabeled row. Unset: the model's predictions.
  std::optional<Matrix> posterior{};
  /// The unlabeled rows that no label can reach, rising.
  std::vector<int> unreached{};
};

}  // namespace semisup
