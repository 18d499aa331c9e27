#pragma once

#include <semisup/strategy/wrapping/wrapper.hpp>

namespace semisup {

/// What Supervised{} does with a classifier: one fit to the labeled rows.
struct LabelsOnly {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;
  static constexpr bool distributes = true;

  static constexpr auto defaults() { return wrapper::defaults(); }

  template <class Policies>
  static consteval bool check() {
    return wrapper::check<Policies>();
  }

  template <class Policies, class Model = Learned<wrapper::FittedOf<Policies>>>
  static Result<Solution<Model>> solve(const Task& task, const Policies& policies) {
    task.context.remarks.used_unlabeled = false;
    Result<Model> model = task.learn(wrapper::classifier(policies), task.labeled);
    SEMISUP_TRY(model);
    return Solution<Model>{std::move(*model)};
  }
};

}  // namespace semisup
