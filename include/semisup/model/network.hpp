#pragma once

#include <memory>
#include <semisup/backend/rules.hpp>
#include <semisup/model/layer_rules.hpp>
#include <semisup/model/layout.hpp>

namespace semisup {

struct PassOptions {
  int rows{};
  NormMode mode{NormMode::update};
  /// Dropout draws from it. Null turns dropout off.
  const Clock* clock{};
  /// Passes of one step with different views drop different values.
  int view{};
  /// Each row's slot in the batch of all ranks, for dropout. Null: its own.
  const int* slots{};
};

/// The tensors of one forward pass, kept for its backward pass. Several can be live at once.
template <class T>
struct Pass {
  T* input{};
  T* stored{};
  float* saved_statistics{};
  /// Of the last forward pass.
  PassOptions options{};
};

struct BackwardOptions {
  /// Laid out like the parameters.
  GradientTarget<float> parameters{};
  bool input_gradient{};
  /// Skip the last layer, and start from feature_gradient().
  bool from_features{};
};

/// Runs a blueprint on a backend. It holds no weights: each call takes a flat buffer of them.
template <class Engine>
class Network {
 public:
  using T = typename Engine::Activation;

  /// `capacity` is the most rows that a pass may have.
  constexpr Network(Engine& engine, Memory memory, std::span<const Placed> steps,
                    const Layout& layout, int capacity, bool input_gradient = false)
      : steps_{memory.host.take<Placed>(std::ssize(steps))},
        count_{static_cast<int>(steps.size())},
        layout_{layout},
        capacity_{capacity},
        input_size_{steps.front().input_shape.size()},
        transient_{memory.device.take<T>(layout.transient * capacity)} {
    if (steps_ != nullptr) std::uninitialized_copy_n(steps.data(), steps.size(), steps_);
    for (std::size_t slot = 0; slot < gradients_.size(); ++slot) {
      gradients_[slot] = memory.device.take<T>(layout.gradients[slot] * capacity);
    }
    for (const Placed& step : steps) {
      if (step.type == Operation::Type::convolution) {
        engine.reserve(step.convolution, capacity, input_gradient || step.follows_parameters);
      } else if (step.type == Operation::Type::activation) {
        engine.reserve(step.activation, capacity);
      }
    }
  }

  [[nodiscard]] constexpr const Layout& layout() const { return layout_; }
  [[nodiscard]] constexpr int capacity() const { return capacity_; }
  [[nodiscard]] std::span<const Placed> steps() const { return {steps_, steps_ + count_}; }

  [[nodiscard]] constexpr Pass<T> take_pass(Arena& arena) const {
    return {arena.take<T>(input_size_ * capacity_), arena.take<T>(layout_.stored * capacity_),
            arena.take<float>(layout_.statistics)};
  }

  /// Draws new parameters and resets the running statistics. Fixed weights stay.
  void initialize(Engine& engine, float* weights, RandomKey key) const {
    fill(engine, weights, layout_.parameters + layout_.statistics, 0.F);
    for (const Placed& step : steps()) {
      const int channels = step.input_shape.channels;
      if (step.normalizes()) {
        fill(engine, weights + step.weights, channels, 1.F);
        fill(engine, weights + step.running + channels, channels, 1.F);
      } else if (step.type == Operation::Type::convolution && !step.fixed) {
        const float variance = step.gain / static_cast<float>(step.convolution.fan_in());
        engine.for_each_row(step.convolution.weight_count(), 1,
                            DrawWeights{weights, step.weights, variance, key});
      }
    }
  }

  /// Reads `pass.input`.
  void forward(Engine& engine, float* weights, Pass<T>& pass, PassOptions options) const {
    pass.options = options;
    for (int index = 0; index < count_; ++index) run(engine, weights, pass, index, options.mode);
  }

  [[nodiscard]] const T* logits(const Pass<T>& pass) const { return tensor(pass, count_); }
  /// What the last layer reads. It is valid until the next pass.
  [[nodiscard]] const T* features(const Pass<T>& pass) const {
    return tensor(pass, steps_[count_ - 1].input);
  }
  /// Fill this before backward().
  [[nodiscard]] T* logit_gradient() const { return gradients_[0]; }
  [[nodiscard]] T* feature_gradient() const {
    return gradient(steps_[count_ - 1].input_gradient_slot);
  }
  /// Valid after a backward() that asked for it.
  [[nodiscard]] const T* input_gradient() const { return gradient(steps_[0].input_gradient_slot); }

  /// Calls `ready(first, count)` as each layer's run of the parameter gradient is done.
  template <class Ready>
  void backward(Engine& engine, float* weights, const Pass<T>& pass, BackwardOptions options,
                const Ready& ready) const {
    int restored = Operation::none;
    for (int index = count_ - (options.from_features ? 2 : 1); index >= 0; --index) {
      const Placed& step = steps_[index];
      if (step.input > 0 && steps_[step.input - 1].transient && restored != step.input) {
        restored = step.input;
        run(engine, weights, pass, step.input - 1, NormMode::replay);
      }
      const bool learns = !step.fixed && step.weight_count() > 0 && options.parameters.data;
      const bool passes_down = options.input_gradient || step.follows_parameters;
      if (!learns && !passes_down) continue;
      const GradientTarget<float> own{learns ? options.parameters.data + step.weights : nullptr,
                                      options.parameters.accumulate};
      differentiate(engine, weights, pass, index, own, passes_down);
      if (learns) ready(step.weights, step.weight_count());
    }
  }

  void backward(Engine& engine, float* weights, const Pass<T>& pass,
                BackwardOptions options) const {
    backward(engine, weights, pass, options, [](Index /*first*/, Index /*count*/) {});
  }

 private:
  [[nodiscard]] T* tensor(const Pass<T>& pass, int number) const {
    if (number == 0) return pass.input;
    const Placed& writer = steps_[number - 1];
    return writer.transient ? transient_ : pass.stored + writer.output * capacity_;
  }

  [[nodiscard]] T* gradient(int slot) const { return gradients_[static_cast<std::size_t>(slot)]; }

  static NormBuffers norm_buffers(const Placed& step, float* weights, const Pass<T>& pass) {
    return {weights + step.weights, weights + step.running, pass.saved_statistics + step.saved};
  }

  /// A frozen batch norm keeps its running statistics too.
  static NormMode mode_of(const Placed& step, NormMode mode) {
    return step.fixed ? NormMode::evaluate : mode;
  }

  void drop(Engine& engine, const Pass<T>& pass, int index, const T* from,
            GradientTarget<T> to) const {
    const PassOptions& options = pass.options;
    const Index row_size = steps_[index].input_shape.size();
    const Index count = options.rows * row_size;
    const float rate = options.clock == nullptr ? 0 : steps_[index].dropout_rate;
    constexpr Index width = DropoutRule<T>::values_per_item;
    engine.for_each_row(ceil_div(count, width), width,
                        DropoutRule<T>{from, to, count, rate, options.clock, options.view, index,
                                       options.slots, row_size});
  }

  void run(Engine& engine, float* weights, const Pass<T>& pass, int index, NormMode mode) const {
    const Placed& step = steps_[index];
    const int rows = pass.options.rows;
    const T* input = tensor(pass, step.input);
    T* output = tensor(pass, index + 1);
    switch (step.type) {
      case Operation::Type::convolution: {
        const float* own = weights + step.weights;
        return engine.forward(
            step.convolution,
            {rows, input, own, step.has_bias ? own + step.convolution.weight_count() : nullptr,
             step.addend != Operation::none ? tensor(pass, step.addend) : nullptr, output});
      }
      case Operation::Type::activation:
        return engine.forward(step.activation, {rows, mode_of(step, mode),
                                                norm_buffers(step, weights, pass), input, output});
      case Operation::Type::dropout:
        return drop(engine, pass, index, input, {output});
      case Operation::Type::average_pool:
        return engine.for_each_row(rows * step.output_shape.size(), step.input_shape.pixels(),
                                   AveragePoolRule<T>{input, output, step.input_shape});
    }
  }

  void differentiate(Engine& engine, float* weights, const Pass<T>& pass, int index,
                     GradientTarget<float> own, bool passes_down) const {
    const Placed& step = steps_[index];
    const int rows = pass.options.rows;
    const T* input = tensor(pass, step.input);
    const T* above = gradient(step.output_gradient_slot);
    const GradientTarget<T> below{gradient(step.input_gradient_slot), step.adds_to_input_gradient};
    switch (step.type) {
      case Operation::Type::convolution: {
        float* bias =
            step.has_bias && own.data ? own.data + step.convolution.weight_count() : nullptr;
        return engine.backward(step.convolution, {rows,
                                                  input,
                                                  weights + step.weights,
                                                  above,
                                                  passes_down ? below : GradientTarget<T>{},
                                                  own,
                                                  {bias, own.accumulate}});
      }
      case Operation::Type::activation:
        return engine.backward(step.activation,
                               {rows, mode_of(step, pass.options.mode),
                                norm_buffers(step, weights, pass), input, above, below, own});
      case Operation::Type::dropout:
        return drop(engine, pass, index, above, below);
      case Operation::Type::average_pool: {
        const AveragePoolGradientRule<T> rule{above, below, step.input_shape};
        return engine.for_each_row(rows * step.input_shape.pixels() * rule.items_per_pixel(),
                                   rule.channels_per_item, rule);
      }
    }
  }

  Placed* steps_;
  int count_;
  Layout layout_;
  int capacity_;
  Index input_size_;
  T* transient_;
  std::array<T*, Layout::gradient_slots> gradients_{};
};

}  // namespace semisup
