#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <semisup/core/config.hpp>

// The standard's min, max and clamp cannot be called from device code.
namespace semisup {

using Index = std::ptrdiff_t;

inline constexpr float pi = 3.14159265F;
inline constexpr float largest_float = std::numeric_limits<float>::max();

template <class T>
SEMISUP_HOST_DEVICE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SEMISUP_HOST_DEVICE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
SEMISUP_HOST_DEVICE constexpr T clamped(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

template <class T>
SEMISUP_HOST_DEVICE constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
SEMISUP_HOST_DEVICE constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// False for NaN, so one test checks an option's range and that it is a number.
SEMISUP_HOST_DEVICE constexpr bool within(float value, float low, float high = largest_float) {
  return value >= low && value <= high;
}

SEMISUP_HOST_DEVICE constexpr bool is_finite(float value) { return within(value, -largest_float); }

SEMISUP_HOST_DEVICE constexpr bool is_positive(float value) {
  return value > 0 && is_finite(value);
}

}  // namespace semisup
