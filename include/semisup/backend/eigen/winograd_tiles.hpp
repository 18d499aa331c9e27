#pragma once

#include <semisup/backend/eigen/team.hpp>
#include <semisup/backend/eigen/winograd_transforms.hpp>
#include <semisup/core/problem.hpp>

// Moves tiles between images and Winograd's 36 planes.
namespace semisup::eigen::winograd {

/// 36 matrices with one row per tile and one column per channel.
struct Planes {
  float* data{};
  int row_stride{};
  Index plane_stride{};

  constexpr Planes(int rows, int channels)
      : row_stride{spread_stride(channels)},
        // An odd number of cache lines, so that the planes fall into different sets.
        plane_stride{round_up<Index>(Index{rows} * row_stride, 32) + 16} {}

  [[nodiscard]] constexpr Index size() const { return planes * plane_stride; }
  [[nodiscard]] float* plane(Index index) const { return data + index * plane_stride; }
};

/// How tiles lie over a batch of images. They are numbered image by image, row by row.
struct Tiling {
  Shape shape{};
  int down{};
  int across{};
  /// How far the first tile reaches over the top and left edges.
  int overhang{};

  /// How far ahead to prefetch, since processors do not follow the jumps between a tile's lines:
  /// to the same pixel of the next image if images are small, or else of the next row of tiles.
  [[nodiscard]] constexpr Index lookahead() const {
    return shape.height <= 4 * tile_outputs ? shape.size()
                                            : Index{tile_outputs} * shape.width * shape.channels;
  }
};

/// Stand-ins for pixels outside the image, so the transforms need no branches.
struct Outside {
  const float* zeros{};
  float* sink{};
};

/// Walks over tiles without dividing for each.
class TileCursor {
 public:
  TileCursor(const Tiling& tiling, Index tile)
      : tiling_{tiling},
        image_{tile / tiling.across / tiling.down},
        y_{static_cast<int>(tile / tiling.across % tiling.down)},
        x_{static_cast<int>(tile % tiling.across)} {}

  SEMISUP_INLINE void advance() {
    if (++x_ < tiling_.across) return;
    x_ = 0;
    if (++y_ < tiling_.down) return;
    y_ = 0;
    ++image_;
  }

  /// Calls `body(k, offset, inside, covered)` for the tile's Side x Side pixels. A pixel is covered
  /// if an earlier tile holds it too.
  template <int Side, class Body>
  SEMISUP_INLINE void for_each_pixel(const Body& body) const {
    constexpr int overlap = Side - tile_outputs;
    const Shape shape = tiling_.shape;
    const int top = y_ * tile_outputs - tiling_.overhang;
    const int left = x_ * tile_outputs - tiling_.overhang;
    Index line = ((image_ * shape.height + top) * shape.width + left) * shape.channels;
    for (int y = 0; y < Side; ++y, line += Index{shape.width} * shape.channels) {
      const bool line_inside = static_cast<unsigned>(top + y) < static_cast<unsigned>(shape.height);
      const auto width = static_cast<unsigned>(line_inside ? shape.width : 0);
      SEMISUP_UNROLL
      for (int x = 0; x < Side; ++x) {
        body(y * Side + x, line + Index{x} * shape.channels,
             static_cast<unsigned>(left + x) < width,
             (y < overlap && y_ > 0) || (x < overlap && x_ > 0));
      }
    }
  }

 private:
  Tiling tiling_;
  Index image_;
  int y_;
  int x_;
};

/// Prefetches for the 4 x 4 pixels that a later tile will be the first to touch.
template <int Side>
SEMISUP_INLINE void prefetch_tile(const float* const* pixels, Index ahead) {
  constexpr int margin = (Side - tile_outputs) / 2;
  SEMISUP_UNROLL
  for (int k = 0; k < tile_outputs * tile_outputs; ++k) {
    prefetch(pixels[(k / tile_outputs + margin) * Side + k % tile_outputs + margin], ahead);
  }
}

/// Transforms `tiles` of `images` into the rows of `to`.
template <class Transform>
__attribute__((noinline)) void to_planes(Team team, const float* images, const Tiling& tiling,
                                         Range tiles, const Planes to, Outside outside) {
  constexpr int side = Transform::from;
  const int channels = tiling.shape.channels;
  const Index ahead = tiling.lookahead();
  const Range mine = team.share(tiles.size());
  TileCursor cursor{tiling, tiles.begin + mine.begin};
  for (Index row = mine.begin; row < mine.end; ++row, cursor.advance()) {
    const float* pixels[side * side];
    cursor.for_each_pixel<side>([&](int k, Index offset, bool inside, bool /*covered*/) {
      pixels[k] = inside ? images + offset : outside.zeros;
    });
    for (int c = 0; c < channels; c += lane_count) {
      if (c % 16 == 0) prefetch_tile<side>(pixels, ahead + c);
      float* out = to.data + row * to.row_stride + c;
      transform<Transform>([&](int k) { return load(pixels[k] + c); },
                           [&](int /*k*/, Lanes value) {
                             store(out, value);
                             out += to.plane_stride;
                           });
    }
  }
}

/// What to add to the pixels as they are written.
struct Addend {
  /// Laid out like the images.
  const float* images{};
  /// One value per channel, used if `images` is null.
  const float* channels{};
};

/// Transforms the rows of `from` into `tiles` of `images`, adding up where tiles overlap. Tiles
/// must come in order, so a team splits the channels.
template <class Transform>
__attribute__((noinline)) void from_planes(Team team, const Planes from, const Tiling& tiling,
                                           Range tiles, float* images, Addend addend,
                                           Outside outside) {
  constexpr int side = Transform::to;
  const int channels = tiling.shape.channels;
  const Index ahead = tiling.lookahead();
  const Range mine = team.share(channels, 16);
  const float* constant = addend.channels != nullptr ? addend.channels : outside.zeros;
  TileCursor cursor{tiling, tiles.begin};
  for (Index row = 0; row < tiles.size(); ++row, cursor.advance()) {
    float* pixels[side * side];
    const float* before[side * side];
    cursor.for_each_pixel<side>([&](int k, Index offset, bool inside, bool covered) {
      const float* source = covered ? images : addend.images;
      pixels[k] = inside ? images + offset : outside.sink;
      before[k] = inside && source != nullptr ? source + offset : constant;
    });
    for (auto c = static_cast<int>(mine.begin); c < mine.end; c += lane_count) {
      if (c % 16 == 0) prefetch_tile<side>(pixels, ahead + c);
      if (c % 16 == 0 && addend.images != nullptr) prefetch_tile<side>(before, ahead + c);
      const float* in = from.data + row * from.row_stride + c;
      transform<Transform>([&](int k) { return load(in + k * from.plane_stride); },
                           [&](int k, Lanes value) {
                             store(pixels[k] + c, value + load(before[k] + c), channels - c);
                           });
    }
  }
}

}  // namespace semisup::eigen::winograd
