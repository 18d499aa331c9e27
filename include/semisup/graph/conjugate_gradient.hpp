#pragma once

#include <semisup/graph/subgraph.hpp>

namespace semisup {

/// Solves (diag(diagonal) - W) x = b on a part of a graph, by conjugate gradients with the diagonal
/// as preconditioner. It takes eight right sides at once: one cache line for each node.
class ConjugateGradient {
 public:
  static constexpr int width = 8;
  using Lanes = Eigen::Array<double, width, 1>;
  using Vector = std::vector<Lanes>;

  ConjugateGradient(const SubgraphCutter::Part& graph, std::span<const double> diagonal)
      : graph_{graph}, diagonal_{diagonal} {}

  /// Runs until each side's sum of r^2 / diagonal is at most `goal`, and tells whether it got
  /// there.
  SEMISUP_ON_DEMAND
  bool solve(Vector residual, double goal, int max_steps, Vector& x) const {
    x.assign(residual.size(), Lanes::Zero());
    Vector direction(x.size());
    Vector image(x.size());
    Lanes size = sum([&](Index node) -> Lanes {
      direction[node] = residual[node] / diagonal_[node];
      return direction[node] * residual[node];
    });
    for (int step = 0; step < max_steps && (size > goal).any(); ++step) {
      const Lanes curvature = sum([&, this](Index node) -> Lanes {
        image[node] = multiply(node, direction);
        return image[node] * direction[node];
      });
      const auto active = (size > goal && curvature > 0).eval();
      const Lanes length = active.select(size / curvature, 0);
      const Lanes next = sum([&](Index node) -> Lanes {
        residual[node] -= length * image[node];
        return residual[node].square() * (1 / diagonal_[node]);
      });
      const Lanes kept = active.select(next / size, 0);
      for_each_block(
          std::ssize(x),
          [&](Range nodes) {
            for (Index node = nodes.begin; node < nodes.end; ++node) {
              x[node] += length * direction[node];
              direction[node] = residual[node] * (1 / diagonal_[node]) + kept * direction[node];
            }
          },
          block);
      size = next;
    }
    return (size <= goal).all();
  }

 private:
  static constexpr Index block = 2048;

  template <class Term>
  [[nodiscard]] Lanes sum(const Term& term) const {
    return sum_blocks(
        std::ssize(diagonal_), Lanes{Lanes::Zero()},
        [&](Range nodes, Lanes& total) {
          Lanes part = Lanes::Zero();
          for (Index node = nodes.begin; node < nodes.end; ++node) part += term(node);
          total += part;
        },
        block);
  }

  SEMISUP_ON_DEMAND
  [[nodiscard]] Lanes multiply(Index node, const Vector& x) const {
    Lanes result = diagonal_[node] * x[node];
    for (int at = graph_.starts[node]; at < graph_.starts[node + 1]; ++at) {
      result -= static_cast<double>(graph_.weights[at]) * x[graph_.columns[at]];
    }
    return result;
  }

  const SubgraphCutter::Part& graph_;
  std::span<const double> diagonal_;
};

}  // namespace semisup
