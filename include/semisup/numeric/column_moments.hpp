#pragma once

#include <semisup/numeric/features.hpp>

namespace semisup {

struct ColumnMoments {
  std::vector<double> mean;
  std::vector<double> variance;

  explicit ColumnMoments(const Features& features) {
    const Index width = features.columns();
    const auto add = [&](Range rows, Eigen::ArrayXd& sums) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        features.for_each_entry(
            row, [plain = sums.data(), squares = sums.data() + width](int column, double value) {
              plain[column] += value;
              squares[column] += value * value;
            });
      }
    };
    const auto sums =
        sum_blocks<Eigen::ArrayXd>(features.rows(), Eigen::ArrayXd::Zero(2 * width), add);
    const auto count = static_cast<double>(features.rows());
    for (Index column = 0; column < width; ++column) {
      mean.push_back(sums[column] / count);
      variance.push_back(larger(sums[width + column] / count - mean.back() * mean.back(), 0.0));
    }
  }

  /// The mean squared distance to the center, or 1 if all rows are alike. Defaults are relative
  /// to it, so they do not depend on the unit.
  [[nodiscard]] double spread() const {
    const double total = std::accumulate(variance.begin(), variance.end(), 0.0);
    return total > 0 ? total : 1;
  }
};

}  // namespace semisup
