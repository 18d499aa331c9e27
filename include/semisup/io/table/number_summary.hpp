#pragma once

#include <cmath>
#include <cstdint>
#include <semisup/core/math.hpp>
#include <span>
#include <vector>

namespace semisup::detail {

/// What must be known of a column's numbers before they become floats.
struct NumberSummary {
  std::int64_t count{};
  double least{};
  double most{};
  double sum{};
  bool all_whole{};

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

/// Gathers a summary of each column. Each figure has an array, so that a row takes few vector
/// steps.
class NumberSummaries {
 public:
  /// Adds rows of `width` numbers to the columns from `first` on. NaN is no number.
  void add(std::span<const double> rows, std::size_t width, std::size_t first = 0) {
    if (first + width > sums_.size()) widen(first + width);
    constexpr std::size_t at_once = 8;
    for (; rows.size() >= at_once * width; rows = rows.subspan(at_once * width)) {
      add_rows<at_once>(rows.data(), width, first);
    }
    for (; !rows.empty(); rows = rows.subspan(width)) add_rows<1>(rows.data(), width, first);
  }

  [[nodiscard]] NumberSummary operator[](std::size_t at) const {
    return {static_cast<std::int64_t>(counts_[at]), least_[at], most_[at], sums_[at],
            fractions_[at] == 0 && least_[at] > -0x1p63 && most_[at] < 0x1p63};
  }

 private:
  /// A column's figures stay in registers for all of these rows.
  template <std::size_t Rows>
  void add_rows(const double* numbers, std::size_t width, std::size_t first) {
    double* counts = counts_.data() + first;
    double* least = least_.data() + first;
    double* most = most_.data() + first;
    double* sums = sums_.data() + first;
    double* fractions = fractions_.data() + first;
    SEMISUP_OMP(simd)
    for (std::size_t at = 0; at < width; ++at) {
      double count = counts[at];
      double low = least[at];
      double high = most[at];
      double sum = sums[at];
      double fraction = fractions[at];
      SEMISUP_UNROLL_BY(8)
      for (std::size_t row = 0; row < Rows; ++row) {
        const double value = numbers[row * width + at];
        const double given = std::isnan(value) ? 0 : value;
        count += std::isnan(value) ? 0 : 1;
        low = value < low ? value : low;
        high = value > high ? value : high;
        sum += given;
        fraction += std::abs(given - std::rint(given));
      }
      counts[at] = count;
      least[at] = low;
      most[at] = high;
      sums[at] = sum;
      fractions[at] = fraction;
    }
  }

  void widen(std::size_t columns) {
    for (std::vector<double>* zeros : {&counts_, &sums_, &fractions_}) zeros->resize(columns);
    least_.resize(columns, HUGE_VAL);
    most_.resize(columns, -HUGE_VAL);
  }

  std::vector<double> counts_;
  std::vector<double> least_;
  std::vector<double> most_;
  std::vector<double> sums_;
  std::vector<double> fractions_;
};

}  // namespace semisup::detail
