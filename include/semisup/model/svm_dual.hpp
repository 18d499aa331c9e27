#pragma once

#include <semisup/model/classifier.hpp>
#include <semisup/numeric/affine_map.hpp>

namespace semisup {

/// Nearly solves LinearSvm's problem by dual coordinate descent (Hsieh et al. 2008), for all
/// classes at once. A step touches only one row's columns, which suits sparse rows.
///
/// The dual has no place for a free bias. So the bias is a penalized column, and after each pass
/// the penalty's center moves to it: the method of multipliers.
inline AffineMap descend_svm_dual(const Examples& examples, double c, float tolerance) {
  constexpr int most_passes = 30;
  const Features& rows = examples.rows;
  const int classes = examples.class_count;
  std::vector<float> norms = filled(rows.rows(), 0.F);
  for (Index row = 0; row < rows.rows(); ++row) norms[row] = rows.squared_norm(row);
  // The square of the bias's column.
  const auto bias_norm = static_cast<float>(std::accumulate(norms.begin(), norms.end(), 0.0) /
                                            static_cast<double>(16 * rows.rows()));
  AffineMap map{rows.columns(), classes};
  Matrix duals = Matrix::Zero(rows.rows(), classes);
  std::vector<float> imbalance = filled(classes, 0.F);
  for (int pass = 0; pass < most_passes; ++pass) {
    add_scaled(map.bias(), imbalance.data(), classes, bias_norm);
    const RandomKey key{.purpose = Purpose::order, .step = static_cast<std::uint32_t>(pass)};
    double unrest = 0;
    for (int at = 0; at < rows.rows(); ++at) {
      const int row = shuffled(key, at, static_cast<int>(rows.rows()));
      const auto ridge = static_cast<float>(1 / (2 * c * examples.weights[row]));
      const float curvature = norms[row] + bias_norm + ridge;
      Matrix step = map.block(rows, {row, row + 1});
      for (int k = 0; k < classes; ++k) {
        const float sign = k == examples.classes[row] ? 1 : -1;
        float& dual = duals(row, k);
        const float rise = larger((1 - sign * step(k) - ridge * dual) / curvature, -dual);
        dual += rise;
        step(k) = sign * rise;
        unrest += std::abs(rise * curvature);
      }
      map.add_transposed(rows, {row, row + 1}, step);
      add_scaled(map.bias(), step.data(), classes, bias_norm - 1);
      add_scaled(imbalance.data(), step.data(), classes, 1);
    }
    // Values too large for float: the other solver starts from zero, and says what it can.
    if (!std::isfinite(unrest)) return {};
    if (unrest <= tolerance * static_cast<double>(duals.size())) break;
  }
  return map;
}

}  // namespace semisup
