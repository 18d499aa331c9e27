#pragma once

#include <semisup/backend/eigen/lanes.hpp>

// The one matrix product behind every layer. Eigen's own allocates, and cannot read a
// convolution's windows in place.
namespace semisup::eigen {

/// Where the entries along one axis lie: at even steps, or as a table says.
struct Offsets {
  Index stride{};
  const int* table{};

  SEMISUP_INLINE Index operator[](Index at) const {
    return table != nullptr ? table[at] : at * stride;
  }
};

inline constexpr int panel_vectors = register_count / 8;
inline constexpr int panel_width = panel_vectors * lane_count;

/// A slice of one panel of `right` stays in the first-level cache while the rows go by.
inline constexpr int slice_limit = smaller(256, 8192 / panel_width);

/// out = start + left * right. Rows of `out` may overlap when `start` is `out`.
struct Product {
  int rows{};
  int columns{};
  int depth{};
  const float* left{};
  Offsets left_rows{};
  Offsets left_depth{1};
  const float* right{};
  Index right_stride{};
  /// From one panel of `panel_width` columns to the next.
  Index right_panel_stride{panel_width};
  float* out{};
  Offsets out_rows{};
  /// Null for zero. It is laid out like `out`, unless it is one row for all.
  const float* start{};
  bool start_is_one_row{};
};

namespace detail {

/// Rows from `row` on, of a product that has at most Vectors registers of columns.
template <int Rows, int Vectors>
SEMISUP_INLINE void multiply_tile(const Product& p, int row) {
  const float* left[Rows];
  Lanes sums[Rows][Vectors];
  SEMISUP_UNROLL
  for (int r = 0; r < Rows; ++r) {
    left[r] = p.left + p.left_rows[smaller(row + r, p.rows - 1)];
    SEMISUP_UNROLL
    for (int v = 0; v < Vectors; ++v) sums[r][v] = Lanes{};
  }
  const float* right = p.right;
  const auto add_outer_product = [&](Index offset) __attribute__((always_inline)) {
    Lanes factors[Vectors];
    SEMISUP_UNROLL
    for (int v = 0; v < Vectors; ++v) factors[v] = load(right + v * lane_count);
    SEMISUP_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Lanes value = splat(left[r][offset]);
      SEMISUP_UNROLL
      for (int v = 0; v < Vectors; ++v) sums[r][v] = mul_add(value, factors[v], sums[r][v]);
    }
    right += p.right_stride;
  };
  if (const int* offset = p.left_depth.table; offset != nullptr) {
    for (const int* end = offset + p.depth; offset != end; ++offset) add_outer_product(*offset);
  } else {
    const Index end = p.depth * p.left_depth.stride;
    for (Index at = 0; at != end; at += p.left_depth.stride) add_outer_product(at);
  }
  SEMISUP_UNROLL
  for (int r = 0; r < Rows; ++r) {
    if (row + r >= p.rows) break;
    const Index offset = p.out_rows[row + r];
    if (p.start != nullptr) {
      const float* start = p.start + (p.start_is_one_row ? 0 : offset);
      SEMISUP_UNROLL
      for (int v = 0; v < Vectors; ++v) sums[r][v] += load(start + v * lane_count);
    }
    float* out = p.out + offset;
    constexpr int last = Vectors - 1;
    SEMISUP_UNROLL
    for (int v = 0; v < last; ++v) store(out + v * lane_count, sums[r][v]);
    store(out + last * lane_count, sums[r][last], p.columns - last * lane_count);
  }
}

// Takes a copy, which stores cannot alias.
template <int Vectors>
__attribute__((noinline)) void multiply_panel(const Product p) {
  constexpr int tall = Vectors == 1 ? 9 : (Vectors * 8 <= register_count / 2 ? 8 : 6);
  constexpr int flat = 4;
  // Two flat tiles waste less than a tall one followed by a nearly empty one.
  const auto suits_tall = [](int left) { return left > 2 * flat || (left > flat && left <= tall); };
  int row = 0;
  for (; suits_tall(p.rows - row); row += tall) multiply_tile<tall, Vectors>(p, row);
  for (; row < p.rows; row += flat) multiply_tile<flat, Vectors>(p, row);
}

template <int Vectors = panel_vectors>
void multiply_narrowest(const Product& panel) {
  if constexpr (Vectors > 1) {
    if (panel.columns <= (Vectors - 1) * lane_count) return multiply_narrowest<Vectors - 1>(panel);
  }
  multiply_panel<Vectors>(panel);
}

/// Copies the panel into one run of memory first.
__attribute__((noinline)) inline void multiply_packed(Product p) {
  alignas(64) float packed[slice_limit * panel_width];
  for (int k = 0; k < p.depth; ++k) {
    const float* row = p.right + k * p.right_stride;
    SEMISUP_UNROLL
    for (int at = 0; at < panel_width; at += lane_count) {
      store(packed + k * panel_width + at, load(row + at));
    }
  }
  p.right = packed;
  p.right_stride = panel_width;
  multiply_panel<panel_vectors>(p);
}

}  // namespace detail

inline void multiply(const Product& whole) {
  // Long rows that meet a single panel are read only once, and fastest from end to end.
  const bool streams = whole.right_stride <= panel_width && whole.depth > 4 * slice_limit &&
                       whole.left_depth.table == nullptr && whole.left_depth.stride == 1;
  const int slice = ceil_div(whole.depth, streams ? 1 : ceil_div(whole.depth, slice_limit));
  // Rows of `right` that lie a multiple of 512 bytes apart share a few of the cache's sets.
  const bool crowded = lane_count > 1 && whole.right_stride % 128 == 0 && whole.rows >= 24;
  for (int done = 0; done < whole.depth; done += slice) {
    for (int column = 0; column < whole.columns; column += panel_width) {
      Product part = whole;
      part.depth = smaller(slice, whole.depth - done);
      part.columns = smaller(panel_width, whole.columns - column);
      if (whole.left_depth.table != nullptr) {
        part.left_depth.table += done;
      } else {
        part.left += done * whole.left_depth.stride;
      }
      part.right += done * whole.right_stride + column / panel_width * whole.right_panel_stride;
      part.out += column;
      if (done > 0) {
        part.start = part.out;
        part.start_is_one_row = false;
      } else if (part.start != nullptr) {
        part.start += column;
      }
      if (crowded && part.columns == panel_width) {
        detail::multiply_packed(part);
      } else {
        detail::multiply_narrowest(part);
      }
    }
  }
}

/// A rough count of cycles, to decide whether threads pay.
constexpr double product_cycles(Index rows, Index weights) {
  return static_cast<double>(rows) * static_cast<double>(weights) / (2 * lane_count);
}

}  // namespace semisup::eigen
