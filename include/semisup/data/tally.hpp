#pragma once

#include <semisup/core/ranks.hpp>
#include <semisup/data/dataset.hpp>

namespace semisup {

/// For a sum over the rows of all ranks. Each holds the labeled rows, so only the first counts
/// them.
struct Tally {
  Ranks ranks{};
  /// Of the rows that this rank holds.
  std::span<const Label> labels{};

  [[nodiscard]] bool counts(Index row) const { return ranks.is_first() || !labels.data()[row]; }
};

}  // namespace semisup
