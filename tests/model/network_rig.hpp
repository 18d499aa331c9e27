#pragma once

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/model/network.hpp>
#include <semisup/training/resources.hpp>

#include "../support/any_network.hpp"
#include "../support/checks.hpp"

namespace semisup::test {

struct RigOptions {
  Shape shape;
  int rows{4};
  NormMode mode{NormMode::batch};
  bool recompute{true};
};

/// A network on the processor with two passes, under a loss that is linear in its outputs.
class NetworkRig {
 public:
  using Engine = EigenCpu::Engine;
  static constexpr int classes = 3;

  NetworkRig(AnyNetwork model, const RigOptions& options)
      : options_{options}, buffers_{lay_out(model)} {
    network().initialize(engine(), buffers_.weights, {.seed = 5});
    // Moves biases off 0, and scales and variances off 1, where mistakes could hide.
    Values moved = weights();
    const Values noise = random_values(moved.count(), 6);
    for (Index k = 0; k < moved.count(); ++k) {
      moved[k] += moved[k] == 0 || moved[k] == 1 ? 0.3 * noise[k] : 0;
    }
    set_weights(moved);
  }

  [[nodiscard]] const Network<Engine>& network() const { return buffers_.network; }
  Values weights() { return download(engine(), buffers_.weights, network().layout().weights()); }
  void set_weights(const Values& values) { upload(engine(), buffers_.weights, values); }

  [[nodiscard]] Values random_input(std::uint64_t seed) const {
    return random_values(options_.rows * options_.shape.size(), seed, 1 << 20);
  }

  /// Gives the logits.
  Values forward(const Values& input, std::size_t pass = 0) {
    upload(engine(), buffers_.passes[pass].input, input);
    network().forward(engine(), buffers_.weights, buffers_.passes[pass],
                      {options_.rows, options_.mode, &clock_, static_cast<int>(pass)});
    return download(engine(), network().logits(buffers_.passes[pass]), loss_weights_.count());
  }

  double loss(const Values& input) { return dot(forward(input), loss_weights_); }

  struct Gradients {
    Values parameters;
    Values input;
  };

  struct Request {
    std::size_t pass{0};
    bool accumulate{false};
    bool parameters{true};
    bool input{true};
  };

  template <class... Ready>
  Gradients backward(Request request, const Ready&... ready) {
    upload(engine(), network().logit_gradient(), loss_weights_);
    network().backward(
        engine(), buffers_.weights, buffers_.passes[request.pass],
        {{request.parameters ? buffers_.gradient : nullptr, request.accumulate}, request.input},
        ready...);
    return {parameter_gradient(),
            download(engine(), network().input_gradient(), options_.rows * options_.shape.size())};
  }

  Values parameter_gradient() {
    return download(engine(), buffers_.gradient, network().layout().parameters);
  }

  Values features(Index width) {
    return download(engine(), network().features(buffers_.passes[0]), options_.rows * width);
  }

 private:
  struct Buffers {
    Network<Engine> network;
    std::array<Pass<float>, 2> passes;
    float* weights;
    float* gradient;
  };

  Engine& engine() { return resources_.engine; }

  Buffers lay_out(AnyNetwork model) {
    const auto blueprint =
        required(make_blueprint({options_.shape, classes}, options_.recompute, model));
    const Layout& layout = blueprint.layout;
    return required(provide(resources_, OwnArena{}, [&](Memory memory) {
      const Network<Engine> planned{engine(),          memory, blueprint.steps(), layout,
                                    options_.rows + 1, true};
      return Buffers{planned,
                     {planned.take_pass(memory.device), planned.take_pass(memory.device)},
                     memory.device.take<float>(layout.weights()),
                     memory.device.take<float>(layout.parameters)};
    }));
  }

  RigOptions options_;
  Values loss_weights_{random_values(options_.rows * classes, 7)};
  Clock clock_{.seed = 8};
  Resources<Engine> resources_{Engine{1}};
  Buffers buffers_;
};

}  // namespace semisup::test
