#pragma once

#include <semisup/core/result.hpp>

namespace semisup {

inline constexpr Index max_batch = 1 << 16;
inline constexpr Index max_steps = 1 << 30;

/// Checks an option that counts something.
constexpr Status check_count(std::string_view name, Index value, Index most) {
  if (value >= 1 && value <= most) return {};
  return invalid_option(name, " must be from 1 to ", most, ", not ", value);
}

}  // namespace semisup
