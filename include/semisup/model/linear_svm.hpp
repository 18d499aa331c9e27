#pragma once

#include <semisup/model/linear.hpp>
#include <semisup/model/svm_dual.hpp>

namespace semisup {

/// One linear SVM for each class against the rest, with the squared hinge loss. Its probabilities
/// are a softmax of the margins: they rank rows well, but are not calibrated.
struct LinearSvm {
  using Kind = ModelKind;

  /// The weight of the rows' summed loss against |W|^2 / 2. Unset: 1 over the rows' variance.
  std::optional<float> c{};
  /// For the gradient's length, relative to that at zero.
  float tolerance{1e-3F};
  int max_steps{1000};

  static float hinge(float margin) { return larger(1 - margin, 0.F); }

  struct Loss {
    double operator()(Matrix& scores, int outputs, const int* classes, const float* weights) const {
      double loss = 0;
      for (Index row = 0; row < scores.rows(); ++row) {
        float* values = row_of(scores, row);
        float sum = 0;
        for (int k = 0; k < outputs; ++k) {
          const float sign = k == classes[row] ? 1 : -1;
          const float slack = hinge(sign * values[k]);
          sum += slack * slack;
          values[k] = -2 * sign * slack * weights[row];
        }
        loss += static_cast<double>(weights[row] * sum);
      }
      return loss;
    }
  };

  template <class Problem = LinearProblem<Loss>>
  [[nodiscard]] Result<LinearModel> fit(const Examples& examples,
                                        const LinearModel& earlier = {}) const {
    const ColumnMoments moments{examples.rows};
    const double strength = c ? static_cast<double>(*c) : 1 / moments.spread();
    SEMISUP_TRY(Problem::check(examples, strength, tolerance, max_steps));
    const bool starts_in_dual = examples.rows.is_sparse() && earlier.scores.outputs == 0;
    const AffineMap start =
        starts_in_dual ? descend_svm_dual(examples, strength, tolerance) : earlier.scores;
    return LinearModel{Problem{examples, strength, moments}.solve(tolerance, max_steps, start),
                       examples.class_count == 2 ? 1.5F : 3.F};
  }
};

}  // namespace semisup
