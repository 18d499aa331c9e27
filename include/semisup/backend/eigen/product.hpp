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

/// Sums for Rows rows of a product that has at most Vectors registers of columns. A whole tile has
/// no row or column past the product's end, and so needs few instructions beside its arithmetic.
template <int Rows, int Vectors, bool Whole>
class Tile {
 public:
  SEMISUP_INLINE static void multiply(const Product& p, int row) {
    Tile tile{p, row};
    if (const int* offset = p.left_depth.table; offset != nullptr) {
      for (const int* end = offset + p.depth; offset != end; ++offset) tile.add(p, *offset);
    } else if (Whole && p.left_depth.stride == 1) {
      tile.add_lines(p);
    } else {
      const Index end = p.depth * p.left_depth.stride;
      for (Index at = 0; at != end; at += p.left_depth.stride) tile.add(p, at);
    }
    Whole ? tile.write_whole(p, row) : tile.write(p, row);
  }

 private:
  SEMISUP_INLINE Tile(const Product& p, int row) : right_{p.right} {
    SEMISUP_UNROLL
    for (int r = 0; r < Rows; ++r) {
      left_[r] = p.left + p.left_rows[Whole ? row + r : smaller(row + r, p.rows - 1)];
      SEMISUP_UNROLL
      for (int v = 0; v < Vectors; ++v) sums_[r][v] = Lanes{};
    }
  }

  /// Adds one outer product.
  SEMISUP_INLINE void add(const Product& p, Index offset) {
    Lanes factors[Vectors];
    SEMISUP_UNROLL
    for (int v = 0; v < Vectors; ++v) factors[v] = load(right_ + v * lane_count);
    SEMISUP_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Lanes value = splat(left_[r][offset]);
      SEMISUP_UNROLL
      for (int v = 0; v < Vectors; ++v) sums_[r][v] = mul_add(value, factors[v], sums_[r][v]);
    }
    right_ += p.right_stride;
  }

  /// Goes along the rows a cache line at a time, and fetches ahead: further along if they are
  /// long, else into the next tile's.
  SEMISUP_INLINE void add_lines(const Product& p) {
    const Index ahead = p.depth > slice_limit ? 128 : Rows * p.left_rows.stride;
    Index at = 0;
    for (; at + 16 <= p.depth; at += 16) {
      SEMISUP_UNROLL
      for (int r = 0; r < Rows; ++r) prefetch(left_[r], ahead + at);
      SEMISUP_UNROLL_BY(4)
      for (Index k = at; k < at + 16; ++k) add(p, k);
    }
    for (; at < p.depth; ++at) add(p, at);
  }

  SEMISUP_INLINE void write_whole(const Product& p, int row) {
    const Index stride = p.out_rows.stride;
    if (p.start != nullptr) {
      const Index step = p.start_is_one_row ? 0 : stride;
      const float* start = p.start + row * step;
      SEMISUP_UNROLL
      for (int r = 0; r < Rows; ++r, start += step) add_row(r, start);
    }
    float* out = p.out + row * stride;
    SEMISUP_UNROLL
    for (int r = 0; r < Rows; ++r, out += stride) store_row(r, out, Vectors * lane_count);
  }

  SEMISUP_INLINE void write(const Product& p, int row) {
    SEMISUP_UNROLL
    for (int r = 0; r < Rows; ++r) {
      if (row + r >= p.rows) break;
      const Index offset = p.out_rows[row + r];
      if (p.start != nullptr) add_row(r, p.start + (p.start_is_one_row ? 0 : offset));
      store_row(r, p.out + offset, p.columns);
    }
  }

  SEMISUP_INLINE void add_row(int r, const float* start) {
    SEMISUP_UNROLL
    for (int v = 0; v < Vectors; ++v) sums_[r][v] += load(start + v * lane_count);
  }

  SEMISUP_INLINE void store_row(int r, float* out, int columns) const {
    constexpr int last = Vectors - 1;
    SEMISUP_UNROLL
    for (int v = 0; v < last; ++v) store(out + v * lane_count, sums_[r][v]);
    store(out + last * lane_count, sums_[r][last], columns - last * lane_count);
  }

  const float* left_[Rows];
  const float* right_;
  Lanes sums_[Rows][Vectors];
};

template <int Vectors>
inline constexpr int tall_rows = Vectors == 1 ? 9 : (Vectors * 8 <= register_count / 2 ? 8 : 6);

// These take a copy, which stores cannot alias.
template <int Vectors>
SEMISUP_NOINLINE void multiply_whole_tiles(const Product p, int rows) {
  for (int row = 0; row < rows; row += tall_rows<Vectors>)
    Tile<tall_rows<Vectors>, Vectors, true>::multiply(p, row);
}

template <int Vectors>
SEMISUP_NOINLINE void multiply_any_tiles(const Product p, int row) {
  constexpr int tall = tall_rows<Vectors>;
  constexpr int flat = 4;
  // Two flat tiles waste less than a tall one followed by a nearly empty one.
  const auto suits_tall = [](int left) { return left > 2 * flat || (left > flat && left <= tall); };
  for (; suits_tall(p.rows - row); row += tall) Tile<tall, Vectors, false>::multiply(p, row);
  for (; row < p.rows; row += flat) Tile<flat, Vectors, false>::multiply(p, row);
}

template <int Vectors>
void multiply_panel(const Product& p) {
  constexpr int tall = tall_rows<Vectors>;
  int done = 0;
  // A processor with no SIMD has little room for code.
  if constexpr (lane_count > 1) {
    if (p.columns == Vectors * lane_count && p.out_rows.table == nullptr && p.rows >= tall) {
      const int rest = p.rows % tall;
      done = p.rows - rest - (rest > 0 && rest + tall <= 8 ? tall : 0);
      multiply_whole_tiles<Vectors>(p, done);
    }
  }
  if (done < p.rows) multiply_any_tiles<Vectors>(p, done);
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
  const bool crowded = whole.right_stride % 128 == 0 && whole.rows >= 24;
  // A deep panel that is spread out overflows the cache too.
  const bool spread =
      whole.right_stride > panel_width && whole.depth > slice_limit && whole.rows >= 48;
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
      if (lane_count > 1 && (crowded || spread) && part.columns == panel_width) {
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
