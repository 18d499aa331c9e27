#pragma once

#include <semisup/classical/classifier.hpp>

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
