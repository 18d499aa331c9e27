#pragma once

#include <semisup/core/communicator.hpp>
#include <semisup/data/dataset.hpp>
#include <semisup/training/fit_options.hpp>
#include <semisup/training/resources.hpp>

namespace semisup {

namespace detail {

/// The given policies, then the strategy's defaults, then its family's. A strategy may first hand
/// over to another, which suits the other policies: it names that one in `HandOver<Given>`.
template <class Given>
constexpr auto with_all_defaults(const Given& given) {
  using Strategy = PolicyOf<Given, StrategyKind>;
  if constexpr (requires { typename Strategy::template HandOver<Given>; }) {
    using Other = typename Strategy::template HandOver<Given>;
    return with_all_defaults(PolicySet<Other>{Other{}}.with_defaults(given));
  } else {
    return given.with_defaults(Strategy::defaults()).with_defaults(Strategy::Family::defaults());
  }
}

template <class... Policies>
using AllPolicies = decltype(with_all_defaults(std::declval<PolicySet<Policies...>>()));

template <class... Policies>
using StrategyOf = PolicyOf<AllPolicies<Policies...>, StrategyKind>;

/// Stops at the first mistake, so that the compiler prints one sentence for it.
template <class... Policies>
consteval bool check_policies() {
  constexpr bool all_policies = (Policy<Policies> && ...);
  static_assert(all_policies,
                "semisup: an argument of Trainer is not a policy; a policy names its "
                "kind, as in `using Kind = semisup::ProjectionKind;`.");
  constexpr int strategies = count_of_kind<StrategyKind, Policies...>;
  static_assert(!all_policies || strategies > 0,
                "semisup: the trainer has no strategy; add one, such as Saas{}.");
  if constexpr (all_policies && strategies > 0) {
    using Strategy = StrategyOf<Policies...>;
    using Slots = AllPolicies<Strategy>;
    using All = AllPolicies<Policies...>;
    if constexpr ((Policies::Kind::template check<
                       count_of_kind<typename Policies::Kind, Policies...>,
                       Slots::template has<typename Policies::Kind>>() &&
                   ...)) {
      constexpr bool spreads = can_distribute<Strategy> || !is_distributed<All>;
      static_assert(spreads,
                    "semisup: this strategy cannot be distributed; remove the communicator.");
      if constexpr (!spreads) {
        return false;
      } else if constexpr (requires { Strategy::template check<All>(); }) {
        return Strategy::Family::template check<All>() && Strategy::template check<All>();
      } else {
        return Strategy::Family::template check<All>();
      }
    }
  }
  return false;
}

}  // namespace detail

/// Joins a strategy and other policies, given in any order. What is left out takes the strategy's
/// default.
template <class... Policies>
class Trainer {
  static constexpr bool valid = detail::check_policies<Policies...>();

 public:
  constexpr explicit Trainer(Policies... policies) : policies_{std::move(policies)...} {
    static_cast<void>(std::bool_constant<valid>{});
  }

  /// Gives a Result that holds the fit. It works on copies of the policies, so it can be called
  /// again, or from several threads.
  auto fit(const Dataset& data, const FitOptions& options = {}) const {
    return fit_with(OwnArena{}, data, options);
  }

  /// Uses no heap: the fit lives in `arena`, which must outlive it and hold workspace_bytes().
  auto fit_in(std::span<std::byte> arena, const Dataset& data,
              const FitOptions& options = {}) const {
    return fit_with(arena, data, options);
  }

  /// The host memory that a fit takes. It is a constant expression if the problem is.
  [[nodiscard]] constexpr Result<std::uint64_t> workspace_bytes(const Problem& problem) const {
    if (!is_supported(problem.shape) || problem.classes < 2 || problem.labeled < 1 ||
        problem.unlabeled < 0) {
      return invalid_data("a problem needs a shape, two or more classes, and labeled rows");
    }
    if constexpr (valid) {
      using Family = typename detail::StrategyOf<Policies...>::Family;
      const auto all = detail::with_all_defaults(policies_);
      const Result<Problem> own = with_share(problem, all);
      return own ? Family::workspace_bytes(*own, all) : own.error();
    } else {
      return {};
    }
  }

  /// What this rank needs of samples with this shape and these labels. See Dataset::share.
  [[nodiscard]] Result<Share> share(Shape shape, std::span<const Label> labels) const {
    Result<Problem> problem = describe(shape, labels);
    if constexpr (valid) {
      if (problem) problem = with_share(*problem, detail::with_all_defaults(policies_));
    }
    SEMISUP_TRY(problem);
    return problem->share;
  }

 private:
  template <class All>
  static constexpr Result<Problem> with_share(Problem problem, const All& all) {
    const Result<Share> own = detail::StrategyOf<Policies...>::Family::share(problem, all);
    SEMISUP_TRY(own);
    if (problem.share != Share{} && problem.share != *own)
      return invalid_data("the data's share is not the one that this trainer's share() gives");
    problem.share = *own;
    return problem;
  }

  template <class Source>
  auto fit_with(Source arena, const Dataset& data, const FitOptions& options) const {
    if constexpr (valid) {
      using Family = typename detail::StrategyOf<Policies...>::Family;
      auto all = detail::with_all_defaults(policies_);
      return with_ranks(all.template get<CommunicatorKind>(), [&](Ranks ranks) {
        Result<Problem> problem = describe(data);
        if (problem) problem = with_share(*problem, all);
        return problem ? Family::fit(data, *problem, all, options, arena, ranks) : problem.error();
      });
    } else {
      return Status{};
    }
  }

  PolicySet<Policies...> policies_;
};

}  // namespace semisup
