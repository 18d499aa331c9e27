#pragma once

#include <semisup/core/counts.hpp>
#include <semisup/optimizer/parameter.hpp>
#include <semisup/optimizer/schedules.hpp>

namespace semisup {

/// An optimizer's rule and its schedule's.
template <class OptimizerRule, class ScheduleRule>
struct Descent {
  static constexpr int state_slots = OptimizerRule::state_slots;

  OptimizerRule optimizer;
  ScheduleRule schedule;
};

template <class O, class S>
consteval bool check_descent() {
  static_assert(Optimizer<O>,
                "semisup: an optimizer's resolve(problem) must give a rule with "
                "state_slots and operator()(Parameter, UpdateContext).");
  static_assert(Schedule<S>,
                "semisup: a schedule's resolve(problem) must give a rule with "
                "operator()(step, steps).");
  return Optimizer<O> && Schedule<S>;
}

template <class O, class S>
constexpr Result<Descent<RuleOf<O>, RuleOf<S>>> resolve_descent(const Problem& problem,
                                                                const O& optimizer,
                                                                const S& schedule) {
  const auto optimizer_rule = optimizer.resolve(problem);
  const auto schedule_rule = schedule.resolve(problem);
  SEMISUP_TRY(first_error(optimizer_rule, schedule_rule));
  return Descent<RuleOf<O>, RuleOf<S>>{*optimizer_rule, *schedule_rule};
}

/// More rows repay more steps, but less than in proportion, so defaults scale with this.
constexpr int root_of_rows(const Problem& problem) {
  int root = 0;
  while (Index{root + 1} * (root + 1) <= Index{problem.labeled} + problem.unlabeled) ++root;
  return root;
}

constexpr float labeled_ratio(const Problem& problem) {
  return static_cast<float>(problem.labeled) / static_cast<float>(larger(problem.unlabeled, 1));
}

/// The default labeled part of a batch with this many unlabeled rows.
constexpr int labeled_rows_beside(int batch, const Problem& problem) {
  const float rows = static_cast<float>(batch) * clamped(labeled_ratio(problem), 0.28F, 1.F);
  return larger(static_cast<int>(rows + 0.01F), 1);
}

}  // namespace semisup
