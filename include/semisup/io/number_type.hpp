#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <semisup/core/eigen.hpp>
#include <span>
#include <vector>

namespace semisup::detail {

/// The value whose bytes start at `at`.
template <class Stored, std::endian Order = std::endian::little>
Stored load(const std::uint8_t* at) {
  std::array<std::uint8_t, sizeof(Stored)> copy{};
  std::memcpy(copy.data(), at, copy.size());
  if constexpr (Order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<Stored>(copy);
}

/// How a binary file stores its numbers.
struct NumberType {
  /// 'f' for floats and 'i' for signed integers; any other is unsigned.
  char kind{};
  /// 1, 2, 4 or 8.
  std::size_t bytes{};
  bool is_big_endian{};

  /// Replaces the contents of `numbers`.
  void convert(std::span<const std::uint8_t> stored, std::vector<double>& numbers) const {
    numbers.resize(stored.size() / bytes);
    const std::uint8_t* from = stored.data();
    if (bytes == 1) return convert_integers<std::uint8_t>(from, numbers);
    if (bytes == 2) return convert_either<Eigen::half, std::uint16_t>(from, numbers);
    if (bytes == 4) return convert_either<float, std::uint32_t>(from, numbers);
    convert_either<double, std::uint64_t>(from, numbers);
  }

 private:
  template <class Float, class Unsigned>
  void convert_either(const std::uint8_t* from, std::span<double> to) const {
    if (kind != 'f') return convert_integers<Unsigned>(from, to);
    convert_as<Float, Unsigned>(from, to);
  }

  template <class Unsigned>
  void convert_integers(const std::uint8_t* from, std::span<double> to) const {
    if (kind != 'i') return convert_as<Unsigned, Unsigned>(from, to);
    convert_as<std::make_signed_t<Unsigned>, Unsigned>(from, to);
  }

  template <class Stored, class Bits>
  void convert_as(const std::uint8_t* from, std::span<double> to) const {
    if (is_big_endian) return convert_in_order<Stored, Bits, std::endian::big>(from, to);
    convert_in_order<Stored, Bits, std::endian::little>(from, to);
  }

  template <class Stored, class Bits, std::endian Order>
  static void convert_in_order(const std::uint8_t* from, std::span<double> to) {
    for (std::size_t at = 0; at < to.size(); ++at) {
      const auto bits = load<Bits, Order>(from + at * sizeof(Bits));
      to[at] = static_cast<double>(Eigen::numext::bit_cast<Stored>(bits));
    }
  }
};

}  // namespace semisup::detail
