#pragma once

#include <cstdint>
#include <semisup/core/eigen.hpp>
#include <semisup/core/math.hpp>
#include <type_traits>

// One SIMD register of floats, as wide as Eigen finds the target to be.
//
// Channels are not padded. At a tail, loads read past the end (arenas allow that) and stores are
// cut short. Lanes never mix, so the stray values go nowhere.
namespace semisup::eigen {

using Packet = Eigen::internal::packet_traits<float>::type;
inline constexpr int lane_count = sizeof(Packet) / sizeof(float);

/// The packet without the attributes that templates would drop.
using Lanes =
    std::conditional_t<lane_count == 1, float, float __attribute__((vector_size(sizeof(Packet))))>;

#if defined(EIGEN_VECTORIZE_AVX512) || defined(__aarch64__)
inline constexpr int register_count = 32;
#else
inline constexpr int register_count = 16;
#endif

SEMISUP_INLINE Lanes splat(float value) { return Eigen::internal::pset1<Packet>(value); }
SEMISUP_INLINE Lanes load(const float* from) { return Eigen::internal::ploadu<Packet>(from); }
SEMISUP_INLINE void store(float* to, Lanes value) {
  Eigen::internal::pstoreu<float, Packet>(to, value);
}

/// a * b + c
SEMISUP_INLINE Lanes mul_add(Lanes a, Lanes b, Lanes c) {
  return Eigen::internal::pmadd<Packet>(a, b, c);
}
SEMISUP_INLINE Lanes scale_add(float a, Lanes b, Lanes c) { return mul_add(splat(a), b, c); }

/// NaN in `a` comes through.
SEMISUP_INLINE Lanes maximum(Lanes a, Lanes b) { return Eigen::internal::pmax<Packet>(a, b); }
SEMISUP_INLINE Lanes minimum(Lanes a, Lanes b) { return Eigen::internal::pmin<Packet>(a, b); }
SEMISUP_INLINE Lanes magnitude(Lanes a) { return Eigen::internal::pabs<Packet>(a); }

SEMISUP_INLINE float lane_sum(Lanes a) { return Eigen::internal::predux<Packet>(a); }
SEMISUP_INLINE float lane_maximum(Lanes a) { return Eigen::internal::predux_max<Packet>(a); }
SEMISUP_INLINE float lane_minimum(Lanes a) { return Eigen::internal::predux_min<Packet>(a); }
SEMISUP_INLINE bool any_negative(Lanes a) {
  return Eigen::internal::predux_any<Packet>(Eigen::internal::pcmp_lt<Packet>(a, Lanes{}));
}

/// Stores the first `count` lanes, or all of them if there are fewer.
SEMISUP_INLINE void store(float* to, Lanes value, int count) {
  if (count >= lane_count) [[likely]] {
    store(to, value);
    return;
  }
#ifdef EIGEN_VECTORIZE_AVX512
  Eigen::internal::pstoreu<float, Packet>(to, value, static_cast<std::uint16_t>((1U << count) - 1));
#else
  float values[lane_count];
  store(values, value);
  SEMISUP_UNROLL
  for (int lane = 0; lane < lane_count - 1; ++lane) {
    if (lane < count) to[lane] = values[lane];
  }
#endif
}

/// Asks for the cache line `ahead` floats past `at`, which need not exist.
SEMISUP_INLINE void prefetch(const float* at, Index ahead) {
  const auto address =
      reinterpret_cast<std::uintptr_t>(at) + static_cast<std::uintptr_t>(ahead) * sizeof(float);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved past its array.
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

constexpr int whole_lanes(int count) { return round_up(count, lane_count); }

/// A row length of whole registers whose multiples spread over the cache's sets.
constexpr int spread_stride(int count) {
  const int whole = whole_lanes(count);
  return whole % 128 == 0 ? whole + 16 : whole;
}

}  // namespace semisup::eigen
