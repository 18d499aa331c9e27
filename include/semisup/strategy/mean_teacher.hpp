#pragma once

#include <semisup/strategy/consistency/algorithm.hpp>
#include <semisup/strategy/consistency/teacher.hpp>

namespace semisup {

/// Targets come from a teacher whose weights are a moving average of the network's (Tarvainen and
/// Valpola 2017). The teacher is the result; its batch norm statistics are measured anew.
struct MeanTeacher {
  using Kind = StrategyKind;
  using Family = consistency::Family;
  static constexpr bool distributes = true;

  /// Of the squared distance, summed over the classes, beside the labeled loss.
  float weight{3};
  /// The share of the steps over which the weight rises.
  float ramp_up{0.3F};
  /// How much of the teacher a step keeps: the paper's alpha.
  float decay{0.99F};
  /// What the teacher sees. Unset: the trainer's augmentation, as in the paper.
  std::optional<WeakAugmentation> target_view{};

  template <class Lesson>
  void load(const Lesson& lesson) const {
    float* teacher = consistency::update_teacher(lesson, lesson.own.room.memory, decay);
    lesson.load(target_view);
    lesson.take_targets_from(teacher);
    lesson.redraw();
  }

  template <class Lesson>
  static void after_training(const Lesson& lesson) {
    convert(lesson.session.engine, lesson.weights(), lesson.own.memory, lesson.own.room.memory);
  }

  static constexpr consistency::Room room(const Problem& /*problem*/, const Layout& layout,
                                          int /*rows*/) {
    return {.memory = layout.weights()};
  }

  [[nodiscard]] constexpr Result<consistency::Pull> pull(const Problem& problem) const {
    SEMISUP_TRY(first_error(consistency::check_decay(decay),
                            consistency::check_view(target_view, problem)));
    return consistency::Pull{consistency::Distance::squared, weight, ramp_up}.checked();
  }

  static constexpr auto defaults() { return PolicySet{Sgd{}}; }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    return consistency::resolve(*this, problem, policies);
  }
};

}  // namespace semisup
