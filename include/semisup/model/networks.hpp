#pragma once

#include <array>
#include <semisup/core/kinds.hpp>
#include <semisup/model/layers.hpp>
#include <tuple>

namespace semisup {

/// A model that lists its layers, so that a strategy can run its forward and backward passes.
template <class P>
concept NetworkModel = OfKind<P, ModelKind> && requires(const P model, Plan& plan) {
  model.add_to(plan);
  { P::max_operations } -> std::convertible_to<int>;
};

/// A layer that does not give its `max_operations` may have as many as a residual block.
template <class Layer>
inline constexpr int operations_of = 5;

template <class Layer>
  requires(Layer::max_operations >= 0)
inline constexpr int operations_of<Layer> = Layer::max_operations;

/// A network of your own layers. It must end with Classify{}.
template <class... Layers>
struct Sequential {
  using Kind = ModelKind;
  static constexpr int max_operations = (0 + ... + operations_of<Layers>);

  std::tuple<Layers...> layers;

  constexpr explicit Sequential(Layers... list) : layers{list...} {}

  constexpr void add_to(Plan& plan) const {
    std::apply([&](const auto&... layer) { plan.add(layer...); }, layers);
  }
};

/// Dense layers with ReLUs.
struct Mlp {
  using Kind = ModelKind;
  static constexpr int max_depth = 6;
  static constexpr int max_operations = 3 * max_depth + 1;

  int width{256};
  /// Hidden layers.
  int depth{2};
  float dropout{0};

  constexpr void add_to(Plan& plan) const {
    if (depth < 0 || depth > max_depth) {
      return plan.fail("an Mlp's depth must be from 0 to ", max_depth, "; use Sequential for more");
    }
    for (int layer = 0; layer < depth; ++layer) plan.add(Dense{width}, Relu{}, Dropout{dropout});
    plan.add(Classify{});
  }
};

namespace detail {

/// Adds nothing but the check.
struct NeedsImages {
  static constexpr void add_to(Plan& plan) {
    if (plan.shape().is_flat()) {
      plan.fail("a convolutional network needs images, but the samples are flat rows of ",
                plan.shape(), " values; give their shape, or use Mlp");
    }
  }
};

}  // namespace detail

/// Three times convolution, batch norm, ReLU and max pooling, doubling the channels each time.
struct SmallCnn {
  using Kind = ModelKind;
  static constexpr int max_operations = 7;

  /// Channels in the first layer.
  int width{16};

  constexpr void add_to(Plan& plan) const {
    plan.add(detail::NeedsImages{}, Convolution{width}, BatchNorm{}, Relu{}, MaxPool{});
    for (int layer = 1; layer < 3; ++layer) {
      plan.add(Convolution{2 * plan.shape().channels}, BatchNorm{}, Relu{}, MaxPool{});
    }
    plan.add(Classify{});
  }
};

/// SmallCnn with a second convolution in its later stages, and an average over the image at the
/// end.
struct DeepCnn {
  using Kind = ModelKind;
  static constexpr int max_operations = 12;

  /// Channels in the first layer.
  int width{16};

  constexpr void add_to(Plan& plan) const {
    const auto normalized = [&](int channels) {
      plan.add(Convolution{channels}, BatchNorm{}, LeakyRelu{});
    };
    plan.add(detail::NeedsImages{});
    normalized(width);
    for (int stage = 1; stage < 3; ++stage) {
      const int channels = 2 * plan.shape().channels;
      plan.add(MaxPool{});
      normalized(channels);
      normalized(channels);
    }
    plan.add(AveragePool{}, Classify{});
  }
};

/// The 13-layer network of Laine and Aila (2017). Images must be at least 12 x 12.
struct ConvLarge {
  using Kind = ModelKind;
  static constexpr int max_operations = 22;

  float dropout{0.5F};

  constexpr void add_to(Plan& plan) const {
    const auto normalized = [&](Convolution layer) { plan.add(layer, BatchNorm{}, LeakyRelu{}); };
    plan.add(detail::NeedsImages{});
    for (const int channels : {128, 256}) {
      for (int layer = 0; layer < 3; ++layer) normalized({channels});
      plan.add(MaxPool{}, Dropout{dropout});
    }
    normalized({.channels = 512, .padding = 0});
    normalized({.channels = 256, .size = 1});
    normalized({.channels = 128, .size = 1});
    plan.add(AveragePool{}, Classify{});
  }
};

/// The pre-activation ResNet18 for small images: a 3 x 3 stem and no early pooling.
struct ResNet18 {
  using Kind = ModelKind;
  static constexpr int max_operations = 39;

  /// Channels in the first of the four stages.
  int width{64};

  constexpr void add_to(Plan& plan) const {
    plan.add(detail::NeedsImages{}, Convolution{width}, BatchNorm{}, Relu{});
    plan.add(Residual{width}, Residual{width});
    for (int stage = 1; stage < 4; ++stage) {
      const int channels = 2 * plan.shape().channels;
      plan.add(Residual{channels, 2}, Residual{channels});
    }
    plan.add(AveragePool{}, Classify{});
  }
};

/// SmallCnn for images and Mlp for flat rows.
struct DefaultNetwork {
  using Kind = ModelKind;
  static constexpr int max_operations = SmallCnn::max_operations;

  static constexpr void add_to(Plan& plan) {
    plan.shape().is_flat() ? plan.add(Mlp{}) : plan.add(SmallCnn{});
  }
};

}  // namespace semisup
