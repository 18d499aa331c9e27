#pragma once

#include <semisup/model/linear.hpp>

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

  SEMISUP_ON_DEMAND
  [[nodiscard]] Result<LinearModel> fit(const Examples& examples) const {
    return fit_from(examples, nullptr);
  }

  SEMISUP_ON_DEMAND
  [[nodiscard]] Result<LinearModel> fit(const Examples& examples,
                                        const LinearModel& earlier) const {
    return fit_from(examples, &earlier.scores);
  }

 private:
  SEMISUP_ON_DEMAND
  [[nodiscard]] Result<LinearModel> fit_from(const Examples& examples,
                                             const AffineMap* start) const {
    const ColumnMoments moments{examples.rows};
    const double strength = c ? static_cast<double>(*c) : 1 / moments.spread();
    Result<AffineMap> scores =
        LinearProblem<Loss>{examples, strength, moments}.solve(tolerance, max_steps, start);
    SEMISUP_TRY(scores);
    return LinearModel{std::move(*scores), examples.class_count == 2 ? 1.5F : 3.F};
  }
};

}  // namespace semisup
