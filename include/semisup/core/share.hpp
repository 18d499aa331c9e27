#pragma once

#include <semisup/core/math.hpp>

namespace semisup {

/// What falls to one of the processes, or *ranks*, that train together.
///
/// The unlabeled rows are dealt like cards into `lanes`, and slot k of every batch draws from lane
/// k. A rank fills a run of the slots and holds those lanes. So no row ever moves between ranks,
/// and a batch is the same however many there are.
struct Share {
  int rank{0};
  int ranks{1};
  int lanes{1};

  /// Where this rank's run starts, when `count` things are cut into one run for each rank.
  SEMISUP_HOST_DEVICE constexpr int first_of(Index count) const {
    return static_cast<int>(count * rank / ranks);
  }

  SEMISUP_HOST_DEVICE constexpr int size_of(Index count) const {
    return static_cast<int>(count * (rank + 1) / ranks) - first_of(count);
  }

  /// How many of `pool` unlabeled rows it holds.
  [[nodiscard]] constexpr int held_of(int pool) const {
    return pool / lanes * size_of(lanes) +
           clamped(pool % lanes - first_of(lanes), 0, size_of(lanes));
  }

  /// `member` is a position among all the unlabeled rows.
  [[nodiscard]] constexpr bool holds(Index member) const {
    const Index lane = member % lanes - first_of(lanes);
    return lane >= 0 && lane < size_of(lanes);
  }

  /// The position among all the unlabeled rows of the `held`-th that this rank holds.
  SEMISUP_HOST_DEVICE constexpr Index member(Index held) const {
    return held / size_of(lanes) * lanes + first_of(lanes) + held % size_of(lanes);
  }

  constexpr bool operator==(const Share&) const = default;
};

}  // namespace semisup
