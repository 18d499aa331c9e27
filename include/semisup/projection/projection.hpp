#pragma once

#include <semisup/core/arena.hpp>
#include <semisup/core/policy_set.hpp>
#include <semisup/core/ranks.hpp>

namespace semisup {

/// What a projection of all of P is given. The pointers lead to the backend's memory.
struct ProjectionContext {
  MatrixView<float> posterior;
  /// Projections done before this one.
  int round;
  /// Each class's share of the labels.
  const float* label_shares;
  /// As many floats as the rule's `workspace()` asked for. They do not last between calls.
  float* workspace;
  /// `posterior` has only this rank's rows.
  Ranks ranks{};
};

/// `rule(row)` or `rule(row, round)` projects one row of P.
template <class Rule>
concept RowProjectionRule =
    std::invocable<const Rule, RowView<float>> || std::invocable<const Rule, RowView<float>, int>;

/// `rule(engine, context)` runs on the host and projects all of P.
template <class Rule>
concept WholeProjectionRule = requires(const Rule rule) {
  { rule.workspace() } -> std::convertible_to<Index>;
};

template <class P>
concept Projection = OfKind<P, ProjectionKind> && Resolvable<P> &&
                     (WholeProjectionRule<RuleOf<P>> || RowProjectionRule<RuleOf<P>>);

template <class Rule>
struct ProjectRows {
  Rule rule;
  MatrixView<float> posterior;
  int round;

  SEMISUP_HOST_DEVICE void operator()(Index row) const {
    if constexpr (std::invocable<const Rule, RowView<float>>) {
      rule(posterior[row]);
    } else {
      rule(posterior[row], round);
    }
  }
};

template <class Rule>
constexpr Index projection_workspace([[maybe_unused]] const Rule& rule) {
  if constexpr (WholeProjectionRule<Rule>) {
    return rule.workspace();
  } else {
    return 0;
  }
}

template <class Engine, class Rule>
Status project(Engine& engine, const Rule& rule, const ProjectionContext& context) {
  if constexpr (WholeProjectionRule<Rule>) {
    return rule(engine, context);
  } else {
    engine.for_each_row(context.posterior.rows, context.posterior.columns,
                        ProjectRows<Rule>{rule, context.posterior, context.round});
    return {};
  }
}

}  // namespace semisup
