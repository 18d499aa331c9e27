#pragma once

#include <bit>
#include <semisup/data/dataset.hpp>

// 64-bit digests that tell whether data has changed. They guard against mistakes, not forgery.
namespace semisup {

namespace detail {

/// zlib's checksums would need the values gathered into a buffer first, and give only 32 bits.
class Digest {
 public:
  /// Each step is a bijection, so a single changed number always shows.
  void add(std::integral auto number) {
    value_ = (value_ ^ static_cast<std::uint64_t>(number)) * 0x9E3779B97F4A7C15U;
    value_ ^= value_ >> 32U;
  }

  void add(const Samples& samples) {
    add(samples.rows);
    for (const int side : {samples.shape.height, samples.shape.width, samples.shape.channels}) {
      add(side);
    }
    for (Index row = 0; row < samples.rows; ++row) {
      samples.for_each_entry(row, [&, this](int column, double value) {
        if (samples.is_sparse()) add(column);
        add(std::bit_cast<std::uint64_t>(value));
      });
      if (samples.is_sparse()) add(-1);
    }
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_{1};
};

}  // namespace detail

/// Of the values and their shape, however they lie in memory. The samples must pass
/// check_samples().
inline std::uint64_t fingerprint(const Samples& samples) {
  detail::Digest digest;
  digest.add(samples);
  return digest.value();
}

/// Of the samples, the labels, the views and the validation part.
inline std::uint64_t fingerprint(const Dataset& data) {
  detail::Digest digest;
  digest.add(data.samples);
  for (const Label& label : data.labels) digest.add(label.value_or(-1));
  digest.add(data.validation.samples);
  for (const int label : data.validation.labels) digest.add(label);
  for (const int view : data.views) digest.add(view);
  return digest.value();
}

}  // namespace semisup
