#pragma once

#include <semisup/model/context.hpp>
#include <semisup/numeric/features.hpp>
#include <semisup/numeric/probabilities.hpp>

namespace semisup {

/// What a classifier is fitted to. There are two or more classes, and each has a row.
struct Examples {
  Features rows;
  /// For each row: from 0 to class_count - 1.
  std::span<const int> classes;
  /// For each row: above 0.
  std::span<const float> weights;
  int class_count;
  Context& context;
};

/// `fit(examples)` gives a Result that holds a fitted model, whose `predict_proba(features)` gives
/// a Matrix, or a Result with one. A classifier may also have `fit(examples, earlier)`, to start
/// from an earlier fit, and `static constexpr bool wants_raw_values`, to turn scaling off.
template <class P>
concept Classifier = OfKind<P, ModelKind> && requires(const P model, const Examples examples) {
  { model.fit(examples)->predict_proba(examples.rows) } -> std::convertible_to<Result<Matrix>>;
};

template <class P>
inline constexpr bool wants_raw_values = requires { requires P::wants_raw_values; };

/// Joins `predict(range)` over parts of [0, rows). The rows of one part, which `predict` copies,
/// fit a large cache.
template <class Predict>
Result<Matrix> predict_in_parts(Index rows, Index values_per_row, const Predict& predict) {
  const auto most = larger<Index>((Index{2} << 20U) / larger<Index>(values_per_row, 1), 528);
  if (rows <= most) return predict(Range{0, rows});
  const Index even = ceil_div(rows, ceil_div(rows, most));
  Matrix all;
  for (Index first = 0; first < rows; first += even) {
    const Result<Matrix> part = predict(Range{first, smaller(first + even, rows)});
    SEMISUP_TRY(part);
    if (first == 0) all.resize(rows, part->cols());
    std::copy_n(part->data(), part->size(), row_of(all, first));
  }
  return all;
}

/// Some rows of a feature matrix, each with a class and a weight.
struct Lesson {
  std::vector<int> rows{};
  std::vector<int> classes{};
  std::vector<float> weights{};

  void add(int row, int class_position, float weight = 1) {
    rows.push_back(row);
    classes.push_back(class_position);
    weights.push_back(weight);
  }
};

/// A classifier fitted to a lesson from which classes may be absent, even all but one.
template <class Fitted>
struct Learned {
  int class_count{};
  /// The classes that the lesson held, rising.
  std::vector<int> present{};
  /// Unset if it held only one.
  std::optional<Fitted> fitted{};

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    const Index rows = features.rows();
    Result<Matrix> given = Matrix{Matrix::Ones(fitted ? 0 : rows, std::ssize(present))};
    if (fitted && rows > 0) given = fitted->predict_proba(features);
    SEMISUP_TRY(given);
    if (given->rows() != rows || given->cols() != std::ssize(present)) {
      return invalid_data("the classifier gave ", given->rows(), " x ", given->cols(),
                          " probabilities for ", rows, " rows and ", present.size(), " classes");
    }
    if (!std::all_of(given->data(), given->data() + given->size(),
                     [](float p) { return within(p, 0); })) {
      return invalid_data("the classifier gave a probability that is negative or not finite");
    }
    if (std::ssize(present) == class_count) return given;
    Matrix all = Matrix::Zero(rows, class_count);
    for (Index row = 0; row < rows; ++row) {
      for (Index k = 0; k < given->cols(); ++k) all(row, present[k]) = (*given)(row, k);
    }
    return all;
  }
};

template <class Model>
using FittedBy =
    ValueOf<decltype(std::declval<const Model&>().fit(std::declval<const Examples&>()))>;

template <class Model>
using LearnedBy = Learned<FittedBy<Model>>;

template <Classifier Model>
Result<LearnedBy<Model>> learn(const Model& model, const Features& features, const Lesson& lesson,
                               int class_count, Context& context,
                               const LearnedBy<Model>* earlier = nullptr) {
  std::vector<int> position = filled(class_count, -1);
  for (const int k : lesson.classes) position[k] = 0;
  LearnedBy<Model> learned{class_count};
  for (int k = 0; k < class_count; ++k) {
    if (position[k] < 0) continue;
    position[k] = static_cast<int>(learned.present.size());
    learned.present.push_back(k);
  }
  if (learned.present.size() == 1) return learned;

  const std::vector<int> classes = picked(position, lesson.classes);
  const Examples examples{features.select(lesson.rows), classes, lesson.weights,
                          static_cast<int>(learned.present.size()), context};
  auto fitted = [&] {
    if constexpr (requires { model.fit(examples, *earlier->fitted); }) {
      if (earlier && earlier->fitted && earlier->present == learned.present) {
        return model.fit(examples, *earlier->fitted);
      }
    }
    return model.fit(examples);
  }();
  SEMISUP_TRY(fitted);
  learned.fitted.emplace(std::move(*fitted));
  return learned;
}

}  // namespace semisup
