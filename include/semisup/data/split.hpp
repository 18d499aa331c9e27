#pragma once

#include <map>
#include <semisup/core/random.hpp>
#include <semisup/data/dataset.hpp>
#include <vector>

// Drawing, counting and scoring labels, for experiments.
namespace semisup {

/// The numbers 0 to count - 1 in a seeded order. Different `view`s give unrelated orders.
inline std::vector<int> shuffled_rows(int count, std::uint64_t seed, std::uint32_t view = 0) {
  const RandomKey key{.seed = seed, .purpose = Purpose::split, .view = view};
  std::vector<int> rows;
  rows.reserve(static_cast<std::size_t>(count));
  for (int position = 0; position < count; ++position)
    rows.push_back(shuffled(key, position, count));
  return rows;
}

/// Keeps `count` of the labels, spread as evenly over the classes as their sizes allow, and hides
/// the rest.
SEMISUP_ON_DEMAND
Result<std::vector<Label>> draw_labels(std::span<const int> truth, int count, std::uint64_t seed) {
  if (count > std::ssize(truth)) {
    return invalid_option("cannot keep ", count, " labels of only ", truth.size(), " rows");
  }
  // Each row's turn is its place within its class; earlier turns are kept.
  std::map<int, int> class_sizes;
  std::vector<std::pair<int, std::size_t>> turns;
  for (const int position : shuffled_rows(static_cast<int>(truth.size()), seed)) {
    const auto row = static_cast<std::size_t>(position);
    turns.emplace_back(class_sizes[truth[row]]++, row);
  }
  if (count < std::ssize(class_sizes)) {
    return invalid_option(count, " labels are too few for ", class_sizes.size(), " classes");
  }
  std::ranges::stable_sort(turns, {}, &std::pair<int, std::size_t>::first);
  std::vector<Label> labels(truth.size());
  for (const auto& [turn, row] : std::span{turns}.first(static_cast<std::size_t>(count))) {
    labels[row] = truth[row];
  }
  return labels;
}

/// For each class number that has labels, how many.
inline std::map<int, int> label_counts(std::span<const Label> labels) {
  std::map<int, int> counts;
  for (const Label& label : labels) {
    if (label) ++counts[*label];
  }
  return counts;
}

/// The share of `guesses` that differ from `truth`, in percent.
inline Result<double> error_percent(std::span<const int> guesses, std::span<const int> truth) {
  if (guesses.size() != truth.size() || truth.empty()) {
    return invalid_data("cannot score ", guesses.size(), " guesses against ", truth.size(),
                        " labels");
  }
  double wrong = 0;
  for (std::size_t row = 0; row < truth.size(); ++row) wrong += guesses[row] != truth[row] ? 1 : 0;
  return 100 * wrong / static_cast<double>(truth.size());
}

}  // namespace semisup
