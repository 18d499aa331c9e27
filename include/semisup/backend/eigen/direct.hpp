#pragma once

#include <algorithm>
#include <semisup/backend/eigen/matrix_kernels.hpp>
#include <semisup/backend/eigen/product.hpp>

namespace semisup::eigen {

/// Any convolution. A thread copies a few images onto a zero-bordered canvas, and the product
/// reads the windows there through two tables: where each window starts, and where each of its
/// values lies from that start.
class DirectKernel {
 public:
  constexpr explicit DirectKernel(const ConvolutionSpec& spec)
      : spec_{spec},
        output_{spec.output()},
        skip_{spec.taps() == 1 && spec.vertical.padding + spec.horizontal.padding == 0
                  ? larger(spec.vertical.stride, spec.horizontal.stride)
                  : 1},
        pixel_stride_{spec.input.channels % 64 == 0 ? spec.input.channels + 16
                                                    : spec.input.channels},
        line_stride_{(ceil_div(spec.input.width, skip_) + 2 * spec.horizontal.padding) *
                     pixel_stride_},
        image_stride_{(ceil_div(spec.input.height, skip_) + 2 * spec.vertical.padding) *
                      line_stride_},
        pixels_{static_cast<int>(output_.pixels())},
        fan_in_{static_cast<int>(spec.fan_in())},
        group_{ceil_div(96, pixels_)} {}

  [[nodiscard]] constexpr ScratchSize scratch(int /*rows*/, bool input_gradient) const {
    const bool by_windows = input_gradient && is_thin();
    return {.shared = input_gradient ? transposed_size(transposed_spec()) : 0,
            .per_thread = partial_size() + canvas_size() + tables_size() +
                          (by_windows ? Index{window_run} * whole_lanes(fan_in_) : 0)};
  }

  void forward(Team team, const Workers& workers, const ConvolutionForward<float>& pass) const {
    const Desk desk = prepare(workers.own(team.member));
    for_each_group(team, pass.rows, [&, this](Index image, int images) {
      paint(pass.input, image, images, desk.canvas);
      const Index first = image * output_.size();
      multiply({.rows = images * pixels_,
                .columns = spec_.channels,
                .depth = fan_in_,
                .left = desk.canvas,
                .left_rows = {.table = desk.windows},
                .left_depth = {.table = desk.values},
                .right = pass.weights,
                .right_stride = spec_.channels,
                .out = pass.output + first,
                .out_rows = {spec_.channels},
                .start = pass.addend != nullptr ? pass.addend + first : pass.bias,
                .start_is_one_row = pass.addend == nullptr});
    });
  }

  void backward(Team team, const Workers& workers, const ConvolutionBackward<float>& pass) const {
    const Desk desk = prepare(workers.own(team.member));
    if (pass.weight_gradient.data != nullptr) {
      weight_gradient(team, desk, pass);
      team.wait();
      sum_rows(team, workers.own(0), team.size, workers.per_thread_stride, spec_.weight_count(),
               pass.weight_gradient);
    }
    if (pass.input_gradient.data != nullptr) {
      transpose_weights(team, transposed_spec(), pass.weights, workers.shared);
      team.wait();
      input_gradient(team, desk, workers.shared, pass);
    }
  }

 private:
  /// One thread's scratch.
  struct Desk {
    float* partial_gradient;
    float* canvas;
    int* windows;
    int* values;
    float* window_gradient;
  };

  static constexpr int window_run = 96;

  /// Whether a pixel fills less than a register. The input's gradient then comes window by window,
  /// not tap by tap.
  [[nodiscard]] constexpr bool is_thin() const {
    return lane_count > 1 && spec_.input.channels < smaller(lane_count, 8);
  }

  [[nodiscard]] constexpr ConvolutionSpec transposed_spec() const {
    return is_thin() ? ConvolutionSpec{{1, 1, fan_in_}, spec_.channels} : spec_;
  }

  [[nodiscard]] constexpr Index tables_size() const { return Index{group_} * pixels_ + fan_in_; }

  [[nodiscard]] constexpr Index partial_size() const {
    return round_up<Index>(spec_.weight_count(), 16);
  }
  [[nodiscard]] constexpr Index canvas_size() const {
    return round_up<Index>(Index{group_} * image_stride_, 16);
  }

  [[nodiscard]] int tap_offset(int tap) const {
    return tap / spec_.horizontal.size * line_stride_ + tap % spec_.horizontal.size * pixel_stride_;
  }

  Desk prepare(float* memory) const {
    float* canvas = memory + partial_size();
    auto* windows = reinterpret_cast<int*>(canvas + canvas_size());
    const Desk desk{memory, canvas, windows, windows + Index{group_} * pixels_,
                    canvas + canvas_size() + tables_size()};
    std::fill_n(canvas, canvas_size(), 0.F);
    const int down = ceil_div(spec_.vertical.stride, skip_) * line_stride_;
    const int across = ceil_div(spec_.horizontal.stride, skip_) * pixel_stride_;
    for (int image = 0; image < group_; ++image) {
      for (int y = 0; y < output_.height; ++y) {
        for (int x = 0; x < output_.width; ++x) {
          *windows++ = image * image_stride_ + y * down + x * across;
        }
      }
    }
    int* values = desk.values;
    for (int tap = 0; tap < spec_.taps(); ++tap) {
      const int first = tap_offset(tap);
      for (int c = 0; c < spec_.input.channels; ++c) *values++ = first + c;
    }
    return desk;
  }

  template <class Body>
  void for_each_group(Team team, int rows, const Body& body) const {
    const Range mine = team.share(rows);
    for (Index image = mine.begin; image < mine.end; image += group_) {
      body(image, static_cast<int>(smaller<Index>(group_, mine.end - image)));
    }
  }

  /// Calls `body(offset in the tensor, offset on the canvas, floats)` for each unbroken run.
  template <class Body>
  void for_each_run(Index first_image, int images, const Body& body) const {
    const Shape in = spec_.input;
    const int run = skip_ == 1 && pixel_stride_ == in.channels ? in.width : 1;
    for (Index image = 0; image < images; ++image) {
      Index line = image * image_stride_ + Index{spec_.vertical.padding} * line_stride_ +
                   Index{spec_.horizontal.padding} * pixel_stride_;
      for (Index y = 0; y < in.height; y += skip_, line += line_stride_) {
        const Index pixel = ((first_image + image) * in.height + y) * in.width;
        Index canvas = line;
        for (int x = 0; x < in.width; x += run * skip_, canvas += pixel_stride_) {
          body((pixel + x) * in.channels, canvas, run * in.channels);
        }
      }
    }
  }

  void paint(const float* input, Index first_image, int images, float* canvas) const {
    for_each_run(first_image, images, [=](Index from, Index to, int count) {
      for (int k = 0; k < count; k += lane_count) {
        store(canvas + to + k, load(input + from + k), count - k);
      }
    });
  }

  void weight_gradient(Team team, const Desk& desk, const ConvolutionBackward<float>& pass) const {
    std::fill_n(desk.partial_gradient, spec_.weight_count(), 0.F);
    for_each_group(team, pass.rows, [&, this](Index image, int images) {
      paint(pass.input, image, images, desk.canvas);
      multiply({.rows = fan_in_,
                .columns = spec_.channels,
                .depth = images * pixels_,
                .left = desk.canvas,
                .left_rows = {.table = desk.values},
                .left_depth = {.table = desk.windows},
                .right = pass.output_gradient + image * output_.size(),
                .right_stride = spec_.channels,
                .out = desk.partial_gradient,
                .out_rows = {spec_.channels},
                .start = desk.partial_gradient});
    });
  }

  void spread_taps(const Desk& desk, const float* above, int pixels,
                   const float* transposed) const {
    const Index stride = spread_stride(spec_.input.channels);
    for (int tap = 0; tap < spec_.taps(); ++tap) {
      float* out = desk.canvas + tap_offset(tap);
      multiply({.rows = pixels,
                .columns = spec_.input.channels,
                .depth = spec_.channels,
                .left = above,
                .left_rows = {spec_.channels},
                .right = transposed + Index{tap} * spec_.channels * stride,
                .right_stride = stride,
                .out = out,
                .out_rows = {.table = desk.windows},
                .start = out});
    }
  }

  void spread_windows(const Desk& desk, const float* above, int pixels,
                      const float* transposed) const {
    const int width = whole_lanes(fan_in_);
    for (int first = 0; first < pixels; first += window_run) {
      const int count = smaller(window_run, pixels - first);
      multiply({.rows = count,
                .columns = width,
                .depth = spec_.channels,
                .left = above + Index{first} * spec_.channels,
                .left_rows = {spec_.channels},
                .right = transposed,
                .right_stride = spread_stride(fan_in_),
                .out = desk.window_gradient,
                .out_rows = {width}});
      for (int value = 0; value < fan_in_; ++value) {
        float* to = desk.canvas + desk.values[value];
        const float* from = desk.window_gradient + value;
        SEMISUP_UNROLL_BY(4)
        for (Index at = 0; at < count; ++at) to[desk.windows[first + at]] += from[at * width];
      }
    }
  }

  void input_gradient(Team team, const Desk& desk, const float* transposed,
                      const ConvolutionBackward<float>& pass) const {
    const GradientTarget<float> target = pass.input_gradient;
    for_each_group(team, pass.rows, [&, this](Index image, int images) {
      std::fill_n(desk.canvas, canvas_size(), 0.F);
      const float* above = pass.output_gradient + image * output_.size();
      is_thin() ? spread_windows(desk, above, images * pixels_, transposed)
                : spread_taps(desk, above, images * pixels_, transposed);
      if (skip_ > 1 && !target.accumulate) {
        std::fill_n(target.data + image * spec_.input.size(), images * spec_.input.size(), 0.F);
      }
      for_each_run(image, images, [=](Index to, Index from, int count) {
        for (int k = 0; k < count; k += lane_count) {
          const Lanes before = target.accumulate ? load(target.data + to + k) : Lanes{};
          store(target.data + to + k, before + load(desk.canvas + from + k), count - k);
        }
      });
    });
  }

  ConvolutionSpec spec_;
  Shape output_;
  /// A strided 1 x 1 window reads only every skip-th pixel, so only those are painted.
  int skip_;
  int pixel_stride_;
  int line_stride_;
  int image_stride_;
  int pixels_;
  int fan_in_;
  /// Images on the canvas: enough for the weights to be reused.
  int group_;
};

}  // namespace semisup::eigen
