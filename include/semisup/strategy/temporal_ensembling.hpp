#pragma once

#include <semisup/strategy/consistency/algorithm.hpp>

namespace semisup {

/// A row's target is a moving average of its past predictions (Laine and Aila 2017). It needs no
/// extra pass, but learns of a row only once an epoch.
struct TemporalEnsembling {
  using Kind = StrategyKind;
  using Family = consistency::Family;
  static constexpr bool distributes = true;

  /// Of the squared distance, summed over the classes, beside the labeled loss.
  float weight{3};
  /// The share of the steps over which the weight rises.
  float ramp_up{0.3F};
  /// How much of the average an epoch keeps: the paper's alpha.
  float decay{0.6F};

  /// After n epochs a row of the ensemble sums to 1 - decay^n, so dividing by its sum is the
  /// paper's bias correction. A row that has not been seen gets an even target.
  struct Recall {
    consistency::Guesses guesses;
    MatrixView<float> ensemble;

    SEMISUP_HOST_DEVICE void operator()(Index slot) const {
      const RowView<float> past = ensemble[guesses.members[slot]];
      float sum = 0;
      for (const float value : past) sum += value;
      for (int k = 0; k < past.size; ++k) {
        guesses.target(slot)[k] = sum > 0 ? past[k] / sum : 1 / static_cast<float>(past.size);
      }
    }
  };

  struct Remember {
    consistency::Guesses guesses;
    MatrixView<float> ensemble;
    float decay;

    SEMISUP_HOST_DEVICE void operator()(Index slot) const {
      const RowView<float> past = ensemble[guesses.members[slot]];
      for (int k = 0; k < past.size; ++k) {
        past[k] = decay * past[k] + (1 - decay) * guesses.probability(slot, k);
      }
    }
  };

  template <class Lesson>
  void load(const Lesson& lesson) const {
    lesson.load();
    lesson.for_each_row(Recall{lesson.guesses(), ensemble(lesson.own)});
  }

  template <class Lesson>
  void after_step(const Lesson& lesson) const {
    lesson.for_each_row(Remember{lesson.guesses(), ensemble(lesson.own), decay});
  }

  static MatrixView<float> ensemble(const consistency::Buffers& own) {
    return {own.memory, own.targets.rows, own.targets.columns};
  }

  static constexpr consistency::Room room(const Problem& problem, const Layout& /*layout*/,
                                          int /*rows*/) {
    return {.memory = Index{problem.unlabeled} * problem.classes, .by_row = true};
  }

  [[nodiscard]] constexpr Result<consistency::Pull> pull(const Problem& /*problem*/) const {
    SEMISUP_TRY(consistency::check_decay(decay));
    return consistency::Pull{consistency::Distance::squared, weight, ramp_up}.checked();
  }

  static constexpr auto defaults() { return PolicySet{Sgd{}}; }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    return consistency::resolve(*this, problem, policies);
  }
};

}  // namespace semisup
