#pragma once

#include <semisup/training/descent.hpp>
#include <semisup/training/session.hpp>

namespace semisup {

SEMISUP_POLICY_KIND(BudgetKind, "Budget{}", "keep one");

/// How long a consistency strategy trains, and on how many rows a step.
struct Budget {
  using Kind = BudgetKind;

  /// Unset: 50 * sqrt(rows), and at least 2,000.
  std::optional<int> steps{};
  /// Unlabeled rows in a step.
  int batch{100};
  /// Unset: in proportion to the labeled rows, but from 0.28 to 1 times `batch`.
  std::optional<int> labeled_batch{};

  struct Rule {
    Round round;
    int batch;
    int labeled_batch;
  };

  [[nodiscard]] constexpr Result<Rule> resolve(const Problem& problem) const {
    SEMISUP_TRY(check_count("batch", batch, max_batch));
    const int pool = larger(problem.unlabeled, 1);
    // No row may be twice in a batch: two threads would then write the same target.
    const int rows = smaller(batch, pool);
    const Rule rule{{"consistency", 1, steps.value_or(larger(50 * root_of_rows(problem), 2000)),
                     ceil_div(pool, rows)},
                    rows,
                    labeled_batch.value_or(labeled_rows_beside(batch, problem))};
    SEMISUP_TRY(first_error(check_count("steps", rule.round.steps, max_steps),
                            check_count("labeled_batch", rule.labeled_batch, max_batch)));
    return rule;
  }
};

}  // namespace semisup
