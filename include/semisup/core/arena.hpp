#pragma once

#include <cstddef>
#include <cstdint>
#include <semisup/core/row_view.hpp>
#include <span>

namespace semisup {

/// Hands out parts of one block of memory. With no block it only measures, so the same code
/// first finds the size and then lays the block out.
class Arena {
 public:
  /// A cache line, and the widest SIMD register.
  static constexpr std::size_t cache_line = 64;

  constexpr explicit Arena(std::size_t alignment = cache_line) : alignment_{alignment} {}

  /// `block` must hold the bytes() that a measuring arena gave for the same calls.
  Arena(std::byte* block, std::size_t alignment)
      : base_{block +
              (alignment - reinterpret_cast<std::uintptr_t>(block) % alignment) % alignment},
        alignment_{alignment} {}

  /// Null while measuring. A cache line past the end is always readable, so kernels may load
  /// whole registers at a tail.
  template <class T>
  constexpr T* take(Index count) {
    const std::uint64_t start = used_;
    used_ += round_up<std::uint64_t>(static_cast<std::uint64_t>(count) * sizeof(T), alignment_);
    return base_ == nullptr ? nullptr : reinterpret_cast<T*>(base_ + start);
  }

  template <class T>
  constexpr MatrixView<T> take_matrix(int rows, int columns) {
    return {take<T>(Index{rows} * columns), rows, columns};
  }

  /// Empty while measuring.
  template <class T>
  constexpr std::span<T> take_span(Index count) {
    T* const data = take<T>(count);
    return {data, data == nullptr ? 0 : static_cast<std::size_t>(count)};
  }

  /// With room to align any block, and for the readable tail.
  [[nodiscard]] constexpr std::uint64_t bytes() const { return used_ + alignment_ + cache_line; }

 private:
  std::byte* base_{};
  std::size_t alignment_;
  std::uint64_t used_{};
};

/// The two arenas of a run. They are one and the same for a backend that works in host memory.
struct Memory {
  Arena& host;
  Arena& device;
};

}  // namespace semisup
