#pragma once

#include <semisup/graph/smoothing.hpp>
#include <semisup/strategy/wrapping/wrapper.hpp>

namespace semisup {

/// A new row is smoothed with its nearest training rows, and then classified.
template <class Fitted>
struct SmoothedModel {
  NeighborSearch search;
  SmoothingStep step;
  Features smoothed;
  Learned<Fitted> learned;

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    return learned.predict_proba(step(*search.links(features, false), smoothed, features));
  }
};

/// Spreads the features over the graph, then fits a classifier to the labeled rows.
struct GraphSmoothing {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;

  int steps{10};
  /// The share of a row that comes from its neighbors in each step.
  float alpha{0.9F};
  /// For sparse rows: the values that a smoothed row keeps. Unset: 8 times those of a mean row,
  /// and at least 256.
  std::optional<int> max_entries{};

  static auto defaults() { return wrapper::defaults().with_defaults(PolicySet{Graph{}}); }

  template <class Policies>
  static consteval bool check() {
    return wrapper::check<Policies>();
  }

  template <class Policies, class Model = SmoothedModel<wrapper::FittedOf<Policies>>>
  Result<Solution<Model>> solve(const Task& task, const Policies& policies) const {
    const Features& features = task.features;
    const Index usual = features.is_sparse() ? features.sparse().nonZeros() / features.rows() : 0;
    const SmoothingStep step{alpha,
                             max_entries.value_or(static_cast<int>(larger<Index>(8 * usual, 256)))};
    SEMISUP_TRY(first_error(check_count("steps", steps, 10'000),
                            check_count("max_entries", step.max_entries, INT32_MAX)));
    if (!within(alpha, 0, 1)) return invalid_option("alpha must be from 0 to 1");
    if (features.is_sparse() &&
        smaller<Index>(step.max_entries, features.columns()) * features.rows() > INT32_MAX / 2) {
      return invalid_option(
          "the smoothed rows would hold more than 2^30 values; lower max_entries");
    }
    auto graph = policies.template get<GraphKind>().build(features);
    SEMISUP_TRY(graph);

    const Edges links = with_self_loops(*graph->edges);
    // Where only a row's direction counts, it gets its length back at the end.
    const std::optional<float> length = shared_length(features);
    const Features start = length ? over_root_degrees(features, *links) : features;
    Features smoothed = start;
    for (int done = 0; done < steps; ++done) {
      smoothed = step(*links, smoothed, start);
      SEMISUP_TRY(task.context.report("smoothing", done, steps, 0));
    }
    if (length) smoothed = with_length(smoothed, *length);
    auto learned =
        learn(wrapper::classifier(policies), smoothed, task.labeled, task.classes, task.context);
    SEMISUP_TRY(learned);
    Result<Matrix> all = learned->predict_proba(smoothed);
    SEMISUP_TRY(all);
    return Solution<Model>{
        {std::move(graph->search), step, std::move(smoothed), std::move(*learned)},
        picked_rows(*all, task.unlabeled)};
  }
};

}  // namespace semisup
