#pragma once

#include <cstdint>
#include <cstring>
#include <semisup/core/math.hpp>

namespace semisup {

struct RandomBits {
  std::uint32_t word[4];
};

/// Philox4x32-10 (Salmon et al. 2011).
SEMISUP_HOST_DEVICE SEMISUP_INLINE RandomBits philox(RandomBits counter, std::uint64_t key) {
  auto key_low = static_cast<std::uint32_t>(key);
  auto key_high = static_cast<std::uint32_t>(key >> 32U);
  std::uint32_t a = counter.word[0];
  std::uint32_t b = counter.word[1];
  std::uint32_t c = counter.word[2];
  std::uint32_t d = counter.word[3];
  SEMISUP_UNROLL
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * a;
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * c;
    a = static_cast<std::uint32_t>(second >> 32U) ^ b ^ key_low;
    b = static_cast<std::uint32_t>(second);
    c = static_cast<std::uint32_t>(first >> 32U) ^ d ^ key_high;
    d = static_cast<std::uint32_t>(first);
    key_low += 0x9E3779B9;
    key_high += 0xBB67AE85;
  }
  return {{a, b, c, d}};
}

/// In (0, 1), symmetric about one half.
SEMISUP_HOST_DEVICE SEMISUP_INLINE float to_uniform(std::uint32_t bits) {
  return (static_cast<float>(static_cast<std::int32_t>(bits >> 9U)) + 0.5F) * 0x1p-23F;
}

/// The standard normal's quantile, to 0.2%. It has no branch and no call, so a loop over
/// millions of weights vectorizes: sqrt(2) erfinv(x) / x is fitted as a polynomial in
/// -log2(1 - x^2), and log2 as a polynomial in the mantissa.
SEMISUP_HOST_DEVICE SEMISUP_INLINE float to_normal(std::uint32_t bits) {
  const float x = 2 * to_uniform(bits) - 1;
  const float gap = (1 - x) * (1 + x);
  std::int32_t gap_bits = 0;
  memcpy(&gap_bits, &gap, sizeof gap);
  const float m = static_cast<float>(gap_bits & 0x7FFFFF) * 0x1p-23F;
  const float t =
      static_cast<float>(127 - (gap_bits >> 23)) -
      (0.000202F + m * (1.436119F + m * (-0.669572F + m * (0.312271F - m * 0.079167F))));
  const float high = -1.8825244e-3F + t * (1.2505221e-4F + t * (-3.9436546e-6F + t * 4.878513e-8F));
  return x * (1.2535751F + t * (0.22603916F + t * (9.5236373e-3F + t * high)));
}

enum class Purpose : std::uint8_t {
  weights,
  posterior,
  order,
  augmentation,
  dropout,
  noise,
  split,
  strategy
};

/// Names a family of random numbers. There is no generator state to carry, save or share.
struct RandomKey {
  std::uint64_t seed{};
  Purpose purpose{};
  /// Tells the phases and rounds of a run apart.
  std::uint32_t stage{};
  std::uint32_t step{};
  /// Tells the uses within one step apart; below 256.
  std::uint32_t view{};

  /// `index` names a row or a parameter, and `block` counts draws for it.
  SEMISUP_HOST_DEVICE SEMISUP_INLINE RandomBits bits(std::uint32_t index,
                                                     std::uint32_t block = 0) const {
    const std::uint32_t use = static_cast<std::uint32_t>(purpose) << 28U | view << 20U;
    return philox({{index, step, stage, use ^ block}}, seed);
  }

  SEMISUP_HOST_DEVICE SEMISUP_INLINE float uniform(Index index) const {
    return to_uniform(bits(static_cast<std::uint32_t>(index)).word[0]);
  }

  SEMISUP_HOST_DEVICE SEMISUP_INLINE float normal(Index index) const {
    return to_normal(bits(static_cast<std::uint32_t>(index)).word[0]);
  }
};

/// Successive draws for one row.
class RandomStream {
 public:
  RandomStream() = default;
  SEMISUP_HOST_DEVICE RandomStream(RandomKey key, Index index)
      : key_{key}, index_{static_cast<std::uint32_t>(index)} {}

  SEMISUP_HOST_DEVICE std::uint32_t next() {
    if (drawn_ % 4 == 0) refill();
    return bits_.word[drawn_++ % 4];
  }

  SEMISUP_HOST_DEVICE float uniform() { return to_uniform(next()); }
  SEMISUP_HOST_DEVICE float normal() { return to_normal(next()); }
  /// Uniform in (-limit, limit).
  SEMISUP_HOST_DEVICE float symmetric(float limit) { return limit * (2 * uniform() - 1); }
  /// Uniform in [0, count).
  SEMISUP_HOST_DEVICE int below(int count) {
    return static_cast<int>(std::uint64_t{next()} * static_cast<std::uint32_t>(count) >> 32U);
  }

 private:
  SEMISUP_HOST_DEVICE SEMISUP_NOINLINE void refill() { bits_ = key_.bits(index_, drawn_ / 4); }

  RandomKey key_{};
  std::uint32_t index_{};
  std::uint32_t drawn_{};
  RandomBits bits_{};
};

/// Where `position` lands in a shuffle of [0, count). A Feistel network permutes the next power
/// of four, and is applied again until the value is in range; no table is needed.
SEMISUP_HOST_DEVICE inline int shuffled(RandomKey key, int position, int count) {
  std::uint32_t half_bits = 2;
  while (std::int64_t{1} << (2 * half_bits) < count) ++half_bits;
  const std::uint32_t mask = (1U << half_bits) - 1;
  auto value = static_cast<std::uint32_t>(position);
  do {
    std::uint32_t left = value >> half_bits;
    std::uint32_t right = value & mask;
    for (std::uint32_t round = 0; round < 4; ++round) {
      const std::uint32_t mixed = (left + key.bits(right, round).word[0]) & mask;
      left = right;
      right = mixed;
    }
    value = left << half_bits | right;
  } while (value >= static_cast<std::uint32_t>(count));
  return static_cast<int>(value);
}

}  // namespace semisup
