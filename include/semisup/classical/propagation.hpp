#pragma once

#include <semisup/classical/classical_family.hpp>
#include <semisup/classical/rare_classes.hpp>
#include <semisup/graph/diffusion.hpp>
#include <semisup/model/logistic_regression.hpp>

// What the strategies that spread labels over a graph share.
namespace semisup::propagation {

/// A new row gets the weighted mean of its nearest training rows' probabilities.
struct Model {
  NeighborSearch search;
  /// For every training row. A labeled row has its label.
  Matrix probabilities;

  SEMISUP_ON_DEMAND
  [[nodiscard]] Matrix predict_proba(const Features& features) const {
    return normalized_rows(mean_over_links(*search.links(features, false), probabilities));
  }
};

inline auto defaults() { return PolicySet{Graph{}, ClassPrior{}}; }

/// What a strategy's solver needs beside its own formula.
struct Options {
  double leak;
  float tolerance;
  int max_steps;
  bool corrects_rare_classes;
  /// Whether scores are shares of the labels, or signed as in Poisson learning.
  bool scores_are_shares;
};

/// Probabilities from scores whose winner leads by about 1.
SEMISUP_ON_DEMAND
Matrix from_leads(const Matrix& scores) {
  return softmax((3 + std::log(static_cast<float>(scores.cols()))) * scores);
}

/// Turns the solver's scores into probabilities, island by island.
class Decision {
 public:
  SEMISUP_ON_DEMAND
  Decision(const SparseMatrix& edges, const Scores& scores, const Options& options)
      : scores_{scores}, options_{options}, levels_{scores.direction} {
    for (Index node = 0; node < levels_.rows(); ++node) levels_.row(node) *= scores.size[node];
    if (options.corrects_rare_classes) around_ = surroundings(edges, levels_);
  }

  template <class Square = Eigen::MatrixXd>
  [[nodiscard]] Matrix operator()(const Island& island) const {
    if (island.classes.size() == 1) return Matrix::Ones(std::ssize(island.nodes), 1);
    Matrix plain = on_island(scores_.direction, island.nodes, island);
    plain = options_.scores_are_shares ? normalized_rows(plain.cwiseMax(0.F))
                                       : from_signed(plain, island);
    // The surroundings of a single label are too noisy to go by.
    const auto is_single = [](const std::vector<int>& nodes) { return nodes.size() == 1; };
    if (!options_.corrects_rare_classes || std::ranges::any_of(island.labeled, is_single))
      return plain;
    const Matrix typical = typical_scores(around_, island);
    const Matrix mix = options_.scores_are_shares
                           ? as_mix_of<Square>(thinned(plain, typical), thinned(typical, typical))
                           : as_mix_of<Square>(on_island(levels_, island.nodes, island), typical);
    return shows_rare_class(plain) || shows_rare_class(mix) ? from_leads(mix) : plain;
  }

 private:
  SEMISUP_ON_DEMAND
  [[nodiscard]] Matrix from_signed(Matrix direction, const Island& island) const {
    std::vector<float> sizes = picked(scores_.size, island.nodes);
    std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
    const float usual = larger(sizes[sizes.size() / 2], 1e-30F);
    for (Index at = 0; const int node : island.nodes) {
      direction.row(at++) *= clamped(scores_.size[node] / usual, 0.01F, 100.F);
    }
    return from_leads(direction);
  }

  const Scores& scores_;
  const Options& options_;
  Matrix levels_;
  Matrix around_;
};

SEMISUP_ON_DEMAND
void match_prior(Matrix& probabilities, std::span<const int> rows, std::span<const float> prior) {
  Matrix scores = (picked_rows(probabilities, rows).array() + 1e-30F).log();
  match_shares(scores, prior);
  scores = softmax(std::move(scores));
  for (Index at = 0; const int row : rows) probabilities.row(row) = scores.row(at++);
}

/// Rows that no label reaches get a linear classifier's guess, with little confidence.
template <class Linear = LogisticRegression>
Status guess_unreached(const Task& task, std::span<const int> rows, Matrix& probabilities) {
  if (rows.empty()) return {};
  task.context.note("the graph has no path to a label from " + std::to_string(rows.size()) +
                    " rows; their labels are guessed from their features");
  const auto linear = task.learn(Linear{}, task.labeled);
  SEMISUP_TRY(linear);
  const Result<Matrix> guesses = linear->predict_proba(task.features.select(rows));
  SEMISUP_TRY(guesses);
  for (Index at = 0; const int row : rows) {
    probabilities.row(row) =
        0.1F * guesses->row(at++).array() + 0.9F / static_cast<float>(task.classes);
  }
  return {};
}

/// `place_sources(diffusion, island)` is called for each island with two or more classes.
template <class Policies, class PlaceSources>
Result<Solution<Model>> solve(const Task& task, const Policies& policies, const Options& options,
                              const PlaceSources& place_sources) {
  SEMISUP_TRY(check_count("max_steps", options.max_steps, max_steps));
  if (!within(options.tolerance, 1e-14F, 0.1F))
    return invalid_option("tolerance must be from 1e-14 to 0.1");
  const auto prior = policies.template get<ClassPriorKind>().shares(task.classes);
  SEMISUP_TRY(prior);
  auto graph = policies.template get<GraphKind>().build(task.features);
  SEMISUP_TRY(graph);
  SEMISUP_TRY(task.context.report("graph", 0, 2, 0));
  const SparseMatrix& edges = *graph->edges;

  const auto islands =
      labeled_islands(edges, task.labeled.rows, task.labeled.classes, task.classes);
  Diffusion diffusion{edges, task.classes, {options.leak, options.tolerance, options.max_steps}};
  for (const Island& island : islands) {
    if (island.classes.size() > 1) place_sources(diffusion, island);
  }
  const auto [scores, converged] = std::move(diffusion).solve();
  if (!converged) task.context.not_converged("the graph solver", "max_steps");
  SEMISUP_TRY(task.context.report("spreading", 1, 2, 0));

  Matrix probabilities = Matrix::Zero(edges.rows(), task.classes);
  const Decision decide{edges, scores, options};
  for (const Island& island : islands) {
    const Matrix part = decide(island);
    const float* from = part.data();
    for (const int node : island.nodes) {
      for (const int k : island.classes) probabilities(node, k) = *from++;
    }
  }
  std::vector<int> reached;
  std::vector<int> unreached;
  for (const int row : task.unlabeled)
    (probabilities.row(row).sum() == 0 ? unreached : reached).push_back(row);
  if (!prior->empty()) match_prior(probabilities, reached, *prior);
  SEMISUP_TRY(guess_unreached(task, unreached, probabilities));
  for (std::size_t at = 0; const int row : task.labeled.rows) {
    probabilities.row(row) = Eigen::RowVectorXf::Unit(task.classes, task.labeled.classes[at++]);
  }
  Matrix posterior = picked_rows(probabilities, task.unlabeled);
  return Solution<Model>{{std::move(graph->search), std::move(probabilities)},
                         std::move(posterior),
                         std::move(unreached)};
}

}  // namespace semisup::propagation
