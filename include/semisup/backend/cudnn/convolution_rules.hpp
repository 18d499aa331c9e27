#pragma once

#include <semisup/backend/cudnn/channel_sums.hpp>

// What a convolution needs around its cuDNN or cuBLAS call.
namespace semisup::cudnn {

/// Transposes a row-major matrix, a tile per block so that reads and writes both run along lines.
/// That turns HWIO weights into cuDNN's OHWI filter, and its gradient back.
template <class From, class To>
struct Transpose {
  static constexpr int side = 32;

  struct Shared {
    /// The spare column spreads a column of the tile over all memory banks.
    float tile[side][side + 1];
  };

  const From* from;
  int rows;
  int columns;
  GradientTarget<To> to;

  SEMISUP_HOST_DEVICE int across() const { return ceil_div(columns, int{side}); }
  [[nodiscard]] int blocks() const { return ceil_div(rows, side) * across(); }

  SEMISUP_HOST_DEVICE void gather(int block, int thread, Shared& shared) const {
    const int x = thread % side;
    const int column = block % across() * side + x;
    for (int y = thread / side; y < side; y += block_threads / side) {
      const int row = block / across() * side + y;
      if (row < rows && column < columns) {
        shared.tile[y][x] = static_cast<float>(from[row * columns + column]);
      }
    }
  }

  SEMISUP_HOST_DEVICE void finish(int block, int thread, const Shared& shared) const {
    const int y = thread % side;
    const int row = block / across() * side + y;
    for (int x = thread / side; x < side; x += block_threads / side) {
      const int column = block % across() * side + x;
      if (row >= rows || column >= columns) continue;
      To& out = to.data[column * rows + row];
      out = static_cast<To>(shared.tile[y][x] + (to.accumulate ? static_cast<float>(out) : 0));
    }
  }
};

/// to = from + addend, or from + bias where there is no addend. `to` may be either tensor.
template <class T, int Width>
struct Add {
  static constexpr int width = Width;

  const T* from;
  const T* addend;
  const float* bias;
  T* to;
  int channels;

  SEMISUP_HOST_DEVICE void operator()(int channel, Stripe pixels) const {
    for (int pixel = pixels.first; pixel < pixels.end; pixel += pixels.step) {
      const int at = pixel * channels + channel;
      Floats<Width> sum = load<Width>(from + at);
      const Floats<Width> term =
          addend != nullptr ? load<Width>(addend + at) : load<Width>(bias + channel);
      for_each_lane<Width>([&](int lane) { sum[lane] += term[lane]; });
      store(to + at, sum);
    }
  }
};

template <class T, int Width>
struct BiasTerms {
  static constexpr int width = Width;

  const T* output_gradient;
  int channels;

  SEMISUP_HOST_DEVICE LaneSums<Width> operator()(int channel, Stripe pixels) const {
    LaneSums<Width> sums{};
    for (int pixel = pixels.first; pixel < pixels.end; pixel += pixels.step) {
      const Floats<Width> values = load<Width>(output_gradient + pixel * channels + channel);
      for_each_lane<Width>([&](int lane) { sums.plain[lane] += values[lane]; });
    }
    return sums;
  }
};

struct SaveBiasGradient {
  GradientTarget<float> to;

  SEMISUP_HOST_DEVICE void operator()(int channel, NormSums sums) const {
    to.data[channel] = sums.plain + (to.accumulate ? to.data[channel] : 0);
  }
};

}  // namespace semisup::cudnn
