#pragma once

#include <semisup/backend/cudnn/channel_sums.hpp>

// Batch norm, leaky ReLU and max pooling together, for a thread that keeps to a few channels.
namespace semisup::cudnn {

/// Cuts the images into pooling windows. Cells at the right and bottom edges may be too small for
/// a window: they give no output, but batch norm still sends them a gradient.
struct Cells {
  Shape input;
  int height;
  int width;

  struct Cell {
    /// Offsets of channel 0. `output` is negative for a cell that is too small.
    int input;
    int output;
    int height;
    int width;
  };

  SEMISUP_HOST_DEVICE int down() const { return ceil_div(input.height, height); }
  SEMISUP_HOST_DEVICE int across() const { return ceil_div(input.width, width); }
  [[nodiscard]] int count(int rows) const { return rows * down() * across(); }

  SEMISUP_HOST_DEVICE Cell operator[](int index) const {
    if (height * width == 1) return {index * input.channels, index * input.channels, 1, 1};
    const int x = index % across();
    const int y = index / across() % down();
    const int image = index / across() / down();
    Cell cell{((image * input.height + y * height) * input.width + x * width) * input.channels, -1,
              smaller(height, input.height - y * height), smaller(width, input.width - x * width)};
    if (cell.height == height && cell.width == width) {
      cell.output =
          ((image * (input.height / height) + y) * (input.width / width) + x) * input.channels;
    }
    return cell;
  }

  /// Calls `body(offset of channel 0)`, line by line.
  template <class Body>
  SEMISUP_HOST_DEVICE SEMISUP_INLINE void for_each_pixel(const Cell& cell, const Body& body) const {
    if (height * width == 1) return body(cell.input);
    for (int y = 0; y < cell.height; ++y) {
      for (int x = 0; x < cell.width; ++x)
        body(cell.input + (y * input.width + x) * input.channels);
    }
  }
};

/// The layer, as both passes see it.
template <class T, int Width>
struct ActivationLayer {
  Cells cells;
  bool normalizes;
  float slope;
  NormBuffers norm;
  const T* input;

  struct Map {
    Floats<Width> scale;
    Floats<Width> shift;
  };

  /// The pixel of a window that is largest once normalized; the first of equal ones.
  struct Winner {
    Floats<Width> input;
    Floats<Width> normalized;
    Pack<int, Width> offset;
  };

  SEMISUP_HOST_DEVICE int channels() const { return cells.input.channels; }

  SEMISUP_HOST_DEVICE Map map(int channel) const {
    Map result{};
    for_each_lane<Width>([&](int lane) { result.scale[lane] = 1; });
    if (!normalizes) return result;
    const Floats<Width> scales = load<Width>(norm.parameters + channel);
    const Floats<Width> shifts = load<Width>(norm.parameters + channels() + channel);
    const Floats<Width> means = load<Width>(norm.saved + channel);
    const Floats<Width> inverse_deviations = load<Width>(norm.saved + channels() + channel);
    for_each_lane<Width>([&](int lane) {
      const float parameters[] = {scales[lane], shifts[lane]};
      float saved[] = {means[lane], inverse_deviations[lane]};
      const Affine affine = norm_affine({parameters, nullptr, saved}, 1, 0);
      result.scale[lane] = affine.scale;
      result.shift[lane] = affine.shift;
    });
    return result;
  }

  SEMISUP_HOST_DEVICE Winner winner(const Cells::Cell& cell, int channel, const Map& by) const {
    Winner best{};
    cells.for_each_pixel(cell, [&](int offset) {
      const Floats<Width> values = load<Width>(input + offset + channel);
      for_each_lane<Width>([&](int lane) {
        const float normalized = fmaf(values[lane], by.scale[lane], by.shift[lane]);
        if (offset == cell.input || normalized > best.normalized[lane]) {
          best.input[lane] = values[lane];
          best.normalized[lane] = normalized;
          best.offset[lane] = offset;
        }
      });
    });
    return best;
  }

  /// `values` times the leaky ReLU's slope at the winner.
  SEMISUP_HOST_DEVICE Floats<Width> gated(Floats<Width> values, const Winner& at) const {
    for_each_lane<Width>([&](int lane) { values[lane] *= at.normalized[lane] > 0 ? 1 : slope; });
    return values;
  }
};

/// Sums are taken about the first pixel, so that a large mean does not swamp the variance.
template <class T, int Width>
struct InputTerms {
  static constexpr int width = Width;

  const T* input;
  int channels;

  SEMISUP_HOST_DEVICE LaneSums<Width> operator()(int channel, Stripe pixels) const {
    const Floats<Width> origin = load<Width>(input + channel);
    LaneSums<Width> sums{};
    for (int pixel = pixels.first; pixel < pixels.end; pixel += pixels.step) {
      const Floats<Width> values = load<Width>(input + pixel * channels + channel);
      for_each_lane<Width>([&](int lane) {
        const float distance = values[lane] - origin[lane];
        sums.plain[lane] += distance;
        sums.weighted[lane] += distance * distance;
      });
    }
    return sums;
  }
};

template <class T>
struct SaveStatistics {
  ActivationForward<T> pass;
  int channels;
  int pixels;

  /// Evaluation has no sums, and runs this as an element rule.
  SEMISUP_HOST_DEVICE void operator()(Index channel, NormSums sums = {}) const {
    save_norm_statistics(pass.norm, pass.mode, channels, static_cast<int>(channel),
                         static_cast<float>(pass.input[channel]), sums, pixels);
  }
};

template <class T, int Width>
struct Activate {
  static constexpr int width = Width;

  ActivationLayer<T, Width> layer;
  T* output;

  SEMISUP_HOST_DEVICE void operator()(int channel, Stripe cells) const {
    const auto map = layer.map(channel);
    for (int index = cells.first; index < cells.end; index += cells.step) {
      const Cells::Cell cell = layer.cells[index];
      if (cell.output < 0) continue;
      const auto winner = layer.winner(cell, channel, map);
      store(output + cell.output + channel, layer.gated(winner.normalized, winner));
    }
  }
};

template <class T, int Width>
struct GradientTerms {
  static constexpr int width = Width;

  ActivationLayer<T, Width> layer;
  const T* output_gradient;

  SEMISUP_HOST_DEVICE LaneSums<Width> operator()(int channel, Stripe cells) const {
    const auto map = layer.map(channel);
    const Floats<Width> mean = load<Width>(layer.norm.saved + channel);
    LaneSums<Width> sums{};
    for (int index = cells.first; index < cells.end; index += cells.step) {
      const Cells::Cell cell = layer.cells[index];
      if (cell.output < 0) continue;
      const Floats<Width> above = load<Width>(output_gradient + cell.output + channel);
      const auto winner = layer.winner(cell, channel, map);
      const Floats<Width> gradient = layer.gated(above, winner);
      for_each_lane<Width>([&](int lane) {
        sums.plain[lane] += gradient[lane];
        sums.weighted[lane] += gradient[lane] * (winner.input[lane] - mean[lane]);
      });
    }
    return sums;
  }
};

template <class T>
struct SaveGradientSums {
  ActivationBackward<T> pass;
  int channels;
  int pixels;
  /// Takes norm_drift()'s scales, then its shifts.
  float* drift;

  SEMISUP_HOST_DEVICE void operator()(int channel, NormSums sums) const {
    store_norm_gradient(pass.norm, channels, channel, sums, pass.parameter_gradient);
    const Affine term = norm_drift(pass.norm, pass.mode, channels, channel, sums, pixels);
    drift[channel] = term.scale;
    drift[channels + channel] = term.shift;
  }
};

template <class T, int Width>
struct SpreadGradient {
  static constexpr int width = Width;

  ActivationLayer<T, Width> layer;
  const T* output_gradient;
  const float* drifts;
  GradientTarget<T> to;

  SEMISUP_HOST_DEVICE void operator()(int channel, Stripe cells) const {
    const auto map = layer.map(channel);
    typename ActivationLayer<T, Width>::Map drift{};
    if (layer.normalizes) {
      drift = {load<Width>(drifts + channel), load<Width>(drifts + layer.channels() + channel)};
    }
    for (int index = cells.first; index < cells.end; index += cells.step) {
      const Cells::Cell cell = layer.cells[index];
      Floats<Width> gradient{};
      if (cell.output >= 0) gradient = load<Width>(output_gradient + cell.output + channel);
      const auto winner = layer.winner(cell, channel, map);
      gradient = layer.gated(gradient, winner);
      layer.cells.for_each_pixel(cell, [&](int offset) {
        const Floats<Width> values = load<Width>(layer.input + offset + channel);
        Floats<Width> result{};
        if (to.accumulate) result = load<Width>(to.data + offset + channel);
        for_each_lane<Width>([&](int lane) {
          result[lane] += values[lane] * drift.scale[lane] + drift.shift[lane];
          if (offset == winner.offset[lane]) result[lane] += gradient[lane] * map.scale[lane];
        });
        store(to.data + offset + channel, result);
      });
    }
  }
};

}  // namespace semisup::cudnn
