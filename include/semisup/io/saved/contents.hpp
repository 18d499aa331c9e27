#pragma once

#include <bit>
#include <map>
#include <semisup/core/result.hpp>
#include <string>
#include <vector>

// What a saved file holds, in memory.
namespace semisup::saved {

static_assert(std::endian::native == std::endian::little && sizeof(int) == 4,
              "semisup: saved files need a little-endian machine with 32-bit ints.");

/// As safetensors names it; empty for a type that tensors here do not hold.
template <class T>
inline constexpr std::string_view dtype_of = std::same_as<T, double>  ? "F64"
                                             : std::same_as<T, float> ? "F32"
                                             : std::same_as<T, int>   ? "I32"
                                                                      : "";

template <class T>
concept TensorElement = (!dtype_of<T>.empty());

/// Row-major. No side is 0, so no side is larger than the bytes.
struct Tensor {
  std::string dtype;
  std::vector<Index> shape;
  std::vector<std::uint8_t> bytes{};
};

struct Contents {
  /// Valid UTF-8.
  std::map<std::string, std::string> metadata{};
  std::map<std::string, Tensor> tensors{};
  /// The size of the file that was read.
  std::uint64_t file_bytes{};
};

}  // namespace semisup::saved
