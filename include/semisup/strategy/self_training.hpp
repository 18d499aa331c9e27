#pragma once

#include <semisup/classical/pool.hpp>
#include <semisup/classical/wrapper.hpp>

namespace semisup {

/// Fits to the labeled rows, takes the most confident guesses as labels, and fits again.
struct SelfTraining {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;

  /// Rows taken in a round. Unset: enough to take 90% of the pool in `rounds`.
  std::optional<int> per_round{};
  /// The most rounds. Unset: enough to take 90% of the pool; 20 if `per_round` is unset too, or
  /// 4 for a network.
  std::optional<int> rounds{};

  static auto defaults() {
    return wrapper::defaults().with_defaults(PolicySet{TopPerClass{}, ClassPrior{}});
  }

  template <class Policies>
  static consteval bool check() {
    return wrapper::check<Policies>() && check_selection<Policies>();
  }

  template <class Policies, class Model = Learned<wrapper::FittedOf<Policies>>>
  Result<Solution<Model>> solve(const Task& task, const Policies& policies) const {
    const auto classifier = wrapper::classifier(policies);
    auto pool = Pool<PolicyOf<Policies, SelectionKind>>::make(
        task, policies.template get<SelectionKind>(), policies.template get<ClassPriorKind>(),
        {per_round, rounds, wrapper::is_slow(classifier) ? 4 : 20, 1});
    SEMISUP_TRY(pool);
    Lesson lesson = task.labeled;
    Result<Model> model = task.learn(classifier, lesson);

    for (int round = 0; model && round < pool->rounds() && !pool->rows().empty(); ++round) {
      const Result<Matrix> guesses = model->predict_proba(task.features.select(pool->rows()));
      SEMISUP_TRY(guesses);
      SEMISUP_TRY(pool->take(*guesses, counting(guesses->rows()), lesson));
      if (!pool->end_round()) break;
      model = task.learn(classifier, lesson, &*model);
      SEMISUP_TRY(task.context.report("self-training", round, pool->rounds(), mean_doubt(*guesses),
                                      pool->taken_shares()));
    }
    SEMISUP_TRY(model);
    return Solution<Model>{std::move(*model)};
  }
};

}  // namespace semisup
