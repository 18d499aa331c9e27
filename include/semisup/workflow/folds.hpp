#pragma once

#include <semisup/data/split.hpp>
#include <semisup/numeric/list.hpp>
#include <string>

namespace semisup {

/// Labeled rows that are held out together.
using RowGroup = std::vector<int>;
using Fold = std::vector<RowGroup>;

/// The labeled rows, in a seeded order, gathered by their entry in `groups`. A row with no entry or
/// an empty one stands alone.
inline std::vector<RowGroup> labeled_groups(std::span<const Label> labels,
                                            std::span<const std::string> groups,
                                            std::uint64_t seed) {
  std::vector<int> labeled = counting(std::ssize(labels));
  std::erase_if(labeled, [&](int row) { return !labels[row]; });
  std::vector<RowGroup> result;
  std::map<std::string_view, std::size_t> places;
  for (const int row : picked(labeled, shuffled_rows(static_cast<int>(labeled.size()), seed, 2))) {
    const bool alone = groups.empty() || groups[row].empty();
    const std::size_t place =
        alone ? result.size() : places.try_emplace(groups[row], result.size()).first->second;
    if (place == result.size()) result.emplace_back();
    result[place].push_back(row);
  }
  return result;
}

/// Deals the labeled rows into at most `count` folds that hold the classes evenly. No fold takes
/// all of a class's labels, so a class with one label or one group is never held out.
inline std::vector<Fold> make_folds(std::span<const Label> labels,
                                    std::span<const std::string> groups, int count,
                                    std::uint64_t seed) {
  using Sizes = std::map<int, int>;
  const auto add = [&](Sizes& sizes, const RowGroup& rows) {
    for (const int row : rows) ++sizes[labels[row].value_or(0)];
  };
  std::vector<RowGroup> dealt = labeled_groups(labels, groups, seed);
  std::ranges::stable_sort(dealt, std::greater{}, [](const RowGroup& rows) { return rows.size(); });
  Sizes all;
  for (const RowGroup& rows : dealt) add(all, rows);

  std::vector<Fold> folds(smaller<std::size_t>(count, dealt.size()));
  std::vector<Sizes> held(folds.size());
  for (RowGroup& rows : dealt) {
    Sizes own;
    add(own, rows);
    // The fold that has least of this group's classes, and then the fewest groups.
    std::optional<std::tuple<double, std::size_t, std::size_t>> best;
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      double crowding = 0;
      bool leaves_some = true;
      for (const auto& [number, size] : own) {
        crowding += static_cast<double>(size) * held[fold][number] / all[number] / all[number];
        leaves_some &= held[fold][number] + size < all[number];
      }
      const std::tuple option{crowding, folds[fold].size(), fold};
      if (leaves_some && (!best || option < *best)) best = option;
    }
    if (!best) continue;
    add(held[std::get<2>(*best)], rows);
    folds[std::get<2>(*best)].push_back(std::move(rows));
  }
  std::erase_if(folds, [](const Fold& fold) { return fold.empty(); });
  return folds;
}

}  // namespace semisup
