#pragma once

#include <semisup/strategy/consistency/algorithm.hpp>

namespace semisup {

/// Two augmented views of a row must get the same prediction (Sajjadi et al. 2016; Laine and Aila
/// 2017).
struct PiModel {
  using Kind = StrategyKind;
  using Family = consistency::Family;
  static constexpr bool distributes = true;

  /// Of the squared distance, summed over the classes, beside the labeled loss.
  float weight{3};
  /// The share of the steps over which the weight rises.
  float ramp_up{0.3F};
  /// The view that gives the target. Unset: the trainer's augmentation, as in the papers.
  std::optional<WeakAugmentation> target_view{};

  template <class Lesson>
  void load(const Lesson& lesson) const {
    lesson.load(target_view);
    lesson.take_targets_from(lesson.weights());
    lesson.redraw();
  }

  [[nodiscard]] constexpr Result<consistency::Pull> pull(const Problem& problem) const {
    SEMISUP_TRY(consistency::check_view(target_view, problem));
    return consistency::Pull{consistency::Distance::squared, weight, ramp_up}.checked();
  }

  static constexpr auto defaults() { return PolicySet{Sgd{}}; }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    return consistency::resolve(*this, problem, policies);
  }
};

}  // namespace semisup
