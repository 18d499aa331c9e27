#pragma once

#include <semisup/core/result.hpp>
#include <semisup/core/row_view.hpp>

// Tells when a run's targets have stopped saying anything.
namespace semisup::consistency {

/// Counts the rows that have a target, or only those whose target is of one class.
struct CountTargets {
  static constexpr int any = -1;

  MatrixView<float> targets;
  int wanted{any};

  SEMISUP_HOST_DEVICE float operator()(Index row) const {
    const int top = argmax(targets[row]);
    return targets[row][top] > 0 && (wanted == any || top == wanted) ? 1 : 0;
  }
};

struct TopClass {
  MatrixView<float> targets;

  SEMISUP_HOST_DEVICE float operator()(Index row) const {
    return static_cast<float>(argmax(targets[row]));
  }
};

/// Call it when each row has been in a batch.
template <class Session>
Status check_collapse(Session& session, MatrixView<float> targets) {
  const double first_class = session.ranks().value_of(
      0, session.buffers.summer(session.engine, 1, targets.columns, TopClass{targets}));
  const double guided = session.sum_rows(targets, CountTargets{targets});
  const double alike =
      session.sum_rows(targets, CountTargets{targets, static_cast<int>(first_class)});
  const int pool = session.input.problem.unlabeled;
  SEMISUP_TRY(session.engine.status());
  const int step = session.state.counters.step;
  // A few rows may all fall short by chance, and a small pool may well hold just one class.
  if (guided == 0 && pool >= 20) {
    return Error{ErrorCode::diverged, "no unlabeled row is confident enough to learn from at step ",
                 step, "; lower the threshold, or train for longer"};
  }
  if (pool < 100 || alike < pool) return {};
  return Error{ErrorCode::diverged, "one class has taken every unlabeled row by step ", step,
               "; lower the consistency weight, or use the Supervised strategy"};
}

}  // namespace semisup::consistency
