#pragma once

#include <semisup/core/math.hpp>

namespace semisup {

/// How a classical model reads one column.
struct ColumnRule {
  double low{-std::numeric_limits<double>::infinity()};
  double high{std::numeric_limits<double>::infinity()};
  double offset{};
  double factor{1};
  int view{};

  [[nodiscard]] double operator()(double value) const {
    return (clamped(value, low, high) - offset) * factor;
  }

  bool operator==(const ColumnRule&) const = default;
};

/// Whether columns of these widths have different units. Columns in one unit differ in width too:
/// principal components by about the root of their count.
inline bool have_mixed_units(double narrowest, double widest, Index count) {
  return widest / (2 * std::sqrt(static_cast<double>(count))) > narrowest;
}

}  // namespace semisup
