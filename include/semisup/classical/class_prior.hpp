#pragma once

#include <semisup/core/kinds.hpp>
#include <semisup/numeric/centers.hpp>

namespace semisup {

SEMISUP_POLICY_KIND(ClassPriorKind, "class prior", "keep one");

/// Writes the weights over their sum.
inline Status write_shares(std::span<const float> weights, std::span<float> shares) {
  if (weights.size() != shares.size() || !std::ranges::all_of(weights, is_positive)) {
    return invalid_option("the class prior needs a weight above 0 for each of the ", shares.size(),
                          " classes");
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::ranges::transform(weights, shares.begin(),
                         [&](float weight) { return static_cast<float>(weight / total); });
  return {};
}

/// The classes' sizes among the unlabeled rows, if you know them.
struct ClassPrior {
  using Kind = ClassPriorKind;

  /// One for each class, in any unit. Empty: not known.
  std::vector<float> weights{};

  /// The weights over their sum.
  [[nodiscard]] Result<std::vector<float>> shares(int classes) const {
    if (weights.empty()) return weights;
    std::vector<float> result = filled(classes, 0.F);
    SEMISUP_TRY(write_shares(weights, result));
    return result;
  }
};

/// A ClassPrior that needs no heap. The weights must outlive the trainer.
struct ClassPriorView {
  using Kind = ClassPriorKind;

  std::span<const float> weights{};

  [[nodiscard]] Result<std::vector<float>> shares(int classes) const {
    return ClassPrior{{weights.begin(), weights.end()}}.shares(classes);
  }
};

inline std::vector<float> shares_of(std::span<const int> classes, int class_count) {
  std::vector<int> sizes = filled(class_count, 0);
  for (const int k : classes) ++sizes[k];
  std::vector<float> shares;
  shares.reserve(sizes.size());
  for (const int size : sizes)
    shares.push_back(static_cast<float>(size) / static_cast<float>(classes.size()));
  return shares;
}

/// Adds an offset to each column of `scores`, so that the rows' best columns have `shares`.
SEMISUP_ON_DEMAND
void match_shares(Matrix& scores, std::span<const float> shares) {
  // Enough rows to place a class of one in a thousand.
  Matrix sample =
      picked_rows(scores, sample_rows(scores.rows(), 20'000, {.purpose = Purpose::order}));
  const Index rows = sample.rows();
  Matrix leads(scores.cols(), rows);
  Eigen::RowVectorXf total = Eigen::RowVectorXf::Zero(scores.cols());
  for (int sweep = 0; sweep < 12 && rows > 0; ++sweep) {
    // How far each class is ahead of its best rival.
    for (Index row = 0; row < rows; ++row) {
      const int best = best_column(sample, row);
      float second = -largest_float;
      for (Index k = 0; k < sample.cols(); ++k) {
        leads(k, row) = sample(row, k) - sample(row, best);
        if (k != best) second = larger(second, leads(k, row));
      }
      leads(best, row) = -second;
    }
    Eigen::RowVectorXf step(scores.cols());
    for (Index k = 0; k < scores.cols(); ++k) {
      float* first = row_of(leads, k);
      const Index wanted = std::lround(shares[k] * static_cast<float>(rows));
      float* edge = first + smaller(wanted, rows - 1);
      std::nth_element(first, edge, first + rows, std::greater{});
      const float last_in = edge > first ? *std::min_element(first, edge) : *edge;
      // Half, since the rivals move too.
      step[k] = -(*edge + last_in) / 4;
    }
    sample.rowwise() += step;
    total += step;
  }
  scores.rowwise() += total;
}

}  // namespace semisup
