#pragma once

#include <semisup/training/stepper.hpp>
#include <semisup/training/training_rows.hpp>

namespace semisup {

/// What a strategy asks of the shared buffers.
struct Needs {
  /// The largest batch. Like the other counts, it is of all ranks together.
  int rows{};
  int optimizer_slots{};
  bool input_gradient{};
  bool labels_pool{true};
  /// The smallest batch.
  int least_rows{};
  /// The unlabeled rows in each step that has any.
  int pool_batch{};

  /// The most that falls to one rank. Each of a batch's three parts or fewer may be rounded up.
  [[nodiscard]] constexpr int own_rows(Share share) const {
    return smaller(rows, rows / share.ranks + 3);
  }
};

/// A model that brings its weights, input scaling and classes, as an ExportedNetwork does.
template <class Model>
concept Pretrained = requires { requires Model::is_pretrained; };

/// Where a strategy lays out its own buffers.
template <class Engine>
struct Site {
  Engine& engine;
  Memory memory;
  const Network<Engine>& network;
};

/// Every buffer that network strategies share.
template <class Engine, class Augment>
struct Workspace {
  Predictor<Engine> model;
  Stepper<Engine> stepper;
  TrainingRows<Engine> rows;
  Summer<Engine> summer;
  DrawOf<Augment>* draws;
  /// A row for each unlabeled sample that this rank holds. The strategy may use the backend's copy
  /// while it runs; the host's copy ends up holding the final model's probabilities.
  Staged<float, Engine> posterior;
  std::span<int> inferred_labels;

  constexpr Workspace(Memory memory, const Problem& problem, const Network<Engine>& network,
                      Needs needs)
      : model{memory, problem, network},
        stepper{memory, model, needs.optimizer_slots, problem.share},
        rows{memory, problem},
        summer{memory, larger<Index>(network.layout().weights(), problem.unlabeled)},
        draws{memory.device.take<DrawOf<Augment>>(network.capacity())},
        posterior{memory, needs.labels_pool ? Index{problem.own_unlabeled()} * problem.classes : 0},
        inferred_labels{
            memory.host.take_span<int>(needs.labels_pool ? problem.own_unlabeled() : 0)} {}
};

}  // namespace semisup
