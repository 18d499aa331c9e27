#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The contents of small image files.
namespace semisup::test {

/// A header with these sizes, then `count` values that count up from `first`.
inline std::string idx_bytes(const std::vector<std::uint32_t>& sizes, int count, int first = 0) {
  std::string bytes{0, 0, 8, static_cast<char>(sizes.size())};
  for (const std::uint32_t size : sizes) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(size >> shift);
  }
  for (int value = first; value < first + count; ++value) bytes += static_cast<char>(value);
  return bytes;
}

/// A CIFAR-10 image whose red, green and blue planes hold 10, 20 and 30.
inline std::string cifar_record(char label) {
  return label + std::string(1024, 10) + std::string(1024, 20) + std::string(1024, 30);
}

}  // namespace semisup::test
