#pragma once

#include <algorithm>
#include <semisup/backend/eigen/product.hpp>
#include <semisup/backend/eigen/team.hpp>
#include <semisup/backend/operations.hpp>

namespace semisup::eigen {

/// A convolution with many weights on a pass of few pixels, where transforming or transposing the
/// weights would cost more than using them. The windows are copied out instead, and the threads
/// split the weights, which they read where they lie.
class FewPixelsKernel {
 public:
  /// The longest pass that it suits, which may be 0 rows.
  static constexpr int most_rows(const ConvolutionSpec& spec) {
    const bool heavy = !spec.is_dense() && spec.weight_count() >= 1 << 16;
    return heavy ? static_cast<int>(128 / spec.output().pixels()) : 0;
  }

  constexpr FewPixelsKernel(const ConvolutionSpec& spec, int rows)
      : spec_{spec},
        rows_{rows},
        pixels_{static_cast<int>(rows * spec.output().pixels())},
        lanes_{whole_lanes(pixels_)},
        fan_in_{static_cast<int>(spec.fan_in())} {}

  /// The windows, their gradient and the output's, the last two with a column for each pixel.
  [[nodiscard]] constexpr ScratchSize scratch(int /*rows*/, bool /*input_gradient*/) const {
    return {.shared = Index{lanes_} * (window_stride() + fan_in_ + spec_.channels)};
  }

  void forward(Team team, const Workers& workers, const ConvolutionForward<float>& pass) const {
    copy_windows(team, pass.input, workers.shared);
    team.wait();
    const Range mine = team.share(spec_.channels, panel_width);
    const float* given = pass.addend != nullptr ? pass.addend : pass.bias;
    float* out = pass.output + mine.begin;
    // The processor fetches ahead along only a few rows of weights at once.
    constexpr int depth = 24;
    for (int done = 0; done < fan_in_; done += depth) {
      multiply({.rows = pixels_,
                .columns = mine.size(),
                .depth = smaller(depth, fan_in_ - done),
                .left = workers.shared + done,
                .left_rows = {window_stride()},
                .right = pass.weights + Index{done} * spec_.channels + mine.begin,
                .right_stride = spec_.channels,
                .out = out,
                .out_rows = {spec_.channels},
                .start = done > 0 ? out : (given != nullptr ? given + mine.begin : nullptr),
                .start_is_one_row = done == 0 && pass.addend == nullptr});
    }
  }

  void backward(Team team, const Workers& workers, const ConvolutionBackward<float>& pass) const {
    float* windows = workers.shared;
    float* window_gradient = windows + Index{lanes_} * window_stride();
    float* above = window_gradient + Index{lanes_} * fan_in_;
    const Index channels = spec_.channels;
    copy_windows(team, pass.input, windows);
    const Range own_channels = team.share(channels);
    for (Index c = own_channels.begin; c < own_channels.end; ++c) {
      for (Index pixel = 0; pixel < lanes_; ++pixel)
        above[c * lanes_ + pixel] =
            pixel < pixels_ ? pass.output_gradient[pixel * channels + c] : 0;
    }
    team.wait();
    const Range mine = team.share(fan_in_);
    // Short runs of rows, so that each is written or read while it is in the cache.
    for (Index first = mine.begin; first < mine.end; first += 18) {
      const auto count = static_cast<int>(smaller<Index>(18, mine.end - first));
      if (pass.weight_gradient.data != nullptr) {
        float* out = pass.weight_gradient.data + first * channels;
        multiply({.rows = count,
                  .columns = spec_.channels,
                  .depth = pixels_,
                  .left = windows + first,
                  .left_rows = {1},
                  .left_depth = {window_stride()},
                  .right = pass.output_gradient,
                  .right_stride = channels,
                  .out = out,
                  .out_rows = {channels},
                  .start = pass.weight_gradient.accumulate ? out : nullptr});
      }
      if (pass.input_gradient.data != nullptr) {
        multiply({.rows = count,
                  .columns = lanes_,
                  .depth = spec_.channels,
                  .left = pass.weights + first * channels,
                  .left_rows = {channels},
                  .right = above,
                  .right_stride = lanes_,
                  .out = window_gradient + first * lanes_,
                  .out_rows = {lanes_}});
      }
    }
    team.wait();
    if (pass.input_gradient.data != nullptr)
      add_windows(team, window_gradient, pass.input_gradient);
  }

 private:
  [[nodiscard]] constexpr int window_stride() const { return spread_stride(fan_in_); }

  /// Calls `body(tap, offset in the input)` for a pixel's window. The offset is -1 in the padding.
  template <class Body>
  void for_each_tap(Index pixel, const Body& body) const {
    const Shape in = spec_.input;
    const Shape out = spec_.output();
    const Index top =
        pixel / out.width % out.height * spec_.vertical.stride - spec_.vertical.padding;
    const Index left = pixel % out.width * spec_.horizontal.stride - spec_.horizontal.padding;
    for (Index tap = 0; tap < spec_.taps(); ++tap) {
      const Index y = top + tap / spec_.horizontal.size;
      const Index x = left + tap % spec_.horizontal.size;
      const bool inside = y >= 0 && y < in.height && x >= 0 && x < in.width;
      body(tap, inside ? pixel / out.pixels() * in.size() + (y * in.width + x) * in.channels : -1);
    }
  }

  void copy_windows(Team team, const float* input, float* windows) const {
    const int inputs = spec_.input.channels;
    const Range mine = team.share(pixels_);
    for (Index pixel = mine.begin; pixel < mine.end; ++pixel) {
      for_each_tap(pixel, [&, this](Index tap, Index offset) {
        float* to = windows + pixel * window_stride() + tap * inputs;
        offset < 0 ? std::fill_n(to, inputs, 0.F) : std::copy_n(input + offset, inputs, to);
      });
    }
  }

  /// Windows overlap, so the threads split the channels.
  void add_windows(Team team, const float* window_gradient, GradientTarget<float> to) const {
    const int inputs = spec_.input.channels;
    const Range mine = team.share(inputs, 16);
    for (Index pixel = 0; !to.accumulate && pixel < rows_ * spec_.input.pixels(); ++pixel)
      std::fill_n(to.data + pixel * inputs + mine.begin, mine.size(), 0.F);
    for (Index pixel = 0; pixel < pixels_; ++pixel) {
      for_each_tap(pixel, [&, this](Index tap, Index offset) {
        for (Index c = mine.begin; offset >= 0 && c < mine.end; ++c)
          to.data[offset + c] += window_gradient[(tap * inputs + c) * lanes_ + pixel];
      });
    }
  }

  ConvolutionSpec spec_;
  int rows_;
  int pixels_;
  /// The pixels, rounded up to whole registers.
  int lanes_;
  int fan_in_;
};

}  // namespace semisup::eigen
