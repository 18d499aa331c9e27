#pragma once

#include <semisup/core/policy_set.hpp>
#include <semisup/core/random.hpp>
#include <semisup/data/channel_statistics.hpp>

// What an augmentation reads and writes. Values are in the data's own units, less their
// channel's mean.
namespace semisup {

template <class Value>
struct Sample {
  const Value* data;
  Shape shape;
  Strides strides;
  const ChannelStatistics* statistics;

  SEMISUP_HOST_DEVICE float operator()(int y, int x, int channel) const {
    const Value value = data[y * strides.y + x * strides.x + channel * strides.channel];
    return static_cast<float>(value - statistics[channel].mean);
  }
};

/// One line of a sample in the batch. A table's row is a single line of one pixel.
template <class T>
struct Line {
  int y;
  T* data;
  int channels;
  const ChannelStatistics* statistics;

  SEMISUP_HOST_DEVICE void set(int x, int channel, float value) const {
    data[x * channels + channel] = static_cast<T>(value * statistics[channel].scale);
  }
};

/// The rule makes its random choices once per sample in `draw`, then writes it line by line.
template <class P>
concept Augmentation =
    OfKind<P, AugmentationKind> && Resolvable<P> &&
    requires(const RuleOf<P> rule, RandomStream random, const Sample<float> sample,
             const Line<float> line) { rule(rule.draw(random), sample, line); };

struct NoAugmentation {
  using Kind = AugmentationKind;
  struct Draw {};

  SEMISUP_HOST_DEVICE static Draw draw(RandomStream& /*random*/) { return {}; }

  template <class Value, class T>
  SEMISUP_HOST_DEVICE void operator()(Draw /*draw*/, const Sample<Value>& sample,
                                      Line<T> line) const {
    for (int c = 0; c < sample.shape.channels; ++c) {
      for (int x = 0; x < sample.shape.width; ++x) line.set(x, c, sample(line.y, x, c));
    }
  }

  [[nodiscard]] constexpr Result<NoAugmentation> resolve(const Problem& /*problem*/) const {
    return *this;
  }
};

}  // namespace semisup
