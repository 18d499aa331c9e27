#pragma once

#include <semisup/backend/operations.hpp>
#include <semisup/training/resources.hpp>

#include "findings.hpp"

namespace semisup::test {

struct ActivationCase {
  const char* name;
  ActivationSpec spec;
  int rows;
  /// Of the input's values. With few, pooling meets many ties and the ReLU many zeros.
  int levels{128};
};

inline std::vector<ActivationCase> activation_cases() {
  return {
      {"ReLU", {{1, 1, 37}, false, 0}, 9},
      {"leaky ReLU at zero", {{5, 3, 7}, false, 0.125F}, 3, 2},
      {"pool 2 with ties", {{6, 4, 19}, false, 1, 2, 2}, 5, 1},
      {"ReLU, pool 3 with ties and left-over pixels", {{8, 7, 5}, false, 0, 3, 3}, 4, 2},
      {"norm of flat rows", {{1, 1, 70}, true, 1}, 11},
      {"norm of one channel", {{3, 5, 1}, true, 1}, 2},
      {"norm, ReLU", {{13, 11, 35}, true, 0}, 7},
      {"norm, leaky ReLU, pool 2", {{12, 14, 32}, true, 0.125F, 2, 2}, 5},
      {"norm, ReLU, pool 2 with ties and left-over pixels", {{15, 13, 21}, true, 0, 2, 2}, 7, 2},
      {"norm, leaky ReLU, pool 3 with left-over pixels", {{17, 19, 9}, true, 0.25F, 3, 3}, 4},
      {"norm, ReLU, 1-D pool", {{1, 21, 6}, true, 0, 1, 2}, 5},
      {"norm, ReLU, pool 2, fewer rows than threads", {{25, 27, 18}, true, 0, 2, 2}, 1},
  };
}

/// Batch norm, leaky ReLU and max pooling one after another, and their gradients.
class PlainActivation {
 public:
  Values input;
  Values parameters;
  Values running_before;
  Values output_gradient;
  Values running;
  Values saved;
  Values output;
  Values input_gradient;
  Values parameter_gradient;

  PlainActivation(const ActivationCase& given, NormMode mode)
      : input{random_values(given.rows * given.spec.input.size(), 1, given.levels)},
        parameters{random_values(2 * given.spec.input.channels, 2)},
        running_before{random_values(parameters.count(), 3)},
        output_gradient{random_values(given.rows * given.spec.output().size(), 4)},
        saved{Values::zeros(parameters.count())},
        output{Values::zeros(output_gradient.count())},
        input_gradient{Values::zeros(input.count())},
        parameter_gradient{Values::zeros(parameters.count())},
        spec_{given.spec},
        channels_{spec_.input.channels},
        pixels_{static_cast<double>(given.rows * spec_.input.pixels())} {
    for (Index c = 0; c < channels_; ++c) {
      // Scales of either sign, and none zero; variances above zero.
      parameters[c] += parameters[c] < 0 ? -0.25 : 0.25;
      running_before[channels_ + c] += 1.5;
    }
    running = running_before;
    for (Index c = 0; c < channels_; ++c) measure(c, mode);
    for (Index k = 0; k < output.count(); ++k) pool(k);
    for (Index c = 0; spec_.normalizes && c < channels_; ++c) differentiate_norm(c, mode);
  }

 private:
  void measure(Index c, NormMode mode) {
    double mean = 0;
    double variance = 0;
    for (Index k = c; k < input.count(); k += channels_) mean += input[k] / pixels_;
    for (Index k = c; k < input.count(); k += channels_) {
      variance += (input[k] - mean) * (input[k] - mean) / pixels_;
    }
    if (mode == NormMode::evaluate) {
      mean = running[c];
      variance = running[channels_ + c];
    } else if (mode == NormMode::update) {
      running[c] = 0.9 * running[c] + 0.1 * mean;
      running[channels_ + c] =
          0.9 * running[channels_ + c] + 0.1 * variance * pixels_ / (pixels_ - 1);
    }
    saved[c] = mean;
    saved[channels_ + c] = 1 / std::sqrt(variance + 1e-5);
  }

  [[nodiscard]] double standardized(Index at) const {
    return (input[at] - saved[at % channels_]) * saved[channels_ + at % channels_];
  }

  [[nodiscard]] double normalized(Index at) const {
    if (!spec_.normalizes) return input[at];
    return parameters[at % channels_] * standardized(at) + parameters[channels_ + at % channels_];
  }

  [[nodiscard]] double slope_at(Index at) const {
    return normalized(at) > 0 ? 1 : static_cast<double>(spec_.slope);
  }

  /// The first of equal pixels wins.
  void pool(Index k) {
    const Shape in = spec_.input;
    const Shape out = spec_.output();
    const Index pixel = k / channels_;
    const Index top =
        pixel / out.pixels() * in.height + pixel / out.width % out.height * spec_.pool_height;
    const Index left = pixel % out.width * spec_.pool_width;
    Index winner = -1;
    for (Index y = top; y < top + spec_.pool_height; ++y) {
      for (Index x = left; x < left + spec_.pool_width; ++x) {
        const Index at = (y * in.width + x) * channels_ + k % channels_;
        const double value = slope_at(at) * normalized(at);
        if (winner >= 0 && value <= output[k]) continue;
        winner = at;
        output[k] = value;
      }
    }
    input_gradient[winner] = slope_at(winner) * output_gradient[k];
  }

  void differentiate_norm(Index c, NormMode mode) {
    double& of_scale = parameter_gradient[c];
    double& of_shift = parameter_gradient[channels_ + c];
    for (Index k = c; k < input.count(); k += channels_) {
      of_scale += input_gradient[k] * standardized(k);
      of_shift += input_gradient[k];
    }
    for (Index k = c; k < input.count(); k += channels_) {
      if (mode != NormMode::evaluate) {
        input_gradient[k] -= (of_shift + standardized(k) * of_scale) / pixels_;
      }
      input_gradient[k] *= parameters[c] * saved[channels_ + c];
    }
  }

  ActivationSpec spec_;
  Index channels_;
  double pixels_;
};

template <class Engine>
struct ActivationRig {
  using T = typename Engine::Activation;

  ActivationCase given;
  Guarded<T> input, input_gradient, output, output_gradient;
  Guarded<float> parameters, parameter_gradient, running, saved;

  ActivationRig(Engine& engine, Memory memory, const ActivationCase& chosen)
      : given{chosen},
        input{memory, given.rows * given.spec.input.size()},
        input_gradient{memory, input.capacity},
        output{memory, given.rows * given.spec.output().size()},
        output_gradient{memory, output.capacity},
        parameters{memory, 2 * given.spec.input.channels},
        parameter_gradient{memory, parameters.capacity},
        running{memory, parameters.capacity},
        saved{memory, parameters.capacity} {
    engine.reserve(given.spec, given.rows);
  }

  void check(Engine& engine, Findings& findings) const {
    const std::string name = findings.context;
    for (const NormMode mode : {NormMode::update, NormMode::batch, NormMode::evaluate}) {
      findings.context = name + ", mode " + std::to_string(static_cast<int>(mode));
      const PlainActivation plain{given, mode};
      input.holding(engine, plain.input);
      parameters.holding(engine, plain.parameters);
      running.holding(engine, plain.running_before);
      saved.holding(engine, {});
      check_forward(engine, plain, mode, findings, "the output");
      check_forward(engine, plain, NormMode::replay, findings, "the replayed output");
      check_backward(engine, plain, mode, findings);
    }
  }

 private:
  [[nodiscard]] NormBuffers norm() const { return {parameters.data, running.data, saved.data}; }

  void check_forward(Engine& engine, const PlainActivation& plain, NormMode mode,
                     Findings& findings, const char* what) const {
    engine.forward(given.spec, ActivationForward<T>{given.rows, mode, norm(), input.data,
                                                    output.holding(engine, {})});
    output.expect(engine, findings, what, plain.output);
    if (!given.spec.normalizes) return;
    running.expect(engine, findings, "a running statistic", plain.running);
    saved.expect(engine, findings, "a saved statistic", plain.saved);
  }

  void check_backward(Engine& engine, const PlainActivation& plain, NormMode mode,
                      Findings& findings) const {
    const bool learns = given.spec.normalizes;
    const Values old_input = random_values(plain.input.count(), 5);
    const Values old_parameters = random_values(plain.parameters.count(), 6);
    for (const bool adds : {false, true}) {
      float* own = learns ? parameter_gradient.holding(engine, old_parameters) : nullptr;
      engine.backward(given.spec,
                      ActivationBackward<T>{given.rows,
                                            mode,
                                            norm(),
                                            input.data,
                                            output_gradient.holding(engine, plain.output_gradient),
                                            {input_gradient.holding(engine, old_input), adds},
                                            {own, adds}});
      const std::string suffix = adds ? ", accumulated," : "";
      input_gradient.expect(engine, findings, "the input's gradient" + suffix,
                            adds ? plus(plain.input_gradient, old_input) : plain.input_gradient);
      if (!learns) continue;
      parameter_gradient.expect(
          engine, findings, "the parameters' gradient" + suffix,
          adds ? plus(plain.parameter_gradient, old_parameters) : plain.parameter_gradient);
    }
    if (given.spec.pools()) return;
    T* both = output_gradient.holding(engine, plain.output_gradient);
    engine.backward(given.spec,
                    ActivationBackward<T>{given.rows, mode, norm(), input.data, both, {both}});
    output_gradient.expect(engine, findings, "the gradient in place", plain.input_gradient);
  }
};

}  // namespace semisup::test
