#pragma once

#include <semisup/backend/operations.hpp>
#include <semisup/training/resources.hpp>

#include "findings.hpp"

namespace semisup::test {

struct ConvolutionCase {
  const char* name;
  ConvolutionSpec spec;
  int rows;
  /// Rows that are reserved but not used.
  int spare_rows{};
};

inline std::vector<ConvolutionCase> convolution_cases() {
  const auto square = [](Shape input, int channels, Window window) {
    return ConvolutionSpec{input, channels, window, window};
  };
  const Window same{3, 1, 1};
  return {
      {"dense, one value", square({1, 1, 1}, 1, {}), 1},
      {"dense, odd sizes", square({1, 1, 37}, 19, {}), 13, 2},
      {"dense, wide", square({1, 1, 531}, 131, {}), 29},
      {"dense, fewer rows than threads", square({1, 1, 1100}, 900, {}), 1},
      {"1x1", square({5, 7, 33}, 70, {}), 11},
      {"1x1, stride 2", square({7, 6, 17}, 21, {1, 2, 0}), 5},
      {"1x1, stride 2, 64 channels", square({8, 8, 64}, 128, {1, 2, 0}), 7, 1},
      {"3x3, one channel", square({9, 11, 1}, 16, same), 4},
      {"3x3, three channels", square({21, 19, 3}, 35, same), 7},
      {"3x3, three channels, fewer rows than threads", square({31, 33, 3}, 37, same), 1},
      {"3x3, tiny images", square({2, 2, 64}, 24, same), 27},
      {"3x3, stride 2", square({9, 8, 19}, 33, {3, 2, 1}), 14, 3},
      {"3x3, stride 2, no padding", square({8, 7, 64}, 9, {3, 2, 0}), 5},
      {"3x3, padding 2", square({4, 5, 9}, 10, {3, 1, 2}), 3},
      {"2x2, stride 3", square({7, 9, 5}, 6, {2, 3, 0}), 3},
      {"5x5", square({7, 6, 5}, 7, {5, 1, 2}), 3},
      {"1-D", {{1, 41, 6}, 18, {}, {5, 1, 2}}, 9},
      {"1-D, stride 2", {{1, 20, 11}, 9, {}, {3, 2, 1}}, 4},
      {"1-D, size 1, stride 2", {{1, 9, 5}, 7, {}, {1, 2, 0}}, 4},
      {"3x3, whole tiles", square({8, 8, 16}, 32, same), 4},
      {"3x3, odd sizes", square({7, 5, 9}, 17, same), 5, 2},
      {"3x3, no padding", square({9, 6, 24}, 13, {3, 1, 0}), 4},
      {"3x3, many tiles", square({13, 11, 33}, 40, same), 14},
      {"3x3, fewer rows than threads", square({14, 15, 32}, 31, same), 1, 2},
      {"3x3, many channels", square({5, 7, 136}, 131, same), 4, 1},
      {"3x3, many channels, no padding, one row", square({14, 13, 128}, 144, {3, 1, 0}), 1},
      {"3x3, few pixels of a larger batch", square({3, 5, 87}, 85, same), 2, 9},
      {"3x3, few pixels, stride 2, no padding", square({7, 6, 64}, 128, {3, 2, 0}), 1},
      {"3x3, many channels and tiles", square({1, 5, 129}, 129, same), 220},
  };
}

/// A convolution and its gradients, by the definition.
struct PlainConvolution {
  Values input;
  Values weights;
  Values output_gradient;
  Values output;
  Values input_gradient;
  Values weight_gradient;
  Values bias_gradient;

  PlainConvolution(const ConvolutionSpec& spec, int rows)
      : input{random_values(rows * spec.input.size(), 1)},
        weights{random_values(spec.weight_count(), 2)},
        output_gradient{random_values(rows * spec.output().size(), 3)},
        output{Values::zeros(output_gradient.count())},
        input_gradient{Values::zeros(input.count())},
        weight_gradient{Values::zeros(weights.count())},
        bias_gradient{Values::zeros(spec.channels)} {
    const Shape in = spec.input;
    const Shape out = spec.output();
    for (Index pixel = 0; pixel < rows * out.pixels(); ++pixel) {
      const Index row = pixel / out.pixels();
      const Index top = pixel / out.width % out.height * spec.vertical.stride;
      const Index left = pixel % out.width * spec.horizontal.stride;
      for (Index tap = 0; tap < spec.taps(); ++tap) {
        const Index y = top + tap / spec.horizontal.size - spec.vertical.padding;
        const Index x = left + tap % spec.horizontal.size - spec.horizontal.padding;
        if (y < 0 || y >= in.height || x < 0 || x >= in.width) continue;
        for (Index c = 0; c < in.channels; ++c) {
          connect(((row * in.height + y) * in.width + x) * in.channels + c,
                  (tap * in.channels + c) * out.channels, pixel * out.channels, out.channels);
        }
      }
    }
    for (Index k = 0; k < output.count(); ++k)
      bias_gradient[k % out.channels] += output_gradient[k];
  }

 private:
  void connect(Index from, Index first_weight, Index first_output, int channels) {
    const double value = input[from];
    const double* weight = weights.data() + first_weight;
    const double* above = output_gradient.data() + first_output;
    double* sum = output.data() + first_output;
    double* slope = weight_gradient.data() + first_weight;
    double below = 0;
    for (int k = 0; k < channels; ++k) {
      sum[k] += value * weight[k];
      slope[k] += value * above[k];
      below += weight[k] * above[k];
    }
    input_gradient[from] += below;
  }
};

template <class Engine>
struct ConvolutionRig {
  using T = typename Engine::Activation;

  ConvolutionSpec spec;
  int rows;
  Guarded<T> input, input_gradient, output, addend, output_gradient;
  Guarded<float> weights, weight_gradient, bias, bias_gradient;

  ConvolutionRig(Engine& engine, Memory memory, const ConvolutionCase& given)
      : spec{given.spec},
        rows{given.rows},
        input{memory, (rows + given.spare_rows) * spec.input.size()},
        input_gradient{memory, input.capacity},
        output{memory, (rows + given.spare_rows) * spec.output().size()},
        addend{memory, output.capacity},
        output_gradient{memory, output.capacity},
        weights{memory, spec.weight_count()},
        weight_gradient{memory, weights.capacity},
        bias{memory, spec.channels},
        bias_gradient{memory, spec.channels} {
    engine.reserve(spec, rows + given.spare_rows, true);
  }

  void check(Engine& engine, Findings& findings) const {
    const PlainConvolution plain{spec, rows};
    input.holding(engine, plain.input);
    weights.holding(engine, plain.weights);
    output_gradient.holding(engine, plain.output_gradient);
    check_forward(engine, plain, findings);
    check_backward(engine, plain, findings, {.input = true, .weights = true});
    check_backward(engine, plain, findings, {.input = true, .adds_to_input = true});
    check_backward(engine, plain, findings, {.weights = true, .adds_to_weights = true});
    check_backward(engine, plain, findings, {true, true, true, false});
    check_backward(engine, plain, findings, {true, true, false, true});
    input.expect(engine, findings, "the untouched input", plain.input);
    output_gradient.expect(engine, findings, "the untouched gradient", plain.output_gradient);
  }

 private:
  struct Wanted {
    bool input{};
    bool weights{};
    bool adds_to_input{};
    bool adds_to_weights{};
  };

  void check_forward(Engine& engine, const PlainConvolution& plain, Findings& findings) const {
    const auto run = [&](const char* what, const float* offsets, const T* added, T* to,
                         const Values& expected) {
      engine.forward(spec,
                     ConvolutionForward<T>{rows, input.data, weights.data, offsets, added, to});
      output.expect(engine, findings, what, expected);
    };
    const Values offsets = random_values(spec.channels, 4);
    const Values added = random_values(plain.output.count(), 5);
    run("the output", nullptr, nullptr, output.holding(engine, {}), plain.output);
    run("the output with a bias", bias.holding(engine, offsets), nullptr,
        output.holding(engine, {}), plus(plain.output, offsets));
    run("the output with an addend", nullptr, addend.holding(engine, added),
        output.holding(engine, {}), plus(plain.output, added));
    run("the output added in place", nullptr, output.data, output.holding(engine, added),
        plus(plain.output, added));
  }

  void check_backward(Engine& engine, const PlainConvolution& plain, Findings& findings,
                      Wanted wanted) const {
    const Values old_input = random_values(plain.input.count(), 6);
    const Values old_weights = random_values(spec.weight_count(), 7);
    const Values old_bias = random_values(spec.channels, 8);
    ConvolutionBackward<T> pass{rows, input.data, weights.data, output_gradient.data};
    if (wanted.input) {
      pass.input_gradient = {input_gradient.holding(engine, old_input), wanted.adds_to_input};
    }
    if (wanted.weights) {
      pass.weight_gradient = {weight_gradient.holding(engine, old_weights), wanted.adds_to_weights};
      pass.bias_gradient = {bias_gradient.holding(engine, old_bias), wanted.adds_to_weights};
    }
    engine.backward(spec, pass);
    const auto expect = [&](const auto& buffer, const std::string& what, bool adds,
                            const Values& fresh, const Values& old) {
      buffer.expect(engine, findings, adds ? what + ", accumulated," : what,
                    adds ? plus(fresh, old) : fresh);
    };
    if (wanted.input) {
      expect(input_gradient, "the input's gradient", wanted.adds_to_input, plain.input_gradient,
             old_input);
    }
    if (wanted.weights) {
      expect(weight_gradient, "the weights' gradient", wanted.adds_to_weights,
             plain.weight_gradient, old_weights);
      expect(bias_gradient, "the bias's gradient", wanted.adds_to_weights, plain.bias_gradient,
             old_bias);
    }
  }
};

}  // namespace semisup::test
