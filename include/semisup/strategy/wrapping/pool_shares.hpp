#pragma once

#include <semisup/model/logistic_regression.hpp>
#include <semisup/strategy/poisson.hpp>

// How large each class is in the pool. Even labels say nothing about that, and a method that
// believed them would invent members of a rare class.
namespace semisup {

/// A few thousand of a task's rows, which are enough to count classes on.
inline Task sample_of(const Task& task) {
  const RandomKey key{.purpose = Purpose::order};
  std::vector<int> rows;
  Lesson labeled;
  for (const int at : sample_rows(std::ssize(task.labeled.rows), 2000, key)) {
    labeled.add(static_cast<int>(rows.size()), task.labeled.classes[at]);
    rows.push_back(task.labeled.rows[at]);
  }
  std::vector<int> pool;
  for (const int at : sample_rows(std::ssize(task.unlabeled), 4000, key)) {
    pool.push_back(static_cast<int>(rows.size()));
    rows.push_back(task.unlabeled[at]);
  }
  return {task.features.select(rows),
          {},
          task.classes,
          std::move(labeled),
          std::move(pool),
          task.context};
}

/// The prior, if there is one. Else the labels' shares, unless a linear classifier and a graph
/// method agree that more than a few percent of the pool are elsewhere: then the graph method's
/// shares.
template <class Linear = LogisticRegression, class OnGraph = Poisson>
Result<std::vector<float>> pool_shares(const Task& task, std::span<const float> prior = {}) {
  if (!prior.empty()) return ClassPriorView{prior}.shares(task.classes);
  std::vector<float> shares = shares_of(task.labeled.classes, task.classes);
  if (task.unlabeled.empty()) return shares;
  Context quiet;
  const Task sample =
      sample_of({task.features, {}, task.classes, task.labeled, task.unlabeled, quiet});
  const auto linear = sample.learn(Linear{}, sample.labeled);
  SEMISUP_TRY(linear);
  const Result<Matrix> by_line = linear->predict_proba(sample.features.select(sample.unlabeled));
  const auto by_graph = OnGraph{}.solve(sample, OnGraph::defaults());
  SEMISUP_TRY(first_error(by_line, by_graph));
  const std::vector<float> first = shares_of(best_columns(*by_line), task.classes);
  const std::vector<float> second = shares_of(
      best_columns(picked_rows(by_graph->model.probabilities, sample.unlabeled)), task.classes);
  // Only what both methods find counts as evidence.
  float moved = 0;
  for (int k = 0; k < task.classes; ++k) {
    moved += std::abs(shares[k] - clamped(shares[k], smaller(first[k], second[k]),
                                          larger(first[k], second[k]))) /
             2;
  }
  const float doubt = clamped(moved / 0.04F - 1, 0.F, 1.F);
  for (int k = 0; k < task.classes; ++k) shares[k] += doubt * (second[k] - shares[k]);
  return shares;
}

}  // namespace semisup
