#pragma once

#include <cstddef>
#include <semisup/core/kinds.hpp>
#include <semisup/core/result.hpp>
#include <utility>

namespace semisup {

template <class Kind, class... Policies>
inline constexpr int count_of_kind = (0 + ... + int{OfKind<Policies, Kind>});

namespace detail {

template <std::size_t Place, class P>
struct Slot {
  P policy;
  /// GCC 12 takes a set of empty policies for uninitialized memory otherwise.
  bool filled{true};
};

/// Stands in for std::tuple, which would add seconds to each program's build.
template <class Places, class... Policies>
struct Slots;

template <std::size_t... Places, class... Policies>
struct Slots<std::index_sequence<Places...>, Policies...> : Slot<Places, Policies>... {
  constexpr explicit Slots(Policies... policies) : Slot<Places, Policies>{std::move(policies)}... {}

  template <class Whole, std::size_t... Later, class... Others>
  constexpr Whole joined(const Slots<std::index_sequence<Later...>, Others...>& others) const {
    return Whole{Slot<Places, Policies>::policy...,
                 static_cast<const Slot<Later, Others>&>(others).policy...};
  }

  template <class Body>
  constexpr auto apply(const Body& body) const {
    return body(Slot<Places, Policies>::policy...);
  }

  template <class Body>
  constexpr auto apply(const Body& body) {
    return body(Slot<Places, Policies>::policy...);
  }
};

template <std::size_t Place, class P>
constexpr const P& policy_at(const Slot<Place, P>& slot) {
  return slot.policy;
}

}  // namespace detail

/// Policies looked up by kind. The first of a kind wins, so defaults go last.
template <class... Policies>
struct PolicySet {
  detail::Slots<std::index_sequence_for<Policies...>, Policies...> all;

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
    return detail::policy_at<index>(all);
  }

  template <class... Defaults>
  constexpr auto with_defaults(const PolicySet<Defaults...>& defaults) const {
    return all.template joined<PolicySet<Policies..., Defaults...>>(defaults.all);
  }

  template <class Kind, class Body>
  constexpr void for_each(const Body& body) {
    const auto visit = [&]<class P>(P& policy) {
      if constexpr (OfKind<P, Kind>) body(policy);
    };
    all.apply([&](auto&... policy) { (visit(policy), ...); });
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
