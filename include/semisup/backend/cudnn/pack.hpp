#pragma once

#include <cstdint>
#include <semisup/core/math.hpp>
#include <type_traits>

// A thread handles a few neighboring channels, so that it reads and writes 16 bytes at a time.
namespace semisup::cudnn {

inline constexpr std::size_t access_bytes = 16;

template <class T, int Width>
struct alignas(smaller(sizeof(T) * Width, access_bytes)) Pack {
  T lanes[Width];

  SEMISUP_HOST_DEVICE T& operator[](int lane) { return lanes[lane]; }
  SEMISUP_HOST_DEVICE const T& operator[](int lane) const { return lanes[lane]; }
};

template <int Width>
using Floats = Pack<float, Width>;

/// Unrolled, which keeps packs in registers.
template <int Width, class Body>
SEMISUP_HOST_DEVICE SEMISUP_INLINE void for_each_lane(const Body& body) {
  SEMISUP_UNROLL
  for (int lane = 0; lane < Width; ++lane) body(lane);
}

template <int Width, class T>
SEMISUP_HOST_DEVICE SEMISUP_INLINE Floats<Width> load(const T* from) {
  const Pack<T, Width> stored = *reinterpret_cast<const Pack<T, Width>*>(from);
  Floats<Width> values;
  for_each_lane<Width>([&](int lane) { values[lane] = static_cast<float>(stored[lane]); });
  return values;
}

template <int Width, class T>
SEMISUP_HOST_DEVICE SEMISUP_INLINE void store(T* to, const Floats<Width>& values) {
  Pack<T, Width> stored;
  for_each_lane<Width>([&](int lane) { stored[lane] = static_cast<T>(values[lane]); });
  *reinterpret_cast<Pack<T, Width>*>(to) = stored;
}

/// Calls `body(width)` with the widest pack of `T` that the channels and the buffers allow.
template <class T, class Body, class... Pointers>
void with_pack_width(int channels, const Body& body, Pointers... buffers) {
  constexpr int wide = access_bytes / sizeof(T);
  const auto addresses = (reinterpret_cast<std::uintptr_t>(buffers) | ...);
  if (channels % wide == 0 && addresses % access_bytes == 0) {
    body(std::integral_constant<int, wide>{});
  } else {
    body(std::integral_constant<int, 1>{});
  }
}

}  // namespace semisup::cudnn
