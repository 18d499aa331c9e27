#pragma once

#include <cmath>
#include <cstdint>
#include <semisup/core/math.hpp>

namespace semisup::detail {

/// What must be known of a column's numbers before they become floats.
struct NumberSummary {
  std::int64_t count{};
  double least{HUGE_VAL};
  double most{-HUGE_VAL};
  double sum{};
  bool all_whole{true};

  void add(double value) {
    ++count;
    least = smaller(least, value);
    most = larger(most, value);
    sum += value;
    all_whole = all_whole && std::abs(value) < 0x1p63 &&
                value == static_cast<double>(static_cast<std::int64_t>(value));
  }

  [[nodiscard]] double mean() const { return count > 0 ? sum / static_cast<double>(count) : 0; }

  /// Nonzero only where a float's 24 bits would go to the offset instead of the differences.
  [[nodiscard]] double origin() const {
    const double size = larger(std::abs(least), std::abs(most));
    const double range = most - least;
    const bool is_blurred = size > 0x1p24 ? size > 4 * range : !all_whole && size > 1024 * range;
    return range > 0 && is_blurred ? least : 0;
  }

  /// True for consecutive whole numbers in any order.
  [[nodiscard]] bool is_consecutive() const {
    const auto length = static_cast<double>(count);
    return all_whole && most - least == length - 1 && sum == (least + most) * length / 2;
  }
};

}  // namespace semisup::detail
