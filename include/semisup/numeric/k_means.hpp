#pragma once

#include <semisup/numeric/lloyd.hpp>
#include <semisup/numeric/row_runs.hpp>

namespace semisup {

/// Greedy k-means++ (Arthur and Vassilvitskii 2007), on a sample of the rows.
SEMISUP_ON_DEMAND
Centers spread_centers(const Features& features, int count, RandomKey key) {
  const Features sample =
      features.select(sample_rows(features.rows(), 2048 + Index{16} * count, key));
  const auto rows = static_cast<int>(sample.rows());
  key.view += 1;
  RandomStream random{key, 0};
  std::vector<int> chosen;
  std::vector<float> gaps = filled(rows, largest_float);
  std::vector<double> running(gaps.size());
  while (std::ssize(chosen) < count) {
    std::inclusive_scan(gaps.begin(), gaps.end(), running.begin(), std::plus{}, 0.0);
    std::vector<int> trials(chosen.empty() ? 1 : 4);
    for (int& row : trials) {
      const double drawn = running.back() * static_cast<double>(random.uniform());
      row = static_cast<int>(std::ranges::lower_bound(running, drawn) - running.begin());
    }
    const Matrix distances = Centers{sample.select(trials)}.squared_distances(sample);
    std::vector<double> totals(trials.size());
    for (int row = 0; row < rows; ++row) {
      for (Index k = 0; k < distances.cols(); ++k)
        totals[k] += smaller(gaps[row], distances(row, k));
    }
    const Index best = std::ranges::min_element(totals) - totals.begin();
    for (int row = 0; row < rows; ++row) gaps[row] = smaller(gaps[row], distances(row, best));
    chosen.push_back(trials[best]);
  }
  return Centers{sample.select(chosen)};
}

/// Lloyd's steps, until one moves no more than `tolerance` of the rows to another center. Tells
/// whether that happened.
SEMISUP_ON_DEMAND
bool refine_centers(const Features& features, Centers& centers, int max_steps, float tolerance,
                    Ranks all = {}) {
  const Ranks ranks = all.for_rows(features.rows());
  const Features own = own_run(ranks, features);
  Lloyd lloyd{own, centers, ranks};
  const float few = tolerance * static_cast<float>(features.rows());
  for (int step = 0; step < max_steps; ++step) {
    if (static_cast<float>(lloyd.step()) <= few) return true;
  }
  return false;
}

}  // namespace semisup
