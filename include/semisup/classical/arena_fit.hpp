#pragma once

#include <algorithm>
#include <semisup/core/arena.hpp>
#include <semisup/core/sample_checks.hpp>

namespace semisup {

/// Writes a model's probabilities for some dense rows, which must rise.
template <class Model>
Status predict_rows(Model& model, const Samples& samples, std::span<const int> rows,
                    MatrixView<float> out) {
  for (std::size_t first = 0, end = 1; first < rows.size(); first = end++) {
    while (end < rows.size() && rows[end] == rows[end - 1] + 1) ++end;
    SEMISUP_TRY(model.predict_proba(
        samples.rows_from(rows[first], static_cast<Index>(end - first)),
        std::span{out[static_cast<Index>(first)].data, out[static_cast<Index>(end)].data}));
  }
  return {};
}

/// What a fit keeps in an arena beside its model.
struct ArenaResults {
  Shape shape;
  std::span<int> classes;
  std::span<int> unlabeled_rows;
  std::span<int> labels;
  MatrixView<float> posterior;
  std::span<float> one_row;
  bool converged{true};

  constexpr ArenaResults(Arena& arena, const Problem& problem)
      : shape{problem.shape},
        classes{arena.take_span<int>(problem.classes)},
        unlabeled_rows{arena.take_span<int>(problem.unlabeled)},
        labels{arena.take_span<int>(problem.unlabeled)},
        posterior{arena.take_matrix<float>(problem.unlabeled, problem.classes)},
        one_row{arena.take_span<float>(problem.classes)} {}
};

/// A classical fit that lives in the caller's arena, and never uses the heap. One thread at a time
/// may predict. `Model` has `predict_proba(samples, out)`.
template <class Model>
class ArenaFit {
 public:
  ArenaFit(Model model, const ArenaResults& results)
      : model_{std::move(model)}, results_{results} {}

  /// The class numbers that had labels, in rising order. Columns of probabilities follow it.
  [[nodiscard]] std::span<const int> classes() const { return results_.classes; }
  /// The rows that had no label, in rising order. labels() and posterior() follow it.
  [[nodiscard]] std::span<const int> unlabeled_rows() const { return results_.unlabeled_rows; }
  [[nodiscard]] std::span<const int> labels() const { return results_.labels; }
  [[nodiscard]] Eigen::Map<const Matrix> posterior() const {
    return {results_.posterior.data, results_.posterior.rows, results_.posterior.columns};
  }
  /// False if EM stopped short of its tolerance.
  [[nodiscard]] bool converged() const { return results_.converged; }
  [[nodiscard]] Model& model() { return model_; }

  /// `out` takes a row of probabilities for each sample.
  Status predict_proba(const Samples& samples, std::span<float> out) {
    SEMISUP_TRY(check(samples, std::ssize(out), results_.posterior.columns));
    return model_.predict_proba(samples, out);
  }

  /// `labels` has one entry for each sample.
  Status predict(const Samples& samples, std::span<int> labels) {
    SEMISUP_TRY(check(samples, std::ssize(labels), 1));
    const std::span<float> scores = results_.one_row;
    for (Index row = 0; int& label : labels) {
      SEMISUP_TRY(model_.predict_proba(samples.rows_from(row++, 1), scores));
      label = results_.classes.data()[argmax({scores.data(), results_.posterior.columns})];
    }
    return {};
  }

 private:
  [[nodiscard]] Status check(const Samples& samples, Index room, int per_row) const {
    return first_error(check_predictable(samples, results_.shape),
                       check_dense(samples, "a model in an arena"),
                       check_room(samples, room, per_row));
  }

  Model model_;
  ArenaResults results_;
};

}  // namespace semisup
