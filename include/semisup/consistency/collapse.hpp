#pragma once

#include <semisup/core/result.hpp>
#include <semisup/core/row_view.hpp>

// Tells when a run's targets have stopped saying anything.
namespace semisup::consistency {

/// Counts the rows that have a target, or only those whose target is the first row's class.
struct CountTargets {
  MatrixView<float> targets;
  bool like_first;

  SEMISUP_HOST_DEVICE float operator()(Index row) const {
    const int top = argmax(targets[row]);
    return targets[row][top] > 0 && (!like_first || top == argmax(targets[0])) ? 1 : 0;
  }
};

/// Call it when each row has been in a batch.
template <class Session>
Status check_collapse(Session& session, MatrixView<float> targets) {
  const auto count = [&](bool like_first) {
    return session.buffers.summer(session.engine, targets.rows, targets.columns,
                                  CountTargets{targets, like_first});
  };
  const double guided = count(false);
  const double alike = count(true);
  SEMISUP_TRY(session.engine.status());
  const int step = session.state.counters.step;
  // A few rows may all fall short by chance, and a small pool may well hold just one class.
  if (guided == 0 && targets.rows >= 20) {
    return Error{ErrorCode::diverged, "no unlabeled row is confident enough to learn from at step ",
                 step, "; lower the threshold, or train for longer"};
  }
  if (targets.rows < 100 || alike < static_cast<double>(targets.rows)) return {};
  return Error{ErrorCode::diverged, "one class has taken every unlabeled row by step ", step,
               "; lower the consistency weight, or use the Supervised strategy"};
}

}  // namespace semisup::consistency
