#pragma once

#include <semisup/strategy/wrapping/arena_learner.hpp>
#include <semisup/strategy/wrapping/heap_learner.hpp>

namespace semisup {

/// Fits to the labeled rows, takes the most confident guesses as labels, and fits again.
struct SelfTraining {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;
  static constexpr bool distributes = true;

  /// Rows taken in a round. Unset: enough to take 90% of the pool in `rounds`.
  std::optional<int> per_round{};
  /// The most rounds. Unset: enough to take 90% of the pool; 20 if `per_round` is unset too, or
  /// 4 for a network.
  std::optional<int> rounds{};

  static constexpr auto defaults() {
    return wrapper::defaults().with_defaults(PolicySet{TopPerClass{}, ClassPriorView{}});
  }

  template <class Policies>
  static consteval bool check() {
    return wrapper::check<Policies>() && check_selection<Policies>();
  }

  template <class Select, class Learner, class Run>
  static Status teach(Pool<Select>& pool, Learner& learner, const Run& run) {
    SEMISUP_TRY(learner.learn());
    for (int round = 0; round < pool.rounds() && !pool.rows().empty(); ++round) {
      const auto guesses = learner.guess(pool.rows());
      SEMISUP_TRY(guesses);
      const double doubt = mean_doubt(*guesses);
      SEMISUP_TRY(pool.take(*guesses, learner));
      if (!pool.end_round()) break;
      SEMISUP_TRY(learner.learn());
      SEMISUP_TRY(run.report("self-training", round, pool.rounds(), doubt, pool.taken_shares()));
    }
    return {};
  }

  template <class Policies, class Model = Learned<wrapper::FittedOf<Policies>>>
  Result<Solution<Model>> solve(const Task& task, const Policies& policies) const {
    const auto classifier = wrapper::classifier(policies);
    HeapLearner learner{classifier, task, task.features};
    SEMISUP_TRY(with_pool(task, policies, pace(wrapper::is_slow(classifier)),
                          [&](auto& pool) { return teach(pool, learner, task.context); }));
    return Solution<Model>{std::move(learner.model)};
  }

  template <class Train, class Select>
  struct ArenaPlan {
    using Learner = in_arena::Learner<Train>;
    using Model = typename Learner::Fit;

    Problem problem;
    Pace pace;
    Select selection;
    Train trainer;
    std::uint64_t trainer_bytes;

    struct Buffers {
      Pool<Select> pool;
      typename Learner::Buffers learner;
    };

    constexpr Buffers lay_out(Arena& arena) const {
      return {{arena, selection, problem.unlabeled, problem.classes},
              {arena, problem, trainer_bytes}};
    }

    template <class Task>
    Result<Model> run(Buffers& own, Task& task) const {
      Learner learner{trainer, own.learner, task, task.data.samples, task.results.posterior};
      SEMISUP_TRY(in_arena::start_pool(own.pool, task, pace));
      SEMISUP_TRY(teach(own.pool, learner, task));
      return learner.take_fit();
    }
  };

  template <in_arena::Wraps Policies>
  constexpr auto plan(const Problem& problem, const Policies& policies) const {
    auto trainer = wrapper::classifier(policies).trainer();
    const Result<std::uint64_t> bytes = in_arena::learner_bytes(trainer, problem);
    using Plan = ArenaPlan<decltype(trainer), PolicyOf<Policies, SelectionKind>>;
    if (!bytes) return Result<Plan>{bytes.error()};
    return Result<Plan>{
        Plan{problem, pace(true), policies.template get<SelectionKind>(), trainer, *bytes}};
  }

 private:
  [[nodiscard]] constexpr Pace pace(bool slow) const {
    return {per_round, rounds, slow ? 4 : 20, 1};
  }
};

}  // namespace semisup
