#pragma once

#include <algorithm>
#include <semisup/backend/eigen/lanes.hpp>
#include <semisup/backend/eigen/team.hpp>
#include <semisup/backend/norm_rules.hpp>

namespace semisup::eigen {

/// Batch norm, leaky ReLU and max pooling together. `Pool` is the window's side when that is 1 or
/// 2, which unrolls its loops, and 0 for any other window.
template <int Pool>
class ActivationKernel {
 public:
  constexpr explicit ActivationKernel(const ActivationSpec& spec)
      : spec_{spec}, channels_{spec.input.channels}, stride_{round_up(channels_, 16)} {}

  /// Each thread keeps two sums and four coefficients per channel.
  [[nodiscard]] constexpr ScratchSize scratch() const { return {.per_thread = Index{6} * stride_}; }

  void forward(Team team, const Workers& workers, const ActivationForward<float>& pass) const {
    if (spec_.normalizes && pass.mode != NormMode::replay) save_statistics(team, workers, pass);
    const float* affine = prepare_affine(workers.own(team.member), pass.norm);
    for_each_line(team, pass.rows, [&, *this](const Line line, int c) {
      const Lanes scale = load(affine + c);
      const Lanes shift = load(affine + stride_ + c);
      const Lanes slope = splat(spec_.slope);
      const float* in = pass.input + line.input + c;
      float* out = pass.output + line.output + c;
      for (int x = 0; x < line.windows; ++x, in += window_step(), out += channels_) {
        Lanes best = mul_add(stream(in), scale, shift);
        prefetch(out, lookahead());
        for_each_in_window(1, [&, this](Index at) {
          best = maximum(best, mul_add(stream(in + at), scale, shift));
        });
        store(out, maximum(best, best * slope), channels_ - c);
      }
    });
  }

  void backward(Team team, const Workers& workers, const ActivationBackward<float>& pass) const {
    float* own = workers.own(team.member);
    const float* affine = prepare_affine(own, pass.norm);
    float* drift = own + Index{4} * stride_;
    std::fill_n(drift, 2 * stride_, 0.F);
    if (spec_.normalizes) {
      sum_gradients(team, own, affine, pass);
      team.wait();
      const Index pixels = pass.rows * spec_.input.pixels();
      for (int c = 0; c < channels_; ++c) {
        const NormSums sums = total(team, workers, c);
        if (team.member == 0)
          store_norm_gradient(pass.norm, channels_, c, sums, pass.parameter_gradient);
        const Affine term = norm_drift(pass.norm, pass.mode, channels_, c, sums, pixels);
        drift[c] = term.scale;
        drift[stride_ + c] = term.shift;
      }
    }
    if (pass.input_gradient.accumulate) {
      spread_gradient<true>(team, affine, drift, pass);
    } else {
      spread_gradient<false>(team, affine, drift, pass);
    }
  }

 private:
  /// A run of pooling windows, side by side.
  struct Line {
    Index input;
    Index output;
    int windows;
    /// Whether it is the last in its image.
    bool last;
  };

  static constexpr int run_pixels = 16;

  /// Loads, and prefetches the same place two lines on: processors do not follow the jumps from
  /// pixel to pixel and back.
  SEMISUP_INLINE Lanes stream(const float* from) const {
    prefetch(from, lookahead());
    return load(from);
  }

  [[nodiscard]] Index lookahead() const {
    return Pool == 1 ? Index{2} * run_pixels * channels_ : 2 * pool_height() * line_step();
  }

  [[nodiscard]] int pool_height() const { return Pool > 0 ? Pool : spec_.pool_height; }
  [[nodiscard]] int pool_width() const { return Pool > 0 ? Pool : spec_.pool_width; }
  [[nodiscard]] Index window_step() const { return Index{pool_width()} * channels_; }
  [[nodiscard]] Index line_step() const { return Index{spec_.input.width} * channels_; }

  /// Calls `body(offset)` for the pixels of a window, from number `first` on.
  template <class Body>
  SEMISUP_INLINE void for_each_in_window(int first, const Body& body) const {
    const auto visit = [&, this](int k) __attribute__((always_inline)) {
      body(k / pool_width() * line_step() + Index{k % pool_width()} * channels_);
    };
    if constexpr (Pool > 0) {
      SEMISUP_UNROLL
      for (int k = first; k < Pool * Pool; ++k) visit(k);
    } else {
      for (int k = first; k < pool_height() * pool_width(); ++k) visit(k);
    }
  }

  /// Calls `body(line, first channel)` for this thread's share.
  template <class Body>
  SEMISUP_INLINE void for_each_line(Team team, int rows, const Body body) const {
    const auto visit = [&](const Line& line) __attribute__((always_inline)) {
      for (int c = 0; c < channels_; c += lane_count) body(line, c);
    };
    if constexpr (Pool == 1) {
      const Range mine = team.share(rows * spec_.input.pixels());
      for (Index pixel = mine.begin; pixel < mine.end; pixel += run_pixels) {
        const auto count = static_cast<int>(smaller<Index>(run_pixels, mine.end - pixel));
        visit({pixel * channels_, pixel * channels_, count, false});
      }
    } else {
      const Shape out = spec_.output();
      const Range mine = team.share(rows);
      for (Index image = mine.begin; image < mine.end; ++image) {
        for (Index y = 0; y < out.height; ++y) {
          visit({image * spec_.input.size() + y * pool_height() * line_step(),
                 (image * out.height + y) * out.width * channels_, out.width, y + 1 == out.height});
        }
      }
    }
  }

  [[nodiscard]] NormSums total(Team team, const Workers& workers, int channel) const {
    NormSums sums;
    for (int member = 0; member < team.size; ++member) {
      sums.plain += workers.own(member)[channel];
      sums.weighted += workers.own(member)[stride_ + channel];
    }
    return sums;
  }

  SEMISUP_INLINE void add_sums(float* own, int c, Lanes plain, Lanes weighted) const {
    store(own + c, load(own + c) + plain);
    store(own + stride_ + c, load(own + stride_ + c) + weighted);
  }

  void save_statistics(Team team, const Workers& workers,
                       const ActivationForward<float>& pass) const {
    const Index pixels = pass.rows * spec_.input.pixels();
    if (pass.mode != NormMode::evaluate) {
      sum_inputs(team.share(pixels), pass.input, workers.own(team.member));
      team.wait();
    }
    const Range mine = team.share(channels_, 16);
    for (auto c = static_cast<int>(mine.begin); c < mine.end; ++c) {
      save_norm_statistics(pass.norm, pass.mode, channels_, c, pass.input[c],
                           total(team, workers, c), pixels);
    }
    team.wait();
  }

  /// Sums are taken about the first pixel, so that a large mean does not swamp the variance.
  void sum_inputs(Range pixels, const float* input, float* own) const {
    std::fill_n(own, 2 * stride_, 0.F);
    const int channels = channels_;
    for (Index pixel = pixels.begin; pixel < pixels.end; pixel += run_pixels) {
      const auto count = smaller<Index>(run_pixels, pixels.end - pixel);
      for (int c = 0; c < channels; c += lane_count) {
        const Lanes origin = load(input + c);
        Lanes sum{};
        Lanes squares{};
        for (Index k = pixel; k < pixel + count; ++k) {
          const Lanes value = stream(input + k * channels + c) - origin;
          sum += value;
          squares = mul_add(value, value, squares);
        }
        add_sums(own, c, sum, squares);
      }
    }
  }

  const float* prepare_affine(float* own, const NormBuffers& norm) const {
    float* affine = own + Index{2} * stride_;
    std::fill_n(affine, stride_, 1.F);
    std::fill_n(affine + stride_, stride_, 0.F);
    for (int c = 0; spec_.normalizes && c < channels_; ++c) {
      const Affine map = norm_affine(norm, channels_, c);
      affine[c] = map.scale;
      affine[stride_ + c] = map.shift;
    }
    return affine;
  }

  void sum_gradients(Team team, float* own, const float* affine,
                     const ActivationBackward<float>& pass) const {
    std::fill_n(own, 2 * stride_, 0.F);
    for_each_line(team, pass.rows, [&, *this](const Line line, int c) {
      const Lanes scale = load(affine + c);
      const Lanes shift = load(affine + stride_ + c);
      const Lanes mean = load(pass.norm.saved + c);
      const Lanes slope = splat(spec_.slope);
      const float* in = pass.input + line.input + c;
      const float* above = pass.output_gradient + line.output + c;
      Lanes plain{};
      Lanes weighted{};
      for (int x = 0; x < line.windows; ++x, in += window_step(), above += channels_) {
        prefetch(above, lookahead());
        Lanes winner = stream(in);
        Lanes best = mul_add(winner, scale, shift);
        for_each_in_window(1, [&, this](Index at) {
          const Lanes value = stream(in + at);
          const Lanes mapped = mul_add(value, scale, shift);
          winner = mapped > best ? value : winner;
          best = maximum(best, mapped);
        });
        const Lanes gradient = best > 0 ? load(above) : load(above) * slope;
        plain += gradient;
        weighted = mul_add(gradient, winner - mean, weighted);
      }
      add_sums(own, c, plain, weighted);
    });
  }

  template <bool Accumulate>
  void spread_gradient(Team team, const float* affine, const float* drift,
                       const ActivationBackward<float>& pass) const {
    for_each_line(team, pass.rows, [&, *this](const Line line, int c) {
      const Lanes scale = load(affine + c);
      const Lanes shift = load(affine + stride_ + c);
      const Lanes leaky_scale = scale * splat(spec_.slope);
      const Lanes drift_scale = load(drift + c);
      const Lanes drift_shift = load(drift + stride_ + c);
      const float* in = pass.input + line.input + c;
      float* out = pass.input_gradient.data + line.input + c;
      const auto write = [&, this](Index at, Lanes gradient) __attribute__((always_inline)) {
        prefetch(out + at, lookahead());
        if constexpr (Accumulate) gradient += load(out + at);
        store(out + at, mul_add(stream(in + at), drift_scale, drift_shift) + gradient,
              channels_ - c);
      };
      const float* above = pass.output_gradient + line.output + c;
      for (int x = 0; x < line.windows; ++x) {
        const Index window = x * window_step();
        const auto mapped = [&](Index at) { return mul_add(load(in + window + at), scale, shift); };
        Lanes best = mapped(0);
        for_each_in_window(1, [&](Index at) { best = maximum(best, mapped(at)); });
        Lanes gradient = stream(above + Index{x} * channels_) * (best > 0 ? scale : leaky_scale);
        // Only the first of equal pixels gets the gradient.
        for_each_in_window(0, [&](Index at) {
          const Lanes share = Pool == 1 ? gradient : (mapped(at) == best ? gradient : Lanes{});
          gradient -= share;
          write(window + at, share);
        });
      }
      if constexpr (Pool != 1) for_each_left_over(line, [&](Index at) { write(at, Lanes{}); });
    });
  }

  /// The pixels to the right of a line, and below the last one, that fill no window.
  template <class Body>
  SEMISUP_INLINE void for_each_left_over(const Line& line, const Body& body) const {
    const int height = pool_height() + (line.last ? spec_.input.height % pool_height() : 0);
    for (int y = 0; y < height; ++y) {
      for (int x = y < pool_height() ? line.windows * pool_width() : 0; x < spec_.input.width;
           ++x) {
        body(y * line_step() + Index{x} * channels_);
      }
    }
  }

  ActivationSpec spec_;
  int channels_;
  int stride_;
};

}  // namespace semisup::eigen
