#pragma once

#include <semisup/optimizer/sgd.hpp>
#include <semisup/training/descent.hpp>
#include <semisup/training/network_family.hpp>

namespace semisup {

struct LabelsOnly;

/// Trains on the labeled rows alone: the baseline that other strategies have to beat.
struct Supervised {
  using Kind = StrategyKind;
  using Family = NetworkFamily;
  static constexpr bool distributes = true;

  /// Unset: 6,000, or 30 epochs if that is more. Augmentation lets few labels repay long training.
  std::optional<int> steps{};
  int batch{64};
  /// How much each labeled row counts, read during fit(). Empty: all count alike.
  std::span<const float> row_weights{};
  /// False leaves the fit's unlabeled_rows(), labels() and posterior() empty, to save their memory.
  bool labels_pool{true};

  /// The options above are for networks.
  template <class Given>
    requires(Given::template has<ModelKind> && !NetworkModel<PolicyOf<Given, ModelKind>>)
  using HandOver = LabelsOnly;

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
    std::span<const float> row_weights;
    bool labels_pool;

    [[nodiscard]] constexpr Needs needs() const {
      return {.rows = batch,
              .optimizer_slots = Descent::state_slots,
              .labels_pool = labels_pool,
              .least_rows = batch};
    }

    template <class Engine>
    constexpr float* lay_out(const Site<Engine>& site) const {
      Arena& arena = site.memory.device;
      return row_weights.empty() ? nullptr : arena.take<float>(std::ssize(row_weights));
    }

    template <class Session>
    Status train(Session& session, std::string_view phase, float done_after,
                 const float* weights = nullptr) const {
      const Round round{phase, 1, steps, steps_per_epoch, 0, done_after};
      return session.train(round, descent.schedule, [&] {
        session.update(descent.optimizer, session.labeled_part(batch, 1, weights));
      });
    }

    template <class Session>
    Status run(Session& session, float* weights) const {
      if (weights != nullptr)
        session.engine.upload(weights, row_weights.data(), std::ssize(row_weights));
      SEMISUP_TRY(session.start());
      SEMISUP_TRY(train(session, "supervised", 1, weights));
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
    if (!row_weights.empty() && (std::ssize(row_weights) != problem.labeled ||
                                 !std::ranges::all_of(row_weights, is_positive))) {
      return invalid_option("row_weights needs a number above 0 for each labeled row");
    }
    return Algorithm<Descent>{*descent, total, epoch, batch, row_weights, labels_pool};
  }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    return with_descent(problem, resolve_descent(problem, policies.template get<OptimizerKind>(),
                                                 policies.template get<ScheduleKind>()));
  }
};

}  // namespace semisup
