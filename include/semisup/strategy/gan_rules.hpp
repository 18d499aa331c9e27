#pragma once

#include <semisup/core/clock.hpp>
#include <semisup/data/channel_statistics.hpp>
#include <semisup/training/losses.hpp>

// What the GAN does on a backend.
namespace semisup::gan {

template <class T>
struct DrawNoise {
  T* noise;
  const Clock* clock;
  /// The values that other ranks have before these.
  Index before;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    noise[index] = static_cast<T>(clock->key(Purpose::strategy).normal(before + index));
  }
};

/// Squeezes the generator's outputs into each channel's range, as the classifier sees it.
template <class T>
struct Squeeze {
  const T* outputs;
  const ChannelStatistics* statistics;
  int channels;

  struct Point {
    float value;
    float slope;
  };

  SEMISUP_HOST_DEVICE Point operator[](Index index) const {
    const ChannelStatistics channel = statistics[index % channels];
    const float range = (channel.high - channel.low) * channel.scale;
    const float unit = 1 / (1 + expf(-clamped(static_cast<float>(outputs[index]), -15.F, 15.F)));
    return {channel.low * channel.scale + range * unit, range * unit * (1 - unit)};
  }
};

template <class T>
struct WriteFakes {
  Squeeze<T> squeeze;
  T* fakes;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    fakes[index] = static_cast<T>(squeeze[index].value);
  }
};

template <class T>
struct WriteOutputGradient {
  Squeeze<T> squeeze;
  const T* fake_gradient;
  T* output_gradient;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    output_gradient[index] =
        static_cast<T>(static_cast<float>(fake_gradient[index]) * squeeze[index].slope);
  }
};

/// The fakes' features less those of as many real rows, which come first in the batch, summed over
/// the rows. An item is one feature.
template <class T>
struct SumFeatureGaps {
  const T* features;
  float* gaps;
  Index width;
  int pairs;

  SEMISUP_HOST_DEVICE void operator()(Index feature) const {
    float gap = 0;
    for (Index real = 0; real < pairs; ++real) {
      gap += static_cast<float>(features[(pairs + real) * width + feature]) -
             static_cast<float>(features[real * width + feature]);
    }
    gaps[feature] = gap;
  }
};

/// The gradient of the squared distance between the two kinds' mean features.
template <class T>
struct MatchFeatures {
  SumFeatureGaps<T> sums;
  T* gradient;
  int rows;
  /// Of all ranks.
  float all_pairs;

  SEMISUP_HOST_DEVICE void operator()(Index feature) const {
    const float slope = 2 * sums.gaps[feature] / all_pairs / all_pairs;
    for (Index row = 0; row < rows; ++row) {
      gradient[row * sums.width + feature] = static_cast<T>(row / sums.pairs == 1 ? slope : 0);
    }
  }
};

/// Fakes are one more class, whose logit is 0. So a row's odds of being real are the sum of the
/// exponentials of its logits.
struct RealOrFake {
  bool real;
  float entropy_weight{};

  SEMISUP_HOST_DEVICE float operator()(LogitTotal& total, RowView<const float> log_probabilities,
                                       RowView<float> gradient) const {
    const float sign = real ? -1 : 1;
    const float wrong = sign * total.log_sum;
    const float small = expf(-smaller(fabsf(wrong), 30.F));
    total.gradient = sign * (wrong > 0 ? 1 : small) / (1 + small);
    return larger(wrong, 0.F) + log1pf(small) +
           add_entropy(entropy_weight, log_probabilities, gradient);
  }
};

}  // namespace semisup::gan
