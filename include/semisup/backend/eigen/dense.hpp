#pragma once

#include <semisup/backend/eigen/matrix_kernels.hpp>
#include <semisup/backend/eigen/product.hpp>

namespace semisup::eigen {

/// Dense layers and 1 x 1 convolutions.
class DenseKernel {
 public:
  constexpr explicit DenseKernel(const ConvolutionSpec& spec)
      : spec_{spec}, inputs_{spec.input.channels}, outputs_{spec.channels} {}

  [[nodiscard]] constexpr ScratchSize scratch(int /*rows*/, bool input_gradient) const {
    return {.shared = input_gradient ? transposed_size(spec_) : 0};
  }

  void forward(Team team, const Workers& /*workers*/, const ConvolutionForward<float>& pass) const {
    // Threads divide the larger factor, so that each reads only its part of it.
    const Index pixels = pass.rows * spec_.input.pixels();
    const bool by_columns = outputs_ > pixels && outputs_ >= 2 * team.size * panel_width;
    const Range rows = by_columns ? Range{0, pixels} : team.share(pixels);
    const Range columns = by_columns ? team.share(outputs_, panel_width) : Range{0, outputs_};
    const Index first = rows.begin * outputs_ + columns.begin;
    const float* bias = pass.bias != nullptr ? pass.bias + columns.begin : nullptr;
    multiply({.rows = rows.size(),
              .columns = columns.size(),
              .depth = inputs_,
              .left = pass.input + rows.begin * inputs_,
              .left_rows = {inputs_},
              .right = pass.weights + columns.begin,
              .right_stride = outputs_,
              .out = pass.output + first,
              .out_rows = {outputs_},
              .start = pass.addend != nullptr ? pass.addend + first : bias,
              .start_is_one_row = pass.addend == nullptr});
  }

  void backward(Team team, const Workers& workers, const ConvolutionBackward<float>& pass) const {
    const Index pixels = pass.rows * spec_.input.pixels();
    if (pass.input_gradient.data != nullptr) {
      transpose_weights(team, spec_, pass.weights, workers.shared);
      team.wait();
      const Range mine = team.share(pixels);
      float* out = pass.input_gradient.data + mine.begin * inputs_;
      multiply({.rows = mine.size(),
                .columns = inputs_,
                .depth = outputs_,
                .left = pass.output_gradient + mine.begin * outputs_,
                .left_rows = {outputs_},
                .right = workers.shared,
                .right_stride = spread_stride(inputs_),
                .out = out,
                .out_rows = {inputs_},
                .start = pass.input_gradient.accumulate ? out : nullptr});
    }
    if (pass.weight_gradient.data != nullptr) {
      const Range mine = team.share(inputs_);
      float* out = pass.weight_gradient.data + mine.begin * outputs_;
      multiply({.rows = mine.size(),
                .columns = outputs_,
                .depth = static_cast<int>(pixels),
                .left = pass.input + mine.begin,
                .left_rows = {1},
                .left_depth = {inputs_},
                .right = pass.output_gradient,
                .right_stride = outputs_,
                .out = out,
                .out_rows = {outputs_},
                .start = pass.weight_gradient.accumulate ? out : nullptr});
    }
  }

 private:
  ConvolutionSpec spec_;
  int inputs_;
  int outputs_;
};

}  // namespace semisup::eigen
