#pragma once

#include <semisup/backend/cudnn/convolution_rules.hpp>
#include <semisup/backend/cudnn/scratch.hpp>
#include <semisup/backend/rules.hpp>

namespace semisup::cudnn {

/// Runs dense layers through cuBLAS and other convolutions through cuDNN. Weights are converted on
/// each use, so no copy of them can go stale.
template <class Device, class T>
struct ConvolutionKernel {
  Device& device;
  Scratch<T>& scratch;
  const ConvolutionSpec& spec;
  Arithmetic arithmetic;
  int rows;

  void forward(const ConvolutionForward<T>& pass) const {
    // Neither library reads the output, so an addend that lies there needs care.
    const bool in_place = pass.addend == pass.output;
    const T* weights = converted(pass.weights);
    device.begin({.reads = {pass.input, weights, pass.addend},
                  .writes = {pass.output, scratch.workspace.data}});
    if (spec.is_dense()) {
      multiply(outputs(), pixels(spec.input), inputs(), {weights, outputs()},
               {pass.input, inputs()}, GradientTarget<T>{pass.output, in_place}, scratch.workspace);
    } else {
      T* result = in_place ? scratch.tensor : pass.output;
      convolve(Role::output, {pass.input, weights, result}, scratch.workspace);
      if (in_place) add(spec.output(), result, pass.output, nullptr, pass.output);
    }
    if (!in_place && (pass.addend != nullptr || pass.bias != nullptr)) {
      add(spec.output(), pass.output, pass.addend, pass.bias, pass.output);
    }
  }

  void backward(const ConvolutionBackward<T>& pass) const {
    if (pass.bias_gradient.data != nullptr) bias_gradient(pass);
    if (pass.input_gradient.data != nullptr) input_gradient(pass);
    if (pass.weight_gradient.data != nullptr) weight_gradient(pass);
  }

 private:
  [[nodiscard]] int inputs() const { return static_cast<int>(spec.fan_in()); }
  [[nodiscard]] int outputs() const { return spec.channels; }
  [[nodiscard]] int pixels(Shape shape) const { return static_cast<int>(rows * shape.pixels()); }

  void input_gradient(const ConvolutionBackward<T>& pass) const {
    const GradientTarget<T> to = pass.input_gradient;
    const T* weights = converted(pass.weights);
    device.begin(
        {.reads = {weights, pass.output_gradient}, .writes = {to.data, scratch.workspace.data}});
    if (spec.is_dense()) {
      return multiply(inputs(), pixels(spec.input), outputs(), {weights, outputs(), true},
                      {pass.output_gradient, outputs()}, to, scratch.workspace);
    }
    T* result = to.accumulate ? scratch.tensor : to.data;
    convolve(Role::input, {result, weights, pass.output_gradient}, scratch.workspace);
    if (to.accumulate) add(spec.input, result, to.data, nullptr, to.data);
  }

  void weight_gradient(const ConvolutionBackward<T>& pass) const {
    const Workspace workspace = scratch.weight_workspace;
    device.begin({.reads = {pass.input, pass.output_gradient},
                  .writes = {pass.weight_gradient.data, workspace.data}});
    if (spec.is_dense()) {
      return multiply(outputs(), inputs(), pixels(spec.input), {pass.output_gradient, outputs()},
                      {pass.input, inputs(), true}, pass.weight_gradient, workspace);
    }
    convolve(Role::filter, {pass.input, scratch.filter_gradient, pass.output_gradient}, workspace);
    const Transpose<T, float> unpack{scratch.filter_gradient, outputs(), inputs(),
                                     pass.weight_gradient};
    device.for_each_block(unpack.blocks(), unpack);
  }

  void bias_gradient(const ConvolutionBackward<T>& pass) const {
    device.begin({.reads = {pass.output_gradient}, .writes = {scratch.workspace.data}});
    const auto run = [&, this]<int Width>(std::integral_constant<int, Width>) {
      sum_channels(device, scratch.partials, pixels(spec.output()), outputs(),
                   BiasTerms<T, Width>{pass.output_gradient, outputs()},
                   SaveBiasGradient{pass.bias_gradient});
    };
    with_pack_width<T>(outputs(), run, pass.output_gradient);
  }

  /// The weights as the layer's library takes them.
  const T* converted(const float* weights) const {
    if constexpr (std::is_same_v<T, float>) {
      if (spec.is_dense()) return weights;
    }
    T* filter = scratch.next_filter();
    device.begin({.reads = {weights}, .writes = {filter}});
    if (spec.is_dense()) {
      device.for_each_item(spec.weight_count(), Convert<T, float>{filter, weights});
    } else {
      const Transpose<float, T> pack{weights, inputs(), outputs(), {filter}};
      device.for_each_block(pack.blocks(), pack);
    }
    return filter;
  }

  void convolve(Role result, const ConvolutionTensors& tensors, Workspace workspace) const {
    device.convolve({spec, rows, result, arithmetic}, tensors, workspace);
  }

  /// cuBLAS sees each of our row-major matrices as its transpose, so the factors swap places.
  template <class Out>
  void multiply(int out_rows, int out_columns, int depth, Factor left, Factor right,
                GradientTarget<Out> out, Workspace workspace) const {
    device.multiply({out_rows, out_columns, depth, left, right, out.data, precision_of<Out>,
                     out.accumulate, arithmetic},
                    workspace);
  }

  void add(Shape shape, const T* from, const T* addend, const float* bias, T* to) const {
    const auto run = [&, this]<int Width>(std::integral_constant<int, Width>) {
      for_each_stripe(device, pixels(shape), shape.channels,
                      Add<T, Width>{from, addend, bias, to, shape.channels});
    };
    with_pack_width<T>(shape.channels, run, from, addend, bias, to);
  }
};

}  // namespace semisup::cudnn
