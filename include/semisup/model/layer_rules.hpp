#pragma once

#include <semisup/backend/operations.hpp>
#include <semisup/core/clock.hpp>

// The layers that are simple enough to be rules, so that no backend has to supply them.
namespace semisup {

template <class T>
SEMISUP_HOST_DEVICE void write_gradient(GradientTarget<T> to, Index at, float value) {
  to.data[at] = static_cast<T>(to.accumulate ? value + static_cast<float>(to.data[at]) : value);
}

/// Its own backward pass too: the mask is drawn again, not stored. An item is eight values.
template <class T>
struct DropoutRule {
  static constexpr int values_per_item = 8;

  const T* from;
  GradientTarget<T> to;
  Index count;
  float rate;
  const Clock* clock;
  int view;
  int layer;
  /// As in PassOptions, for rows of `width` values.
  const int* slots;
  Index width;

  SEMISUP_HOST_DEVICE void operator()(Index item) const {
    const Index first = item * values_per_item;
    const auto size = static_cast<int>(smaller<Index>(values_per_item, count - first));
    if (slots == nullptr || width % values_per_item == 0) {
      const RandomBits bits = draw(in_whole_batch(first));
      for (int k = 0; k < size; ++k) write(first + k, bits, k);
      return;
    }
    for (Index at = first; at < first + size; ++at) {
      const Index place = in_whole_batch(at);
      write(at, draw(place), static_cast<int>(place % values_per_item));
    }
  }

 private:
  SEMISUP_HOST_DEVICE Index in_whole_batch(Index at) const {
    return slots == nullptr ? at : slots[at / width] * width + at % width;
  }

  SEMISUP_HOST_DEVICE SEMISUP_INLINE RandomBits draw(Index place) const {
    if (rate == 0) return {};
    return clock->key(Purpose::dropout, view)
        .bits(static_cast<std::uint32_t>(place / values_per_item),
              static_cast<std::uint32_t>(layer));
  }

  SEMISUP_HOST_DEVICE SEMISUP_INLINE void write(Index at, const RandomBits& bits, int k) const {
    const auto threshold = static_cast<std::uint32_t>(rate * 65536);
    const bool kept = (bits.word[k / 2] >> (k % 2 * 16) & 0xFFFFU) >= threshold;
    write_gradient(to, at,
                   static_cast<float>(from[at]) * (1 / (1 - rate)) * static_cast<float>(kept));
  }
};

template <class T>
struct AveragePoolRule {
  const T* input;
  T* output;
  Shape shape;

  SEMISUP_HOST_DEVICE void operator()(Index item) const {
    const T* first = input + item / shape.channels * shape.size() + item % shape.channels;
    float sum = 0;
    for (Index pixel = 0; pixel < shape.pixels(); ++pixel) {
      sum += static_cast<float>(first[pixel * shape.channels]);
    }
    output[item] = static_cast<T>(sum / static_cast<float>(shape.pixels()));
  }
};

/// An item is a few channels of one pixel.
template <class T>
struct AveragePoolGradientRule {
  static constexpr int channels_per_item = 16;

  const T* output_gradient;
  GradientTarget<T> to;
  Shape shape;

  SEMISUP_HOST_DEVICE int items_per_pixel() const {
    return ceil_div(shape.channels, channels_per_item);
  }

  SEMISUP_HOST_DEVICE void operator()(Index item) const {
    const Index pixel = item / items_per_pixel();
    const int first = static_cast<int>(item % items_per_pixel()) * channels_per_item;
    const T* above = output_gradient + pixel / shape.pixels() * shape.channels;
    const float share = 1 / static_cast<float>(shape.pixels());
    for (int c = first; c < smaller(first + channels_per_item, shape.channels); ++c) {
      write_gradient(to, pixel * shape.channels + c, static_cast<float>(above[c]) * share);
    }
  }
};

/// Uniform, with the given variance.
struct DrawWeights {
  float* weights;
  Index first;
  float variance;
  RandomKey key;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    weights[first + index] = sqrtf(3 * variance) * (2 * key.uniform(first + index) - 1);
  }
};

}  // namespace semisup
