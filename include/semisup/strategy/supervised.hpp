#pragma once

#include <semisup/optimizer/sgd.hpp>
#include <semisup/training/descent.hpp>
#include <semisup/training/network_family.hpp>

namespace semisup {

/// Trains on the labeled rows alone: the baseline that other strategies have to beat.
struct Supervised {
  using Kind = StrategyKind;
  using Family = NetworkFamily;

  /// Unset: 6,000, or 30 epochs if that is more. Augmentation lets few labels repay long training.
  std::optional<int> steps{};
  int batch{64};

  static constexpr auto defaults() { return PolicySet{Sgd{}, CosineRate{}}; }

  template <class Policies>
  static consteval bool check() {
    return check_descent<PolicyOf<Policies, OptimizerKind>, PolicyOf<Policies, ScheduleKind>>();
  }

  template <class Descent>
  struct Algorithm {
    Descent descent;
    int steps;
    int steps_per_epoch;
    int batch;

    [[nodiscard]] constexpr Needs needs() const { return {batch, Descent::state_slots}; }
    static constexpr std::monostate lay_out(Arena& /*arena*/) { return {}; }

    template <class Session>
    Status train(Session& session, std::string_view phase, float done_after) const {
      const Round round{phase, 1, steps, steps_per_epoch, 0, done_after};
      return session.train(round, descent.schedule, [&] {
        session.update(descent.optimizer, session.labeled_part(batch, 1));
      });
    }

    template <class Session>
    Status run(Session& session, std::monostate /*buffers*/) const {
      SEMISUP_TRY(session.start());
      SEMISUP_TRY(train(session, "supervised", 1));
      session.refresh_statistics(session.buffers.rows.labeled_list(), batch);
      return {};
    }
  };

  template <class Descent>
  constexpr Result<Algorithm<Descent>> with_descent(const Problem& problem,
                                                    const Result<Descent>& descent) const {
    SEMISUP_TRY(first_error(descent, check_count("batch", batch, max_batch)));
    const int epoch = ceil_div(problem.labeled, batch);
    const int total = steps.value_or(clamped<Index>(Index{30} * epoch, 6000, max_steps));
    SEMISUP_TRY(check_count("steps", total, max_steps));
    return Algorithm<Descent>{*descent, total, epoch, batch};
  }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    return with_descent(problem, resolve_descent(problem, policies.template get<OptimizerKind>(),
                                                 policies.template get<ScheduleKind>()));
  }
};

}  // namespace semisup
