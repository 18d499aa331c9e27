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

/// Reaches the other ranks' part of a state's arrays, which it knows by number.
class StateRelay {
 public:
  virtual void read(std::size_t array, float* to) = 0;
  virtual void write(std::size_t array, const float* from) = 0;
  [[nodiscard]] virtual Status status() const = 0;

 protected:
  ~StateRelay() = default;
};

/// One named array of a run's state, wherever the backend keeps it.
template <class T, class Engine>
class StateField {
 public:
  using Value = T;

  StateField(Engine* engine, T* data, Index count) : engine_{engine}, data_{data}, count_{count} {}
  StateField(StateRelay& relay, std::size_t array, Index count)
      : count_{count}, relay_{&relay}, array_{array} {}

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(count_); }

  /// `to` has room for size() values.
  void read(T* to) const {
    if constexpr (std::same_as<T, float>) {
      if (relay_ != nullptr) return relay_->read(array_, to);
    }
    engine_ != nullptr ? engine_->download(to, data_, count_)
                       : void(std::copy_n(data_, count_, to));
  }

  void write(const T* from) const {
    if constexpr (std::same_as<T, float>) {
      if (relay_ != nullptr) return relay_->write(array_, from);
    }
    engine_ != nullptr ? engine_->upload(data_, from, count_)
                       : void(std::copy_n(from, count_, data_));
  }

 private:
  /// Null for a field in host memory.
  Engine* engine_{};
  T* data_{};
  Index count_;
  StateRelay* relay_{};
  std::size_t array_{};
};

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
