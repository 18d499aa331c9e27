#pragma once

#include <semisup/strategy/consistency/budget.hpp>
#include <semisup/strategy/consistency/collapse.hpp>
#include <semisup/strategy/consistency/guide.hpp>
#include <semisup/strategy/supervised.hpp>

// The training that the consistency strategies share.
namespace semisup::consistency {

struct Family : NetworkFamily {
  static constexpr auto defaults() {
    return PolicySet{Budget{}, CosineRate{}}.with_defaults(NetworkFamily::defaults());
  }

  template <class Policies>
  static consteval bool check() {
    return NetworkFamily::check<Policies>() && Supervised::check<Policies>();
  }
};

/// A `Game` has needs(), lay_out(), start(), step(), check() and finish(); see Guided.
template <class Descent, class Game>
struct Algorithm {
  Problem problem;
  Budget::Rule budget;
  Descent descent;
  Supervised::Algorithm<Descent> labels_only;
  Game game;

  [[nodiscard]] constexpr Needs needs() const {
    Needs needs = game.needs();
    needs.rows = larger(needs.rows + budget.labeled_batch, labels_only.batch);
    needs.optimizer_slots = Descent::state_slots;
    needs.pool_batch = problem.unlabeled > 0 ? budget.batch : 0;
    needs.least_rows = problem.unlabeled > 0 ? budget.batch : labels_only.batch;
    return needs;
  }

  template <class Engine>
  constexpr auto lay_out(const Site<Engine>& site) const {
    return game.lay_out(site);
  }

  template <class Session, class Own>
  Status run(Session& session, Own& own) const {
    if (problem.unlabeled == 0) return labels_only.run(session, {});
    game.start(session, own);
    SEMISUP_TRY(session.start());
    const auto labeled_part = session.labeled_part(budget.labeled_batch, 1);
    SEMISUP_TRY(session.train(
        budget.round, descent.schedule,
        [&] { game.step(session, own, descent.optimizer, labeled_part); },
        [&] { return game.check(session, own); }));
    game.finish(session, own);
    session.refresh_statistics(session.held_rows(), needs().rows);
    return {};
  }
};

/// The game of every method that sets targets.
template <class M>
struct Guided {
  Guide<M> guide;
  Round round;

  [[nodiscard]] constexpr Needs needs() const {
    return {.rows = guide.rows, .input_gradient = Hooks::needs_input_gradient(guide.method)};
  }

  template <class Engine>
  constexpr Buffers lay_out(const Site<Engine>& site) const {
    return guide.lay_out(site.memory.device, site.network.layout());
  }

  template <class Session>
  void start(Session& session, const Buffers& own) const {
    guide.add_to(session.state, own);
  }

  template <class Session, class Optimizer>
  void step(Session& session, const Buffers& own, const Optimizer& optimizer,
            const Part<CrossEntropy>& labeled_part) const {
    guide.update(session, own, round.steps, optimizer, Part{{}, guide.rows, 1, NoLoss{}},
                 labeled_part);
  }

  /// Early on, a healthy network may be unsure of every row, or give them all one class.
  template <class Session>
  Status check(Session& session, const Buffers& own) const {
    const int step = session.state.counters.step;
    const bool ends_whole_epoch = step % round.steps_per_epoch == 0;
    if (step < round.steps / 2 || step < 200 || !ends_whole_epoch) return {};
    return check_collapse(session, own.targets);
  }

  template <class Session>
  void finish(Session& session, const Buffers& own) const {
    Hooks::after_training(guide.method, Lesson<Session>{session, own, guide.rows});
  }
};

/// `make_game(budget)` gives a Result with the game.
template <class Policies, class MakeGame>
constexpr auto resolve_game(const Problem& problem, const Policies& policies,
                            const MakeGame& make_game) {
  const auto budget = policies.template get<BudgetKind>().resolve(problem);
  const auto descent = resolve_descent(problem, policies.template get<OptimizerKind>(),
                                       policies.template get<ScheduleKind>());
  using Resolved = Algorithm<ValueOf<decltype(descent)>, ValueOf<decltype(make_game(*budget))>>;
  return [&]() -> Result<Resolved> {
    SEMISUP_TRY(budget);
    const auto labels_only =
        Supervised{policies.template get<BudgetKind>().steps}.with_descent(problem, descent);
    const auto game = make_game(*budget);
    SEMISUP_TRY(first_error(labels_only, game));
    return Resolved{problem, *budget, *descent, *labels_only, *game};
  }();
}

template <Method M, class Policies>
constexpr auto resolve(const M& method, const Problem& problem, const Policies& policies) {
  return resolve_game(problem, policies, [&](const Budget::Rule& budget) -> Result<Guided<M>> {
    const auto guide = Guide<M>::make(method, problem, budget.batch);
    SEMISUP_TRY(guide);
    return Guided<M>{*guide, budget.round};
  });
}

}  // namespace semisup::consistency
