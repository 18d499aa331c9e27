#pragma once

#include <semisup/strategy/consistency/lesson.hpp>
#include <semisup/training/session.hpp>

namespace semisup {

SEMISUP_POLICY_KIND(ConsistencyKind, "Consistency{} policy", "keep one");

namespace consistency {

/// A method says how hard to pull in `pull(problem)`. Its `load(lesson)` leaves a step's unlabeled
/// rows in the batch and sets their targets. It may have the members that Hooks calls.
template <class M>
concept Method = requires(const M method, const Problem problem) {
  { method.pull(problem) } -> std::same_as<Result<Pull>>;
};

struct None {
  static constexpr bool distributes = true;

  static constexpr Result<Pull> pull(const Problem& /*problem*/) { return Pull{}; }

  template <class Lesson>
  static void load(const Lesson& lesson) {
    lesson.load();
  }
};

/// A method's optional members.
struct Hooks {
  static constexpr Room room(const auto& method, const Problem& problem, const Layout& layout,
                             int rows) {
    if constexpr (requires { method.room(problem, layout, rows); }) {
      return method.room(problem, layout, rows);
    } else {
      return {};
    }
  }

  static constexpr bool needs_input_gradient(const auto& method) {
    if constexpr (requires { method.needs_input_gradient(); }) {
      return method.needs_input_gradient();
    } else {
      return false;
    }
  }

  static void after_step(const auto& method, const auto& lesson) {
    if constexpr (requires { method.after_step(lesson); }) method.after_step(lesson);
  }

  static void after_training(const auto& method, const auto& lesson) {
    if constexpr (requires { method.after_training(lesson); }) method.after_training(lesson);
  }
};

/// Takes steps in which a method guides the unlabeled rows.
template <class M>
struct Guide {
  M method;
  Pull pull;
  Problem problem;
  /// Unlabeled rows in a step, of all ranks.
  int rows;

  static constexpr Result<Guide> make(const M& method, const Problem& problem, int rows) {
    const Result<Pull> pull = method.pull(problem);
    SEMISUP_TRY(pull);
    return Guide{method, *pull, problem, rows};
  }

  constexpr Buffers lay_out(Arena& arena, const Layout& layout) const {
    if (pull.weight == 0) return {};
    Problem own = problem;
    own.unlabeled = problem.own_unlabeled();
    own.share = {};
    const int own_rows = problem.share.size_of(rows);
    const Room room = Hooks::room(method, own, layout, own_rows);
    return {arena.take_matrix<float>(own.unlabeled, own.classes), room,
            arena.take<float>(room.memory), arena.take<float>(room.scratch),
            arena.take<StrongAugmentation::Rule::Draw>(own_rows)};
  }

  template <class State>
  static void add_to(State& state, const Buffers& own) {
    if (own.room.by_row) {
      state.add("consistency", {own.memory, own.targets.rows, own.targets.columns});
    } else if (own.room.memory > 0) {
      state.add("consistency", own.memory, own.room.memory);
    }
  }

  /// Session::update(), for a round of `steps`. The pull is added to the first part's loss.
  template <class Session, class Optimizer, class Base, class... Losses>
  void update(Session& session, const Buffers& own, int steps, const Optimizer& optimizer,
              const Part<Base>& unlabeled_part, const Part<Losses>&... others) const {
    const Lesson<Session> lesson{session, own, rows};
    const Agreement<Base> loss{unlabeled_part.loss, pull, own.targets, lesson.clock(), steps};
    session.update_after([&] { method.load(lesson); }, optimizer,
                         Part{unlabeled_part.rows, rows, unlabeled_part.weight, loss}, others...);
    Hooks::after_step(method, lesson);
  }
};

}  // namespace consistency

/// Adds a consistency strategy's unlabeled loss to SaaS's own, as in `Consistency{Vat{}}`.
template <class Method>
struct Consistency {
  using Kind = ConsistencyKind;
  Method method{};
};

template <class Method>
Consistency(Method) -> Consistency<Method>;

}  // namespace semisup
