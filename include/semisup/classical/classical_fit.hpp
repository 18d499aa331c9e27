#pragma once

#include <semisup/classical/scaler.hpp>
#include <semisup/core/sample_checks.hpp>
#include <semisup/model/classifier.hpp>

namespace semisup {

/// The result of a classical strategy. It refers to neither the trainer nor the training data.
/// Several threads may predict at once, unless the model holds a network.
template <class Model>
class ClassicalFit {
 public:
  struct Parts {
    Scaler scaler;
    Model model;
    std::vector<int> classes;
    int threads{};
    std::vector<int> unlabeled_rows{};
    Matrix posterior{};
    std::vector<int> unreached_rows{};
    Remarks remarks{};
  };

  explicit ClassicalFit(Parts parts)
      : parts_{std::move(parts)}, labels_{most_likely(parts_.posterior)} {}

  /// The class numbers that had labels, in rising order. Columns of probabilities follow it.
  [[nodiscard]] std::span<const int> classes() const { return parts_.classes; }
  /// The rows that had no label, in rising order. labels() and posterior() follow it.
  [[nodiscard]] std::span<const int> unlabeled_rows() const { return parts_.unlabeled_rows; }
  [[nodiscard]] std::span<const int> labels() const { return labels_; }
  [[nodiscard]] const Matrix& posterior() const { return parts_.posterior; }
  /// The rows with no path to a label in the graph. Their labels are guesses from the features.
  [[nodiscard]] std::span<const int> unreached_rows() const { return parts_.unreached_rows; }
  [[nodiscard]] const Remarks& remarks() const { return parts_.remarks; }

  /// The model works on the features that scaler() makes.
  [[nodiscard]] const Model& model() const { return parts_.model; }
  [[nodiscard]] const Scaler& scaler() const { return parts_.scaler; }
  [[nodiscard]] const Parts& parts() const { return parts_; }

  [[nodiscard]] Result<Matrix> predict_proba(const Samples& samples) const {
    SEMISUP_TRY(check_predictable(samples, parts_.scaler.shape));
    if (samples.rows == 0) return Matrix(0, std::ssize(parts_.classes));
    const ThreadScope threads{parts_.threads};
    Result<Matrix> probabilities =
        predict_in_parts(samples.rows, parts_.scaler.sparse ? 0 : samples.shape.size(),
                         [&, this](Range some) -> Result<Matrix> {
                           return parts_.model.predict_proba(
                               parts_.scaler(samples.rows_from(some.begin, some.size())));
                         });
    SEMISUP_TRY(probabilities);
    SEMISUP_TRY(check_finite(*probabilities));
    return probabilities;
  }

  [[nodiscard]] Result<std::vector<int>> predict(const Samples& samples) const {
    const Result<Matrix> probabilities = predict_proba(samples);
    SEMISUP_TRY(probabilities);
    return most_likely(*probabilities);
  }

  static Status check_finite(const Matrix& probabilities) {
    if (is_finite(probabilities.sum())) return {};
    return invalid_data("the model's output is not finite; the values are too large for float");
  }

 private:
  [[nodiscard]] std::vector<int> most_likely(const Matrix& probabilities) const {
    return picked(parts_.classes, best_columns(probabilities));
  }

  Parts parts_;
  std::vector<int> labels_;
};

}  // namespace semisup
