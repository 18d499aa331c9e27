#pragma once

#include <semisup/classical/arena_em.hpp>
#include <semisup/classical/class_prior.hpp>
#include <semisup/classical/classical_family.hpp>
#include <semisup/model/gaussian_mixture.hpp>

namespace semisup {

/// Fits a mixture to all rows by expectation maximization (Nigam et al. 2000). Labeled rows keep
/// their class; the others are shared out among the classes.
struct Em {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;
  static constexpr bool distributes = true;

  /// Of an unlabeled row, where a labeled one has 1. Unset: 1, but for a multinomial mixture no
  /// more than gives the pool 5 times the weight of the labels.
  std::optional<float> unlabeled_weight{};
  /// Stop when a step raises the objective by less than this for each row.
  float tolerance{EmSettings{}.tolerance};
  int max_steps{EmSettings{}.max_steps};

  static constexpr auto defaults() { return PolicySet{GaussianMixture{}, ClassPriorView{}}; }

  template <class Policies>
  static consteval bool check() {
    constexpr bool generative = Mixture<PolicyOf<Policies, ModelKind>>;
    static_assert(
        generative,
        "semisup: Em needs a mixture, such as GaussianMixture{} or MultinomialMixture{}.");
    if constexpr (generative && is_distributed<Policies>) {
      static_assert(EmSolver<PolicyOf<Policies, ModelKind>>::splits_rows,
                    "semisup: this mixture cannot be distributed; remove the communicator.");
    }
    return generative;
  }

  template <class Policies, class Solver = EmSolver<PolicyOf<Policies, ModelKind>>>
  Result<Solution<typename Solver::Model>> solve(const Task& task, const Policies& policies) const {
    const float weight =
        unlabeled_weight.value_or(suited_weight<PolicyOf<Policies, ModelKind>>(task));
    SEMISUP_TRY(check_weight());
    const auto prior = policies.template get<ClassPriorKind>().shares(task.classes);
    SEMISUP_TRY(prior);
    auto known = filled(task.features.rows(), Label{});
    auto weights = filled(task.features.rows(), weight);
    for (std::size_t at = 0; const int row : task.labeled.rows) {
      known[row] = task.labeled.classes[at++];
      weights[row] = 1;
    }
    auto model = Solver::solve(policies.template get<ModelKind>(),
                               {task.features, known, weights, task.classes},
                               {tolerance, max_steps, *prior, true}, task.context);
    SEMISUP_TRY(model);
    return Solution<typename Solver::Model>{std::move(*model)};
  }

  template <class Policies>
    requires std::same_as<PolicyOf<Policies, ModelKind>, GaussianMixture>
  constexpr Result<in_arena::DiagonalEm> plan(const Problem& problem,
                                              const Policies& policies) const {
    const in_arena::DiagonalEm plan{problem,
                                    policies.template get<ModelKind>(),
                                    policies.template get<ScalingKind>().method,
                                    {tolerance, max_steps},
                                    unlabeled_weight.value_or(1)};
    SEMISUP_TRY(first_error(check_weight(), plan.check()));
    return plan;
  }

 private:
  [[nodiscard]] constexpr Status check_weight() const {
    if (within(unlabeled_weight.value_or(1), 1e-9F, 1e3F)) return {};
    return invalid_option("unlabeled_weight must be from 1e-9 to 1000");
  }

  template <class Model>
  static float suited_weight([[maybe_unused]] const Task& task) {
    if constexpr (requires { Model::max_pool_weight; }) {
      const auto labeled = static_cast<float>(task.labeled.rows.size());
      return smaller(
          Model::max_pool_weight * labeled / static_cast<float>(task.unlabeled.size() + 1), 1.F);
    }
    return 1;
  }
};

}  // namespace semisup
