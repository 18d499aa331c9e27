#pragma once

#include <optional>
#include <semisup/model/plan.hpp>

namespace semisup {

namespace detail {

inline constexpr int max_layer_width = 1 << 20;

constexpr void push_convolution(Plan& plan, const ConvolutionSpec& spec, bool bias, float gain) {
  if (spec.channels < 1 || spec.channels > max_layer_width || spec.weight_count() > INT32_MAX) {
    return plan.fail("a layer cannot map ", spec.input, " values to ", spec.channels,
                     " channels; it needs 1 to 2^20 channels and fewer than 2^31 weights");
  }
  plan.push({.type = Operation::Type::convolution,
             .has_bias = bias,
             .output_shape = spec.output(),
             .convolution = spec,
             .gain = gain});
}

constexpr void push_dense(Plan& plan, int units, float gain) {
  const Shape flat{1, 1, static_cast<int>(plan.shape().size())};
  push_convolution(plan, {.input = flat, .channels = units}, true, gain);
}

constexpr void push_activation(Plan& plan, ActivationSpec spec) {
  spec.input = plan.shape();
  plan.push(
      {.type = Operation::Type::activation, .output_shape = spec.output(), .activation = spec});
}

}  // namespace detail

/// Flattens its input.
struct Dense {
  static constexpr int max_operations = 1;

  int units{};

  constexpr void add_to(Plan& plan) const { detail::push_dense(plan, units, 2); }
};

/// The last layer: dense, with one output per class. It starts small, so first guesses are even.
struct Classify {
  static constexpr int max_operations = 1;

  static constexpr void add_to(Plan& plan) { detail::push_dense(plan, plan.classes(), 1.F / 3); }
};

/// On an input one pixel high, the window is one pixel high too.
struct Convolution {
  static constexpr int max_operations = 1;

  int channels{};
  int size{3};
  int stride{1};
  /// Unset: size / 2, which keeps the image's size at stride 1.
  std::optional<int> padding{};
  /// A batch norm right after it removes the bias, which would have no effect.
  bool bias{true};

  constexpr void add_to(Plan& plan) const {
    const Window window{size, stride, padding.value_or(size / 2)};
    if (size < 1 || size > 255 || stride < 1 || window.padding < 0 || window.padding >= size) {
      return plan.fail(
          "a convolution needs a size from 1 to 255, a stride of 1 or more, and a "
          "padding from 0 to below its size");
    }
    const Shape input = plan.shape();
    const Window vertical = input.height == 1 ? Window{} : window;
    if (input.height + 2 * vertical.padding < vertical.size ||
        input.width + 2 * window.padding < size) {
      return plan.fail("a convolution of size ", size, " does not fit its input of ", input,
                       "; the images are too small for this network");
    }
    detail::push_convolution(plan, {input, channels, vertical, window}, bias, 2);
  }
};

struct BatchNorm {
  static constexpr int max_operations = 1;

  static constexpr void add_to(Plan& plan) {
    if (Operation* last = plan.open(Operation::Type::convolution);
        last != nullptr && !last->fixed && last->addend == Operation::none) {
      last->has_bias = false;
      last->gain = 1.F / 3;  // The scale no longer matters, and small weights turn faster.
    }
    detail::push_activation(plan, {.normalizes = true});
  }
};

struct LeakyRelu {
  static constexpr int max_operations = 1;

  /// For negative inputs; from 0 to 1.
  float slope{0.1F};

  constexpr void add_to(Plan& plan) const {
    if (!within(slope, 0, 1)) return plan.fail("a leaky ReLU's slope must be from 0 to 1");
    if (Operation* last = plan.open(Operation::Type::activation); last != nullptr) {
      last->activation.slope *= slope;  // It is monotone, so it commutes with max pooling.
    } else {
      detail::push_activation(plan, {.slope = slope});
    }
  }
};

struct Relu {
  static constexpr int max_operations = 1;

  static constexpr void add_to(Plan& plan) { plan.add(LeakyRelu{0}); }
};

/// Windows do not overlap, and left-over pixels are dropped. A side shorter than the window
/// becomes one pixel.
struct MaxPool {
  static constexpr int max_operations = 1;

  int size{2};

  constexpr void add_to(Plan& plan) const {
    if (size < 1) return plan.fail("a pooling window's size must be 1 or more, not ", size);
    const int height = smaller(size, plan.shape().height);
    const int width = smaller(size, plan.shape().width);
    Operation* last = plan.open(Operation::Type::activation);
    if (last == nullptr || last->activation.pools()) {
      return detail::push_activation(plan, {.pool_height = height, .pool_width = width});
    }
    last->activation.pool_height = height;
    last->activation.pool_width = width;
    last->output_shape = last->activation.output();
    plan.reshape(last->output_shape);
  }
};

/// Averages each channel over the whole image.
struct AveragePool {
  static constexpr int max_operations = 1;

  static constexpr void add_to(Plan& plan) {
    plan.push(
        {.type = Operation::Type::average_pool, .output_shape = {1, 1, plan.shape().channels}});
  }
};

struct Dropout {
  static constexpr int max_operations = 1;

  /// The share of values set to zero while training.
  float rate{0.5F};

  constexpr void add_to(Plan& plan) const {
    if (!within(rate, 0, 0.99F)) return plan.fail("a dropout rate must be from 0 to 0.99");
    if (rate == 0) return;
    plan.push(
        {.type = Operation::Type::dropout, .output_shape = plan.shape(), .dropout_rate = rate});
  }
};

/// A pre-activation block (He et al. 2016): twice batch norm, ReLU and a 3 x 3 convolution, added
/// to the input. A 1 x 1 convolution carries the input when the shape changes.
struct Residual {
  int channels{};
  int stride{1};

  constexpr void add_to(Plan& plan) const {
    Plan::Mark shortcut = plan.mark();
    plan.add(BatchNorm{}, Relu{});
    if (stride != 1 || channels != shortcut.shape.channels) {
      const Plan::Mark activated = plan.mark();
      plan.add(Convolution{.channels = channels, .size = 1, .stride = stride, .bias = false});
      shortcut = plan.mark();
      plan.go_back(activated);
    }
    plan.add(Convolution{.channels = channels, .stride = stride}, BatchNorm{}, Relu{},
             Convolution{.channels = channels, .bias = false});
    if (Operation* last = plan.open(Operation::Type::convolution); last != nullptr) {
      last->addend = shortcut.tensor;
      last->gain = 1.F / 3;  // A quiet branch keeps the sum over many blocks from growing.
    }
  }
};

}  // namespace semisup
