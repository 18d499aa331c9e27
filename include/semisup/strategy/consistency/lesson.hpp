#pragma once

#include <optional>
#include <semisup/backend/operations.hpp>
#include <semisup/data/augmentation.hpp>
#include <semisup/data/batch.hpp>
#include <semisup/strategy/consistency/agreement.hpp>

// What a consistency method works with in a step.
namespace semisup::consistency {

/// The floats that a method asks for.
struct Room {
  /// They last from step to step, and are part of a checkpoint.
  Index memory{};
  Index scratch{};
  /// Whether `memory` is a row of classes for each unlabeled row. If not, all ranks have the same.
  bool by_row{};
};

struct Buffers {
  /// A row for each unlabeled sample that this rank holds.
  MatrixView<float> targets;
  Room room;
  float* memory;
  float* scratch;
  StrongAugmentation::Rule::Draw* weak_draws;
};

/// The batch's unlabeled rows, as a rule sees them.
struct Guesses {
  const int* members;
  MatrixView<float> log_probabilities;
  MatrixView<float> targets;

  SEMISUP_HOST_DEVICE float probability(Index slot, int k) const {
    return probability_of(log_probabilities[slot][k]);
  }
  SEMISUP_HOST_DEVICE RowView<float> target(Index slot) const { return targets[members[slot]]; }
};

struct TakeAsTarget {
  Guesses guesses;

  SEMISUP_HOST_DEVICE void operator()(Index slot) const {
    const RowView<float> target = guesses.target(slot);
    for (int k = 0; k < target.size; ++k) target[k] = guesses.probability(slot, k);
  }
};

/// How much of a moving average a step keeps. A round's first step keeps nothing, and its early
/// steps all count alike.
SEMISUP_HOST_DEVICE inline float kept_share(const Clock& clock, float decay) {
  return smaller(decay, 1 - 1 / static_cast<float>(clock.step + 1));
}

constexpr Status check_decay(float decay) {
  if (decay >= 0 && decay < 1) return {};
  return invalid_option("decay must be from 0 to below 1");
}

constexpr Status check_view(const std::optional<WeakAugmentation>& view, const Problem& problem) {
  if (view) SEMISUP_TRY(view->resolve(problem));
  return {};
}

/// One step's unlabeled rows, which take the first slots of the batch.
template <class Session>
struct Lesson {
  Session& session;
  const Buffers& own;
  /// Of all ranks.
  int batch;
  int rows{session.own(batch)};

  /// Picks the rows, and puts them in the batch as the trainer's augmentation shows them.
  void load() const { session.load(pool(), 0, batch); }

  void load(const std::optional<WeakAugmentation>& view) const {
    if (!view) return load();
    const StrongAugmentation::Rule rule{view->as_strong(), session.input.problem.shape};
    session.load(pool(), 0, batch, rule, own.weak_draws);
  }

  /// Replaces them with a new view of the same rows.
  void redraw() const { session.redraw(pool(), 0, batch); }

  /// Runs the rows with no dropout, and leaves batch norm's running statistics alone.
  void guess(float* with_weights) const {
    auto& model = session.buffers.model;
    // A few rows are too few to normalize each other.
    const NormMode mode = rows < 16 ? NormMode::evaluate : NormMode::batch;
    model.network.forward(session.engine, with_weights, model.pass, {rows, mode});
    for_each_row(model.softmax());
  }

  void take_targets_from(float* with_weights) const {
    guess(with_weights);
    for_each_row(TakeAsTarget{guesses()});
  }

  /// Of the last pass.
  [[nodiscard]] Guesses guesses() const {
    const auto& model = session.buffers.model;
    return {model.members, {model.log_probabilities.device, rows, model.classes}, own.targets};
  }

  template <class Rule>
  void for_each_row(const Rule& rule) const {
    session.engine.for_each_row(rows, own.targets.columns, rule);
  }

  [[nodiscard]] float* weights() const { return session.buffers.model.weights; }
  [[nodiscard]] const Clock* clock() const { return session.buffers.stepper.clock.device; }

 private:
  [[nodiscard]] RowList pool() const { return session.buffers.rows.unlabeled_list(); }
};

}  // namespace semisup::consistency
