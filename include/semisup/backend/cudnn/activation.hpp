#pragma once

#include <semisup/backend/cudnn/activation_rules.hpp>
#include <semisup/backend/cudnn/scratch.hpp>

namespace semisup::cudnn {

/// Runs batch norm, leaky ReLU and max pooling as one pass for the sums and one for the result.
/// With cuDNN, the normalized tensor would go through memory on its way to the pooling.
template <class Device, class T>
struct ActivationKernel {
  Device& device;
  const Scratch<T>& scratch;
  const ActivationSpec& spec;

  void forward(const ActivationForward<T>& pass) const {
    device.begin({.reads = {pass.input}, .writes = {pass.output, scratch.workspace.data}});
    const auto run = [&, this]<int Width>(std::integral_constant<int, Width>) {
      if (spec.normalizes && pass.mode != NormMode::replay) save_statistics<Width>(pass);
      for_each_stripe(device, cells().count(pass.rows), channels(),
                      Activate<T, Width>{layer<Width>(pass), pass.output});
    };
    with_pack_width<T>(channels(), run, pass.input, pass.output, pass.norm.parameters,
                       pass.norm.saved);
  }

  void backward(const ActivationBackward<T>& pass) const {
    device.begin({.reads = {pass.input, pass.output_gradient},
                  .writes = {pass.input_gradient.data, scratch.workspace.data}});
    const auto run = [&, this]<int Width>(std::integral_constant<int, Width>) {
      const int count = cells().count(pass.rows);
      if (spec.normalizes) {
        sum_channels(device, scratch.partials, count, channels(),
                     GradientTerms<T, Width>{layer<Width>(pass), pass.output_gradient},
                     SaveGradientSums<T>{pass, channels(), pixels(pass.rows), scratch.drift});
      }
      for_each_stripe(device, count, channels(),
                      SpreadGradient<T, Width>{layer<Width>(pass), pass.output_gradient,
                                               scratch.drift, pass.input_gradient});
    };
    with_pack_width<T>(channels(), run, pass.input, pass.output_gradient, pass.input_gradient.data,
                       pass.norm.parameters, pass.norm.saved);
  }

 private:
  [[nodiscard]] int channels() const { return spec.input.channels; }
  [[nodiscard]] int pixels(int rows) const { return static_cast<int>(rows * spec.input.pixels()); }
  [[nodiscard]] Cells cells() const { return {spec.input, spec.pool_height, spec.pool_width}; }

  template <int Width, class Pass>
  [[nodiscard]] ActivationLayer<T, Width> layer(const Pass& pass) const {
    return {cells(), spec.normalizes, spec.slope, pass.norm, pass.input};
  }

  template <int Width>
  void save_statistics(const ActivationForward<T>& pass) const {
    const SaveStatistics<T> save{pass, channels(), pixels(pass.rows)};
    if (pass.mode == NormMode::evaluate) return device.for_each_item(channels(), save);
    sum_channels(device, scratch.partials, pixels(pass.rows), channels(),
                 InputTerms<T, Width>{pass.input, channels()}, save);
  }
};

}  // namespace semisup::cudnn
