#pragma once

#include <algorithm>
#include <optional>
#include <semisup/core/policy_set.hpp>
#include <span>
#include <string_view>

namespace semisup {

/// A report at the end of an epoch.
struct Progress {
  std::string_view phase;
  /// Counts from 0.
  int round{};
  int rounds{};
  /// Steps done in this round.
  int step{};
  int steps{};
  /// The mean over the epoch.
  float loss{};
  /// In percent, when there is a validation part.
  std::optional<float> validation_error{};
  /// The share of the whole run's planned work that is done.
  float done{};
  /// How a classical strategy now divides the pool, if it does. It lasts for this call only.
  std::span<const float> class_shares{};

  /// For a strategy whose rounds are single steps.
  static constexpr Progress of_round(std::string_view phase, int round, int rounds, double loss,
                                     std::span<const float> class_shares) {
    return {.phase = phase,
            .round = round,
            .rounds = rounds,
            .step = round + 1,
            .steps = rounds,
            .loss = static_cast<float>(loss),
            .done = static_cast<float>(round + 1) / static_cast<float>(rounds),
            .class_shares = class_shares};
  }
};

/// The state of a strategy that has no arrays to show an observer.
struct NoState {
  void visit(const auto& /*visitor*/) const {}
};

enum class Action : std::uint8_t { go_on, stop };

namespace detail {

/// Calls an observer's hook, which may return nothing, an Action or a Status.
template <class Hook>
Status call_hook(const Hook& hook) {
  using Returned = decltype(hook());
  if constexpr (std::same_as<Returned, Status>) {
    return hook();
  } else if constexpr (std::same_as<Returned, Action>) {
    if (hook() == Action::stop) return Error{ErrorCode::stopped, "an observer stopped the run"};
  } else {
    hook();
  }
  return {};
}

}  // namespace detail

/// Tells each observer that has `on_start(state)`, before any training.
template <class Policies, class State>
Status notify_start(Policies& policies, State& state) {
  Status status;
  policies.template for_each<ObserverKind>([&](auto& observer) {
    if constexpr (requires { observer.on_start(state); }) {
      status = first_error(status, detail::call_hook([&] { return observer.on_start(state); }));
    }
  });
  return status;
}

/// Tells each observer that has `on_epoch(progress)` or `on_epoch(progress, state)`.
template <class Policies, class State>
Status notify_epoch(Policies& policies, const Progress& progress, State& state) {
  Status status;
  policies.template for_each<ObserverKind>([&](auto& observer) {
    if constexpr (requires { observer.on_epoch(progress, state); }) {
      status = first_error(status,
                           detail::call_hook([&] { return observer.on_epoch(progress, state); }));
    } else if constexpr (requires { observer.on_epoch(progress); }) {
      status = first_error(status, detail::call_hook([&] { return observer.on_epoch(progress); }));
    }
  });
  return status;
}

/// Tells each observer that has `on_finish()`, however the run ended.
template <class Policies>
void notify_finish(Policies& policies) {
  policies.template for_each<ObserverKind>([](auto& observer) {
    if constexpr (requires { observer.on_finish(); }) observer.on_finish();
  });
}

/// An observer from a function of `Progress`, or of `Progress` and the state.
template <class Function>
struct OnEpoch {
  using Kind = ObserverKind;
  Function on_epoch;
};

template <class Function>
OnEpoch(Function) -> OnEpoch<Function>;

}  // namespace semisup
