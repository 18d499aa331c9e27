#pragma once

#include <semisup/strategy/consistency/lesson.hpp>

// What VAT does to the batch on a backend.
namespace semisup::vat {

/// Keeps each value, and moves it by normal noise. An item is four values, which is one draw.
template <class T>
struct Probe {
  static constexpr int values_per_item = 4;

  T* input;
  float* clean;
  Index count;
  float deviation;
  const Clock* clock;
  /// The values that other ranks have before these.
  Index before;

  [[nodiscard]] Index items() const {
    return ceil_div<Index>(before % values_per_item + count, values_per_item);
  }

  SEMISUP_HOST_DEVICE void operator()(Index item) const {
    const Index draw = before / values_per_item + item;
    const RandomBits bits = clock->key(Purpose::strategy).bits(static_cast<std::uint32_t>(draw));
    const Index first = draw * values_per_item - before;
    for (auto k = larger<Index>(-first, 0); k < smaller<Index>(values_per_item, count - first);
         ++k) {
      clean[first + k] = static_cast<float>(input[first + k]);
      input[first + k] = static_cast<T>(clean[first + k] + deviation * to_normal(bits.word[k]));
    }
  }
};

/// The gradient of KL(target, prediction) by the logits. Only its direction matters, so it is
/// scaled to sum to 1 in size, or a confident row's would vanish.
template <class T>
struct Disagreement {
  consistency::Guesses guesses;
  T* logit_gradient;

  SEMISUP_HOST_DEVICE void operator()(Index slot) const {
    const RowView<float> target = guesses.target(slot);
    float size = 1e-12F;
    for (int k = 0; k < target.size; ++k) size += fabsf(guesses.probability(slot, k) - target[k]);
    for (int k = 0; k < target.size; ++k) {
      logit_gradient[slot * target.size + k] =
          static_cast<T>((guesses.probability(slot, k) - target[k]) / size);
    }
  }
};

/// Sums of squares, for `parts` interleaved parts of each row, so that a GPU has enough items.
template <class T>
struct SumSquares {
  static constexpr int parts = 32;

  const T* gradient;
  Index width;
  float* sums;

  SEMISUP_HOST_DEVICE void operator()(Index item) const {
    float sum = 0;
    for (Index k = item % parts; k < width; k += parts) {
      const auto value = static_cast<float>(gradient[item / parts * width + k]);
      sum += value * value;
    }
    sums[item] = sum;
  }
};

/// Moves each clean row by `radius`, as a root mean square, along its gradient.
template <class T>
struct Perturb {
  static constexpr int parts = SumSquares<T>::parts;

  SumSquares<T> squares;
  const float* clean;
  T* input;
  float radius;

  SEMISUP_HOST_DEVICE void operator()(Index item) const {
    const Index row = item / parts;
    float sum = 1e-30F;
    for (int part = 0; part < parts; ++part) sum += squares.sums[row * parts + part];
    const float scale = radius * sqrtf(static_cast<float>(squares.width)) / sqrtf(sum);
    for (Index k = item % parts; k < squares.width; k += parts) {
      const Index at = row * squares.width + k;
      input[at] = static_cast<T>(clean[at] + scale * static_cast<float>(squares.gradient[at]));
    }
  }
};

}  // namespace semisup::vat
