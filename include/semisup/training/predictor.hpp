#pragma once

#include <semisup/backend/staged.hpp>
#include <semisup/data/batch.hpp>
#include <semisup/model/network.hpp>
#include <semisup/training/losses.hpp>

namespace semisup {

/// A network with its weights and input scaling: all that prediction needs. It points into an
/// arena and owns nothing.
template <class Engine>
struct Predictor {
  using T = typename Engine::Activation;

  Shape shape;
  int classes;
  Network<Engine> network;
  Pass<T> pass;
  float* weights;
  Staged<ChannelStatistics, Engine> statistics;
  /// The user's number for each output, on the host.
  int* class_numbers;
  /// One for each slot of the batch.
  int* members;
  Staged<float, Engine> log_probabilities;

  /// It takes room for the weights, unless it is `given` some.
  constexpr Predictor(Memory memory, const Problem& problem, const Network<Engine>& planned,
                      float* given = nullptr)
      : shape{problem.shape},
        classes{problem.classes},
        network{planned},
        pass{planned.take_pass(memory.device)},
        weights{given != nullptr ? given : memory.device.take<float>(planned.layout().weights())},
        statistics{memory, shape.channels},
        class_numbers{memory.host.take<int>(classes)},
        members{memory.device.take<int>(planned.capacity())},
        log_probabilities{memory, Index{planned.capacity()} * classes} {}

  [[nodiscard]] LogSoftmax<T> softmax() const {
    return {network.logits(pass), {log_probabilities.device, network.capacity(), classes}};
  }

  /// Runs the first `count` of `members`, with no augmentation and no dropout.
  void forward_clean(Engine& engine, const Samples& samples, RowList rows, int count,
                     NormMode mode) {
    write_batch(engine, {samples, statistics.device, rows}, members, count, NoAugmentation{},
                nullptr, pass.input);
    network.forward(engine, weights, pass, {.rows = count, .mode = mode});
  }

  /// Calls `body(first member, count)` each time `log_probabilities` holds a new batch.
  template <class Body>
  void for_each_batch(Engine& engine, const Samples& samples, RowList rows, const Body& body) {
    for (int first = 0; first < rows.count; first += network.capacity()) {
      const int count = smaller(network.capacity(), rows.count - first);
      engine.for_each_element(count, PickInOrder{members, first});
      forward_clean(engine, samples, rows, count, NormMode::evaluate);
      engine.for_each_row(count, classes, softmax());
      body(first, count);
    }
  }

  /// Calls `body(member, probabilities)` on the host.
  template <class Body>
  Status for_each_prediction(Engine& engine, const Samples& samples, RowList rows,
                             const Body& body) {
    int unusable = -1;
    for_each_batch(engine, samples, rows, [&](int first, int count) {
      log_probabilities.pull(engine);
      for (int slot = 0; slot < count; ++slot) {
        const RowView<float> row = MatrixView<float>{log_probabilities.host, count, classes}[slot];
        for (float& value : row) value = std::exp(value);
        if (unusable < 0 && !is_finite(row[0])) unusable = first + slot;
        body(first + slot, row);
      }
    });
    SEMISUP_TRY(engine.status());
    if (unusable < 0) return {};
    return invalid_data("the network's output for sample ", unusable,
                        " is not finite; its values are far outside those it was trained on");
  }

  [[nodiscard]] int most_likely(RowView<const float> probabilities) const {
    return class_numbers[argmax(probabilities)];
  }
};

}  // namespace semisup
