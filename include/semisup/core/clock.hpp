#pragma once

#include <semisup/core/random.hpp>

namespace semisup {

/// What changes from one step to the next. It lives in the backend's memory and rules read it
/// through a pointer, so a recorded step can be replayed.
struct Clock {
  std::uint64_t seed{};
  std::uint32_t stage{};
  int step{};
  /// The schedule's multiplier for the learning rate.
  float rate_factor{1};

  SEMISUP_HOST_DEVICE RandomKey key(Purpose purpose, int view = 0) const {
    return {seed, purpose, stage, static_cast<std::uint32_t>(step),
            static_cast<std::uint32_t>(view)};
  }
};

}  // namespace semisup
