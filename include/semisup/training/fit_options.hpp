#pragma once

#include <cstdint>
#include <span>

namespace semisup {

struct FitOptions {
  /// The same seed, build and thread count give the same bits.
  std::uint64_t seed{0};
  /// From an earlier fit's weights(). Every round then starts from these.
  std::span<const float> initial_weights{};
};

}  // namespace semisup
