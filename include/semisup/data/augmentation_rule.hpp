#pragma once

#include <semisup/data/sample.hpp>

namespace semisup {

/// Draws each sample's changes, and writes it with them. `Limits` is StrongAugmentation.
template <class Limits>
struct AugmentationRule {
  Limits limits;
  Shape shape;

  /// amplitude * sin(frequency * position + phase)
  struct Wave {
    float amplitude;
    float frequency;
    float phase;
  };

  struct Draw {
    bool flipped;
    bool warped;
    int shift_x, shift_y;
    /// From the output's position to the source's, both about the center.
    float xx, xy, yx, yy, x0, y0;
    Wave sideways, upward;
    float curve, gain, offset;
    float channel_gains[3];
    int cut_left, cut_right, cut_top, cut_bottom;
    RandomStream rest;
  };

  SEMISUP_HOST_DEVICE Draw draw(RandomStream& random) const {
    Draw choice{};
    if (shape.height > 1) {
      choice.flipped = random.uniform() < 0.5F && limits.flip;
      choice.shift_x = draw_shift(random, shape.width);
      choice.shift_y = draw_shift(random, shape.height);
      choice.warped =
          random.uniform() < limits.warp_share && smaller(shape.height, shape.width) > 1;
      if (choice.warped) draw_warp(random, choice);
      choice.curve = expf(random.symmetric(limits.gamma));
      choice.gain = expf(random.symmetric(limits.contrast));
      choice.offset = random.symmetric(limits.brightness);
      for (float& gain : choice.channel_gains) {
        gain = shape.channels > 1 ? expf(random.symmetric(limits.color)) : 1;
      }
      draw_cut(random, shape.width, choice.cut_left, choice.cut_right);
      draw_cut(random, shape.height, choice.cut_top, choice.cut_bottom);
    }
    choice.rest = random;
    return choice;
  }

  template <class Value, class T>
  SEMISUP_HOST_DEVICE void operator()(const Draw& choice, const Sample<Value>& sample,
                                      Line<T> line) const {
    if (shape.is_flat()) return perturb_row(choice.rest, sample, line);
    if (shape.height == 1) return perturb_window(choice.rest, sample, line);
    for (int first = 0; first < shape.width; first += run) {
      for (int c = 0; c < shape.channels; ++c) {
        const int count = smaller(run, shape.width - first);
        const Run at{line.y, first, count, c};
        float values[run]{};
        if (choice.warped) {
          read_warped(choice, sample, at, values);
        } else {
          read_shifted(choice, sample, at, values);
        }
        recolor(choice, sample.statistics[c], at, values);
        for (int k = 0; k < count; ++k) line.set(first + k, c, values[k]);
      }
    }
  }

 private:
  /// Pixels are handled in runs of a fixed length, so that the arithmetic vectorizes.
  static constexpr int run = 32;

  struct Run {
    int y;
    int first;
    int count;
    int channel;
  };

  SEMISUP_HOST_DEVICE float fill_of(ChannelStatistics channel) const {
    return channel.low + limits.fill * (channel.high - channel.low);
  }

  SEMISUP_HOST_DEVICE int draw_shift(RandomStream& random, int side) const {
    const int least = limits.shift > 0 && side > 4 ? 1 : 0;
    const int most =
        larger(static_cast<int>(roundf(limits.shift * static_cast<float>(side))), least);
    return random.below(2 * most + 1) - most;
  }

  SEMISUP_HOST_DEVICE Wave draw_wave(RandomStream& random, int across, int along) const {
    const float amplitude = random.symmetric(limits.wave * static_cast<float>(across));
    const float periods = 0.5F + random.uniform();
    return {amplitude, 2 * pi * periods / static_cast<float>(along), random.symmetric(pi)};
  }

  SEMISUP_HOST_DEVICE void draw_warp(RandomStream& random, Draw& choice) const {
    const int only = random.below(3);
    float amounts[3] = {limits.rotation_degrees * pi / 180, limits.shear_degrees * pi / 180,
                        limits.zoom};
    for (int k = 0; k < 3; ++k) {
      amounts[k] = limits.one_distortion && k != only ? 0 : random.symmetric(amounts[k]);
    }
    const float stretch = random.symmetric(limits.aspect);
    const float scale_x = expf(amounts[2] + stretch);
    const float scale_y = expf(amounts[2] - stretch);
    const float cosine = cosf(amounts[0]);
    const float sine = sinf(amounts[0]);
    const float shear = tanf(amounts[1]);
    const float mirror = choice.flipped ? -1 : 1;
    choice.xx = mirror * scale_x * cosine;
    choice.xy = scale_x * (shear * cosine - sine);
    choice.yx = mirror * scale_y * sine;
    choice.yy = scale_y * (shear * sine + cosine);
    choice.x0 = static_cast<float>(choice.shift_x) + random.symmetric(1);
    choice.y0 = static_cast<float>(choice.shift_y) + random.symmetric(1);
    choice.sideways = draw_wave(random, shape.width, shape.height);
    choice.upward = draw_wave(random, shape.height, shape.width);
  }

  SEMISUP_HOST_DEVICE void draw_cut(RandomStream& random, int side, int& begin, int& end) const {
    const auto length = static_cast<int>(ceilf(limits.cutout * static_cast<float>(side) - 0.1F));
    begin = random.below(side) - length / 2;
    end = begin + length;
  }

  template <class Value>
  SEMISUP_HOST_DEVICE void read_shifted(const Draw& choice, const Sample<Value>& sample, Run at,
                                        float* values) const {
    const int y = at.y + choice.shift_y;
    const float outside = fill_of(sample.statistics[at.channel]);
    const int width = y >= 0 && y < shape.height ? shape.width : 0;
    const int step = choice.flipped ? -1 : 1;
    int x = (choice.flipped ? shape.width - 1 - at.first : at.first) + choice.shift_x;
    for (int k = 0; k < at.count; ++k, x += step) {
      values[k] = x >= 0 && x < width ? sample(y, x, at.channel) : outside;
    }
  }

  /// Within 0.06 of sin(angle); smooth, and cheap enough to take for each pixel.
  SEMISUP_HOST_DEVICE static float bend(Wave wave, float position) {
    const float turns = (wave.frequency * position + wave.phase) / (2 * pi) + 1;
    const float part = 2 * (turns - static_cast<float>(static_cast<int>(turns))) - 1;
    return wave.amplitude * -4 * part * (1 - fabsf(part));
  }

  template <class Value>
  SEMISUP_HOST_DEVICE void read_warped(const Draw& choice, const Sample<Value>& sample, Run at,
                                       float* values) const {
    const float center_x = static_cast<float>(shape.width - 1) / 2;
    const float center_y = static_cast<float>(shape.height - 1) / 2;
    const float y = static_cast<float>(at.y) - center_y;
    const float line_x = center_x + choice.x0 + choice.xy * y + bend(choice.sideways, y + center_y);
    const float line_y = center_y + choice.y0 + choice.yy * y;
    Taps across;
    Taps down;
    for (int k = 0; k < run; ++k) {
      const auto x = static_cast<float>(at.first + k);
      across.set(k, line_x + choice.xx * (x - center_x), shape.width);
      down.set(k, line_y + choice.yx * (x - center_x) + bend(choice.upward, x), shape.height);
    }
    const float outside = fill_of(sample.statistics[at.channel]);
    for (int k = 0; k < at.count; ++k) {
      const int left = across.first[k];
      const int top = down.first[k];
      const float upper = across.near[k] * sample(top, left, at.channel) +
                          across.far[k] * sample(top, left + 1, at.channel);
      const float lower = across.near[k] * sample(top + 1, left, at.channel) +
                          across.far[k] * sample(top + 1, left + 1, at.channel);
      const float inside = (across.near[k] + across.far[k]) * (down.near[k] + down.far[k]);
      values[k] = down.near[k] * upper + down.far[k] * lower + (1 - inside) * outside;
    }
  }

  /// Linear interpolation along one axis. The two pixels are always inside the image; their
  /// weights fade to zero outside it.
  struct Taps {
    int first[run];
    float near[run];
    float far[run];

    SEMISUP_HOST_DEVICE SEMISUP_INLINE void set(int k, float position, int side) {
      first[k] = clamped(static_cast<int>(position), 0, side - 2);
      const float offset = position - static_cast<float>(first[k]);
      near[k] = positive_part(1 - fabsf(offset));
      far[k] = positive_part(1 - fabsf(offset - 1));
    }
  };

  /// Without a comparison, which would keep GCC from vectorizing.
  SEMISUP_HOST_DEVICE static float positive_part(float value) { return (value + fabsf(value)) / 2; }

  SEMISUP_HOST_DEVICE void recolor(const Draw& choice, ChannelStatistics channel, Run at,
                                   float* values) const {
    const float range = channel.high - channel.low;
    const float to_unit = range > 0 ? 1 / range : 0;
    const float gain = choice.gain * choice.channel_gains[at.channel % 3];
    const float curve = choice.curve;
    const float offset = choice.offset;
    const float cover = limits.fill;
    const bool crosses_cut = at.y >= choice.cut_top && at.y < choice.cut_bottom;
    const int cut_begin = choice.cut_left - at.first;
    const int cut_end = crosses_cut ? choice.cut_right - at.first : cut_begin;
    for (int k = 0; k < run; ++k) {
      const float unit = (values[k] - channel.low) * to_unit;
      const float toned = gain * unit / (unit + curve * (1 - unit)) + offset;
      const float clipped = positive_part(toned) - positive_part(toned - 1);
      const int shown = static_cast<int>(k < cut_begin) | static_cast<int>(k >= cut_end);
      values[k] = channel.low + range * (cover + (clipped - cover) * static_cast<float>(shown));
    }
  }

  template <class Value, class T>
  SEMISUP_HOST_DEVICE void perturb_row(RandomStream random, const Sample<Value>& sample,
                                       Line<T> line) const {
    const auto threshold = static_cast<std::uint32_t>(limits.masking * 512);
    for (int c = 0; c < shape.channels; ++c) {
      // The normal draw uses the high 23 bits, which leaves 9 for the mask.
      const std::uint32_t bits = random.next();
      const float scale = sample.statistics[c].scale;
      const float noise = scale > 0 ? limits.noise * to_normal(bits) / scale : 0;
      const bool kept = bits % 512 >= threshold;
      line.set(0, c, (sample(0, 0, c) + noise) * static_cast<float>(kept));
    }
  }

  /// Past the window's ends, its first and last values go on.
  template <class Value, class T>
  SEMISUP_HOST_DEVICE void perturb_window(RandomStream random, const Sample<Value>& sample,
                                          Line<T> line) const {
    const int shift = draw_shift(random, shape.width);
    for (int c = 0; c < shape.channels; ++c) {
      const float gain = expf(random.symmetric(limits.amplitude));
      const float scale = sample.statistics[c].scale;
      const float jitter = scale > 0 ? limits.noise / scale : 0;
      for (int x = 0; x < shape.width; ++x) {
        const float value = sample(0, clamped(x + shift, 0, shape.width - 1), c);
        line.set(x, c, gain * value + jitter * random.normal());
      }
    }
  }
};

}  // namespace semisup
