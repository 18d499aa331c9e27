#pragma once

#include <cstddef>
#include <semisup/core/kinds.hpp>
#include <semisup/core/result.hpp>
#include <tuple>

namespace semisup {

template <class Kind, class... Policies>
inline constexpr int count_of_kind = (0 + ... + int{OfKind<Policies, Kind>});

/// Policies looked up by kind. The first of a kind wins, so defaults go last.
template <class... Policies>
struct PolicySet {
  std::tuple<Policies...> all;

  constexpr explicit PolicySet(Policies... policies) : all{std::move(policies)...} {}

  template <class Kind>
  static constexpr bool has = count_of_kind<Kind, Policies...> > 0;

  template <class Kind>
  constexpr const auto& get() const {
    constexpr std::size_t index = [] {
      std::size_t before = 0;
      static_cast<void>(((OfKind<Policies, Kind> || (++before, false)) || ...));
      return before;
    }();
    return std::get<index>(all);
  }

  template <class... Defaults>
  constexpr auto with_defaults(const PolicySet<Defaults...>& defaults) const {
    return std::make_from_tuple<PolicySet<Policies..., Defaults...>>(
        std::tuple_cat(all, defaults.all));
  }

  template <class Kind, class Body>
  constexpr void for_each(const Body& body) {
    const auto visit = [&]<class P>(P& policy) {
      if constexpr (OfKind<P, Kind>) body(policy);
    };
    std::apply([&](auto&... policy) { (visit(policy), ...); }, all);
  }
};

template <class Policies, class Kind>
using PolicyOf =
    std::remove_cvref_t<decltype(std::declval<const Policies&>().template get<Kind>())>;

template <class Policies>
using EngineOf = typename PolicyOf<Policies, BackendKind>::Engine;

/// A policy that checks its options against a problem and gives a plain rule to run.
template <class P>
concept Resolvable = requires(const P policy, const Problem problem) {
  { policy.resolve(problem).error() } -> std::convertible_to<Error>;
  requires std::is_trivially_copyable_v<typename decltype(policy.resolve(problem))::Value>;
};

template <Resolvable P>
using RuleOf = typename decltype(std::declval<const P&>().resolve(Problem{}))::Value;

}  // namespace semisup
