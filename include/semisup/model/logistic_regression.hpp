#pragma once

#include <semisup/model/linear.hpp>

namespace semisup {

/// Multinomial logistic regression with an L2 penalty.
struct LogisticRegression {
  using Kind = ModelKind;

  /// The weight of the rows' summed loss against |W|^2 / 2, as scikit-learn's C. Unset: 15 over
  /// the rows' variance, or down to 3 over it when the columns far outnumber the rows.
  std::optional<float> c{};
  /// For the gradient's length, relative to that at zero.
  float tolerance{1e-3F};
  int max_steps{1000};

  struct Loss {
    double operator()(Matrix& scores, int outputs, const int* classes, const float* weights) const {
      float right[block_rows];
      float log_sums[block_rows];
      for (Index row = 0; row < scores.rows(); ++row) right[row] = scores(row, classes[row]);
      softmax_padded(scores, outputs, log_sums);
      double loss = 0;
      for (Index row = 0; row < scores.rows(); ++row) {
        loss += static_cast<double>(weights[row] * (log_sums[row] - right[row]));
        const eigen::Lanes weight = eigen::splat(weights[row]);
        float* values = row_of(scores, row);
        for (Index at = 0; at < scores.cols(); at += eigen::lane_count) {
          eigen::store(values + at, weight * eigen::load(values + at));
        }
        values[classes[row]] -= weights[row];
      }
      return loss;
    }
  };

  template <class Problem = LinearProblem<Loss>>
  [[nodiscard]] Result<LinearModel> fit(const Examples& examples,
                                        const LinearModel& earlier = {}) const {
    const ColumnMoments moments{examples.rows};
    // With two classes, the usual single weight vector is the difference of our two.
    const double binary = examples.class_count == 2 ? 0.5 : 1;
    const double depth =
        static_cast<double>(examples.rows.rows()) / static_cast<double>(examples.rows.columns());
    const double strength =
        binary * (c ? static_cast<double>(*c) : clamped(30 * depth, 3.0, 15.0) / moments.spread());
    SEMISUP_TRY(Problem::check(examples, strength, tolerance, max_steps));
    return LinearModel{
        Problem{examples, strength, moments}.solve(tolerance, max_steps, earlier.scores)};
  }
};

}  // namespace semisup
