#pragma once

#include <semisup/core/samples.hpp>
#include <semisup/data/column_rule.hpp>
#include <semisup/model/softmax.hpp>
#include <span>

namespace semisup {

/// Scores each class by a weighted sum of the scaled values and their squares: a linear model, or
/// diagonal Gaussians. It points into an arena or at constant data, and reads a row at a time.
struct ScoreModel {
  std::span<const ColumnRule> columns{};
  /// A row for each column, then one of constants.
  MatrixView<const float> of_values{};
  /// A row for each column, or none.
  MatrixView<const float> of_squares{};

  void score(const Samples& samples, Index row, RowView<float> scores) const {
    for (int k = 0; k < scores.size; ++k) scores[k] = of_values[of_values.rows - 1][k];
    samples.for_each_entry(row, [&, this](int column, double raw) {
      const auto value = static_cast<float>(columns.data()[column](raw));
      for (int k = 0; k < scores.size; ++k) {
        const float bend = of_squares.rows > 0 ? of_squares[column][k] * value : 0;
        scores[k] += (of_values[column][k] + bend) * value;
      }
    });
  }

  /// Turns scores into probabilities, and gives the log of the sum of their exponentials.
  static float normalize(RowView<float> scores) {
    const LogitTotal total = LogSoftmax<float>{scores.data, {scores.data, 1, scores.size}}(0);
    for (float& score : scores) score = expf(score);
    return total.log_sum;
  }

  [[nodiscard]] Status predict_proba(const Samples& samples, std::span<float> out) const {
    for (Index row = 0; row < samples.rows; ++row) {
      const RowView<float> scores{out.data() + row * of_values.columns, of_values.columns};
      score(samples, row, scores);
      if (!is_finite(normalize(scores))) {
        return invalid_data("the model's output is not finite; the values are too large for float");
      }
    }
    return {};
  }
};

}  // namespace semisup
