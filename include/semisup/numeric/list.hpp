#pragma once

#include <numeric>
#include <semisup/core/random.hpp>
#include <span>
#include <vector>

namespace semisup {

/// `count` copies of `value`, for the signed sizes that Eigen gives.
template <class T>
std::vector<T> filled(Index count, const T& value) {
  return std::vector<T>(static_cast<std::size_t>(count), value);
}

/// 0, 1, ..., count - 1
inline std::vector<int> counting(Index count) {
  std::vector<int> numbers = filled(count, 0);
  std::iota(numbers.begin(), numbers.end(), 0);  // NOLINT(modernize-use-ranges): C++23
  return numbers;
}

/// `count` different rows of `rows`, or all of them if there are fewer.
inline std::vector<int> sample_rows(Index rows, Index count, RandomKey key) {
  std::vector<int> chosen = counting(smaller(rows, count));
  if (count >= rows) return chosen;
  for (int& row : chosen) row = shuffled(key, row, static_cast<int>(rows));
  return chosen;
}

/// values[at[0]], values[at[1]], ...
template <class Values>
auto picked(const Values& values, std::span<const int> at) {
  std::vector<typename Values::value_type> result;
  result.reserve(at.size());
  for (const int position : at) result.push_back(values[position]);
  return result;
}

/// For each group from 0 to groups - 1, the positions that hold it.
inline std::vector<std::vector<int>> members_by_group(std::span<const int> group_of, Index groups) {
  auto members = filled(groups, std::vector<int>{});
  for (int position = 0; const int group : group_of) members[group].push_back(position++);
  return members;
}

}  // namespace semisup
