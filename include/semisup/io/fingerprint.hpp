#pragma once

#include <semisup/data/digest.hpp>

namespace semisup {

/// Of the values and their shape, however they lie in memory. The samples must pass
/// check_samples().
inline std::uint64_t fingerprint(const Samples& samples) {
  Digest digest;
  digest.add(samples);
  return digest.value();
}

/// Of the samples, the labels, the views and the validation part.
inline std::uint64_t fingerprint(const Dataset& data) {
  Digest digest;
  digest.add(data);
  return digest.value();
}

}  // namespace semisup
