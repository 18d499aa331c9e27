#pragma once

#include <semisup/strategy/consistency/lesson.hpp>

// A copy of the network whose weights are a moving average of the trained ones.
namespace semisup::consistency {

struct AverageWeights {
  float* teacher;
  const float* student;
  const Clock* clock;
  float kept;

  SEMISUP_HOST_DEVICE AverageWeights bind() const {
    return {teacher, student, clock, kept_share(*clock, kept)};
  }

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    teacher[index] = student[index] + kept * (teacher[index] - student[index]);
  }
};

/// Moves the `count` weights at the start of the method's memory toward the network's.
template <class Lesson>
float* update_teacher(const Lesson& lesson, Index count, float decay) {
  float* teacher = lesson.own.memory;
  lesson.session.engine.for_each_element(
      count, AverageWeights{teacher, lesson.weights(), lesson.clock(), decay});
  return teacher;
}

}  // namespace semisup::consistency
