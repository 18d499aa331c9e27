#pragma once

#include <algorithm>
#include <cmath>
#include <semisup/core/random.hpp>
#include <vector>

// Arrays of doubles for the plain references, and their way to and from a backend.
namespace semisup::test {

/// A vector that takes signed indices, as the library's sizes are.
struct Values : std::vector<double> {
  using std::vector<double>::vector;

  static Values zeros(Index count) {
    Values values(static_cast<std::size_t>(count), 0.0);
    return values;
  }

  double& operator[](Index index) { return data()[index]; }
  double operator[](Index index) const { return data()[index]; }
  [[nodiscard]] Index count() const { return static_cast<Index>(size()); }
  [[nodiscard]] Values part(Index first, Index length) const {
    return {begin() + first, begin() + first + length};
  }
};

/// Multiples of 1 / `levels` from -1 to 1. With up to 128 levels, bfloat16 holds them exactly.
inline Values random_values(Index count, std::uint64_t seed, int levels = 128) {
  RandomStream random{{.seed = seed}, 0};
  Values values = Values::zeros(count);
  for (double& value : values) {
    value = static_cast<double>(random.below(2 * levels + 1) - levels) / levels;
  }
  return values;
}

/// `b` is repeated if it is shorter than `a`.
inline Values plus(Values a, const Values& b) {
  for (Index k = 0; k < a.count(); ++k) a[k] += b[k % b.count()];
  return a;
}

inline double dot(const Values& a, const Values& b) {
  double sum = 0;
  for (Index k = 0; k < a.count(); ++k) sum += a[k] * b[k];
  return sum;
}

/// The largest difference, over the largest expected magnitude or 1. Infinite for a NaN.
inline double relative_error(const Values& got, const Values& expected) {
  if (got.size() != expected.size()) return HUGE_VAL;
  double difference = 0;
  double scale = 1;
  for (Index k = 0; k < expected.count(); ++k) {
    if (std::isnan(got[k] - expected[k])) return HUGE_VAL;
    difference = std::max(difference, std::abs(got[k] - expected[k]));
    scale = std::max(scale, std::abs(expected[k]));
  }
  return difference / scale;
}

template <class Engine, class T>
void upload(Engine& engine, T* to, const Values& values) {
  std::vector<T> narrow;
  narrow.reserve(values.size());
  for (const double value : values) narrow.push_back(static_cast<T>(static_cast<float>(value)));
  engine.upload(to, narrow.data(), values.count());
}

template <class Engine, class T>
Values download(Engine& engine, const T* from, Index count) {
  std::vector<T> narrow(static_cast<std::size_t>(count));
  engine.download(narrow.data(), from, count);
  Values values;
  values.reserve(narrow.size());
  for (const T value : narrow) values.push_back(static_cast<double>(static_cast<float>(value)));
  return values;
}

}  // namespace semisup::test
