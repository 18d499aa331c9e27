#pragma once

#include <semisup/data/channel_statistics.hpp>
#include <semisup/io/saved/archive.hpp>
#include <semisup/model/plan.hpp>

// A trained network as plain values, tied to no backend and no memory layout. It borrows its
// weights from a file's contents or from a fit.
namespace semisup::saved {

struct Layer {
  Operation operation{};
  /// A convolution's weights, with a column for each output channel; or batch norm's scales.
  BorrowedMatrix weights{};
  /// Or batch norm's shifts.
  std::vector<float> bias{};
  /// Batch norm's means, then its variances.
  std::vector<float> running{};
};

struct LayerList {
  Shape shape{};
  std::vector<int> classes{};
  /// Rows in a pass. A GPU picks its kernels by this, so the same bits need the same batch.
  int batch{};
  std::vector<ChannelStatistics> channels{};
  std::vector<Layer> layers{};
};

template <>
struct Format<Window> {
  template <class Archive>
  static void fields(Archive& archive, Window& window) {
    archive("size", window.size);
    archive("stride", window.stride);
    archive("padding", window.padding);
    if constexpr (Archive::reads) {
      archive.require(window.size <= 255 && window.stride >= 1 && window.padding >= 0 &&
                          window.padding < window.size,
                      "is not a convolution's window");
    }
  }
};

template <>
struct Format<Layer> {
  template <class Archive>
  static void fields(Archive& archive, Layer& layer) {
    Operation& step = layer.operation;
    archive("operation", step.type);
    archive("input", step.input);
    if (step.type == Operation::Type::convolution) {
      archive("shape", step.convolution.input);
      archive("vertical", step.convolution.vertical);
      archive("horizontal", step.convolution.horizontal);
      archive("addend", step.addend);
    } else {
      archive("shape", step.input_shape);
    }
    if (step.type == Operation::Type::activation) {
      archive("slope", step.activation.slope);
      archive("pool_height", step.activation.pool_height);
      archive("pool_width", step.activation.pool_width);
    }
    archive("weights", layer.weights);
    archive("bias", layer.bias);
    archive("running", layer.running);
    if constexpr (Archive::reads) {
      archive.require(archive.status() && complete(layer), "has sizes that do not fit together");
    }
  }

 private:
  /// Works out the rest of the operation, and tells whether the kernels can run it.
  static bool complete(Layer& layer) {
    Operation& step = layer.operation;
    step.output_shape = step.input_shape;
    if (step.type == Operation::Type::convolution && !complete_convolution(layer)) return false;
    if (step.type == Operation::Type::activation && !complete_activation(layer)) return false;
    if (step.type == Operation::Type::average_pool) {
      step.output_shape = {1, 1, step.input_shape.channels};
    }
    return step.type <= Operation::Type::average_pool && is_supported(step.output_shape) &&
           layer.weights.size() + std::ssize(layer.bias) == step.weight_count() &&
           std::ssize(layer.running) == (step.normalizes() ? step.weight_count() : 0);
  }

  static bool complete_convolution(Layer& layer) {
    Operation& step = layer.operation;
    ConvolutionSpec& spec = step.convolution;
    if (layer.weights.size() > INT32_MAX || layer.weights.rows != spec.fan_in()) return false;
    spec.channels = static_cast<int>(layer.weights.columns);
    step.has_bias = !layer.bias.empty();
    step.input_shape = spec.input;
    step.output_shape = spec.output();
    return (!step.has_bias || step.addend == Operation::none) &&
           (spec.is_dense() || windows_fit(spec));
  }

  static bool windows_fit(const ConvolutionSpec& spec) {
    const Index height = spec.input.height + 2 * spec.vertical.padding;
    const Index width = spec.input.width + 2 * spec.horizontal.padding;
    if (height < spec.vertical.size || width < spec.horizontal.size) return false;
    const Index stride = larger(spec.vertical.stride, spec.horizontal.stride);
    const Index bordered = height * width * spec.input.channels;
    // A 1 x 1 window skips pixels evenly, and offsets into a few bordered images are ints.
    const bool skips_evenly = (height == 1 || spec.vertical.stride == stride) &&
                              (width == 1 || spec.horizontal.stride == stride);
    return (spec.taps() > 1 || skips_evenly) && bordered <= (Index{1} << 29) / stride &&
           bordered / spec.output().pixels() <= Index{1} << 22;
  }

  static bool complete_activation(Layer& layer) {
    Operation& step = layer.operation;
    ActivationSpec& spec = step.activation;
    if (spec.pool_height < 1 || spec.pool_width < 1) return false;
    spec.input = step.input_shape;
    spec.normalizes = !layer.running.empty();
    step.output_shape = spec.output();
    return true;
  }
};

template <>
struct Format<LayerList> {
  static constexpr std::string_view type = "network";

  template <class Archive>
  static void fields(Archive& archive, LayerList& list) {
    archive("shape", list.shape);
    archive("classes", list.classes);
    archive("batch", list.batch);
    member_array(archive, "mean", list.channels, &ChannelStatistics::mean);
    member_array(archive, "scale", list.channels, &ChannelStatistics::scale);
    archive("layers", list.layers);
    if constexpr (Archive::reads) {
      archive.require(archive.status() && is_connected(list),
                      "has layers that do not fit together");
    }
  }

 private:
  static bool is_connected(const LayerList& list) {
    constexpr Index most_layers = 1 << 14;
    constexpr int largest_batch = 1 << 20;
    std::vector<Index> sizes{list.shape.size()};
    const auto holds = [&](int tensor, Shape shape) {
      return tensor >= 0 && tensor < std::ssize(sizes) && sizes.data()[tensor] == shape.size();
    };
    for (const Layer& layer : list.layers) {
      const Operation& step = layer.operation;
      if (!holds(step.input, step.input_shape)) return false;
      if (step.addend != Operation::none && !holds(step.addend, step.output_shape)) return false;
      sizes.push_back(step.output_shape.size());
    }
    return !list.layers.empty() && std::ssize(list.layers) <= most_layers &&
           are_classes(list.classes) && sizes.back() == std::ssize(list.classes) &&
           std::ssize(list.channels) == list.shape.channels && list.batch >= 1 &&
           list.batch <= largest_batch;
  }
};

}  // namespace semisup::saved
