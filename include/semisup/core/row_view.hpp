#pragma once

#include <semisup/core/math.hpp>
#include <type_traits>

namespace semisup {

/// A span that device code can use too.
template <class T>
struct RowView {
  T* data{};
  int size{};

  SEMISUP_HOST_DEVICE constexpr T& operator[](int index) const { return data[index]; }
  SEMISUP_HOST_DEVICE constexpr T* begin() const { return data; }
  SEMISUP_HOST_DEVICE constexpr T* end() const { return data + size; }

  template <class Constant>
    requires std::is_same_v<Constant, const T>
  SEMISUP_HOST_DEVICE constexpr operator RowView<Constant>() const {
    return {data, size};
  }
};

/// A row-major matrix in a backend's memory.
template <class T>
struct MatrixView {
  T* data{};
  int rows{};
  int columns{};

  SEMISUP_HOST_DEVICE constexpr RowView<T> operator[](Index row) const {
    return {data + row * columns, columns};
  }
  SEMISUP_HOST_DEVICE constexpr Index size() const { return Index{rows} * columns; }
};

/// The first of equal entries wins.
SEMISUP_HOST_DEVICE constexpr int argmax(RowView<const float> row) {
  int best = 0;
  for (int k = 1; k < row.size; ++k) best = row[k] > row[best] ? k : best;
  return best;
}

}  // namespace semisup
