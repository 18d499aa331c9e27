#pragma once

#include <cstdint>
#include <semisup/core/problem.hpp>

// The two layer kernels that a backend supplies. Tensors are rows x height x width x channels.
namespace semisup {

/// One axis of a convolution.
struct Window {
  int size{1};
  int stride{1};
  int padding{0};

  constexpr int outputs(int inputs) const { return (inputs + 2 * padding - size) / stride + 1; }
  constexpr bool operator==(const Window&) const = default;
};

/// Weights are window height x window width x input channels x output channels. A dense layer is
/// the 1 x 1 case on a flat input.
struct ConvolutionSpec {
  Shape input{};
  int channels{};
  Window vertical{};
  Window horizontal{};

  constexpr Shape output() const {
    return {vertical.outputs(input.height), horizontal.outputs(input.width), channels};
  }
  constexpr int taps() const { return vertical.size * horizontal.size; }
  constexpr Index fan_in() const { return Index{taps()} * input.channels; }
  constexpr Index weight_count() const { return fan_in() * channels; }
  /// A plain matrix product over the pixels.
  constexpr bool is_dense() const { return vertical == Window{} && horizontal == Window{}; }
  constexpr bool operator==(const ConvolutionSpec&) const = default;
};

template <class T>
struct ConvolutionForward {
  int rows{};
  const T* input{};
  const float* weights{};
  /// At most one of `bias` and `addend` is set. `addend` may be `output`.
  const float* bias{};
  const T* addend{};
  T* output{};
};

/// Where a backward pass writes a gradient.
template <class T>
struct GradientTarget {
  /// Null when the gradient is not wanted.
  T* data{};
  bool accumulate{};

  /// What the new gradient is added to; null for nothing.
  SEMISUP_HOST_DEVICE constexpr const T* previous() const { return accumulate ? data : nullptr; }
};

template <class T>
struct ConvolutionBackward {
  int rows{};
  const T* input{};
  const float* weights{};
  const T* output_gradient{};
  GradientTarget<T> input_gradient{};
  GradientTarget<float> weight_gradient{};
  GradientTarget<float> bias_gradient{};
};

/// Batch norm, then a leaky ReLU, then max pooling, each optional, as one pass over memory.
struct ActivationSpec {
  Shape input{};
  bool normalizes{};
  /// For negative values: 0 is a ReLU, and 1 is no activation.
  float slope{1};
  int pool_height{1};
  int pool_width{1};

  constexpr bool pools() const { return pool_height * pool_width > 1; }
  constexpr Shape output() const {
    return {input.height / pool_height, input.width / pool_width, input.channels};
  }
  constexpr bool operator==(const ActivationSpec&) const = default;
};

enum class NormMode : std::uint8_t {
  update,    ///< Use the batch's statistics and move the running ones toward them.
  batch,     ///< Use the batch's statistics and leave the running ones alone.
  evaluate,  ///< Use the running statistics.
  replay,    ///< Use what the last pass saved, to compute its output again.
};

inline constexpr float norm_epsilon = 1e-5F;
inline constexpr float norm_momentum = 0.1F;

/// Each pointer leads to two values per channel, as two runs.
struct NormBuffers {
  /// Scales, then shifts.
  const float* parameters{};
  /// Means, then unbiased variances.
  float* running{};
  /// The means, then the inverse deviations, that the forward pass used.
  float* saved{};
};

template <class T>
struct ActivationForward {
  int rows{};
  NormMode mode{};
  NormBuffers norm{};
  const T* input{};
  T* output{};
};

template <class T>
struct ActivationBackward {
  int rows{};
  /// That of the forward pass.
  NormMode mode{};
  NormBuffers norm{};
  const T* input{};
  const T* output_gradient{};
  /// Always set. It may be `output_gradient` when nothing is pooled.
  GradientTarget<T> input_gradient{};
  GradientTarget<float> parameter_gradient{};
};

}  // namespace semisup
