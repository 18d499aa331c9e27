#pragma once

#include <semisup/core/policy_set.hpp>

namespace semisup {

/// What a schedule remembers between epochs. It is part of the run's state.
struct ScheduleState {
  /// Multiplies the schedule's own factor. Zero ends the round.
  float scale{1};
  float best_score{largest_float};
  int stale_epochs{};
};

/// The rule gives the learning rate's multiplier for a step. If it also has
/// `after_epoch(ScheduleState&, float score)`, the host calls that with the validation error, or
/// with the training loss when there is no validation part.
template <class P>
concept Schedule = OfKind<P, ScheduleKind> && Resolvable<P> && requires(const RuleOf<P> rule) {
  { rule(0, 1) } -> std::convertible_to<float>;
};

struct ConstantRate {
  using Kind = ScheduleKind;

  SEMISUP_HOST_DEVICE float operator()(int /*step*/, int /*steps*/) const { return 1; }

  [[nodiscard]] constexpr Result<ConstantRate> resolve(const Problem& /*problem*/) const {
    return *this;
  }
};

/// Half a cosine wave, from the full rate down to zero.
struct CosineRate {
  using Kind = ScheduleKind;

  /// The share of the steps over which the rate first rises.
  float warm_up{0.02F};

  SEMISUP_HOST_DEVICE float operator()(int step, int steps) const {
    const auto total = static_cast<float>(steps);
    const auto done = static_cast<float>(step);
    const float rise = (done + 1) / larger(warm_up * total, done + 1);
    return rise * (1 + cosf(pi * done / total)) / 2;
  }

  [[nodiscard]] constexpr Result<CosineRate> resolve(const Problem& /*problem*/) const {
    if (!within(warm_up, 0, 1)) return invalid_option("warm_up must be from 0 to 1");
    return *this;
  }
};

/// Halves the rate whenever the score has stopped improving.
struct HalveOnPlateau {
  using Kind = ScheduleKind;

  /// Epochs without a new best score before the rate is halved.
  int patience{50};
  /// Training ends when the rate falls below this share of the first one.
  float final_factor{0.01F};

  SEMISUP_HOST_DEVICE float operator()(int /*step*/, int /*steps*/) const { return 1; }

  constexpr void after_epoch(ScheduleState& state, float score) const {
    state.stale_epochs = score < state.best_score ? 0 : state.stale_epochs + 1;
    state.best_score = smaller(state.best_score, score);
    if (state.stale_epochs < patience) return;
    state.stale_epochs = 0;
    state.scale = state.scale / 2 < final_factor ? 0 : state.scale / 2;
  }

  [[nodiscard]] constexpr Result<HalveOnPlateau> resolve(const Problem& /*problem*/) const {
    if (patience < 1) return invalid_option("patience must be 1 or more, not ", patience);
    if (!within(final_factor, 0, 1)) return invalid_option("final_factor must be from 0 to 1");
    return *this;
  }
};

}  // namespace semisup
