#pragma once

#include <semisup/graph/conjugate_gradient.hpp>
#include <semisup/graph/graph.hpp>

namespace semisup {

/// A row of scores for each node, as a direction and a size: far from the labels, scores are too
/// small for float, and still tell the classes apart.
struct Scores {
  /// Each row's absolute values sum to 1, or all are 0.
  Matrix direction;
  std::vector<float> size;
};

/// Solves ((1 + leak) D - W) u = b, where W holds a graph's edges and D their row sums.
///
/// An iterative solver's error is relative to the largest scores, and would drown those far from a
/// source. So it works in stages: nodes with large scores are settled, and become the sources of a
/// new system for the rest.
class Diffusion {
 public:
  struct Settings {
    double leak{};
    /// For each stage's residual, relative to its right side.
    double tolerance{};
    int max_steps{};
  };

  SEMISUP_ON_DEMAND
  Diffusion(const SparseMatrix& edges, int columns, Settings settings)
      : edges_{edges},
        settings_{settings},
        degrees_{degrees_of(edges)},
        sources_{Wide::Zero(edges.rows(), columns)},
        state_{filled(edges.rows(), State::open)},
        scores_{Matrix::Zero(edges.rows(), columns), filled(edges.rows(), 0.F)} {}

  [[nodiscard]] double degree(int node) const { return degrees_[node]; }

  /// Sets an entry of b.
  void set_source(int node, int column, double value) {
    touch(node);
    sources_(node, column) = value;
  }

  /// Holds a node's scores at 1 for `column` and 0 for the others.
  SEMISUP_ON_DEMAND
  void hold(int node, int column) {
    state_[node] = State::settled;
    settle(node, Eigen::RowVectorXd::Unit(sources_.cols(), column).eval().data());
  }

  struct Solved {
    Scores scores;
    bool converged;
  };

  SEMISUP_ON_DEMAND
  [[nodiscard]] Solved solve() && {
    SubgraphCutter cutter{edges_};
    bool converged = true;
    while (rescale_front()) {
      const auto part =
          cutter.around(front_, reach(), [&](int node) { return state_[node] != State::settled; });
      Wide values(std::ssize(part.nodes), sources_.cols());
      converged &= solve_stage(part, values);
      const Eigen::VectorXd sizes = values.cwiseAbs().rowwise().sum();
      // Scores above this share of the largest keep about half of the solver's digits.
      const double least =
          converged ? sizes.maxCoeff() * std::sqrt(larger(settings_.tolerance, 1e-12)) : 0;
      for (Index at = 0; at < sizes.size(); ++at) {
        if (!(sizes[at] < least)) state_[part.nodes[at]] = State::settled;
      }
      for (Index at = 0; at < sizes.size(); ++at) {
        if (!(sizes[at] < least)) settle(part.nodes[at], &values(at, 0));
      }
    }
    return {std::move(scores_), converged};
  }

 private:
  using Wide = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  enum class State : std::uint8_t { open, in_front, settled };

  void touch(int node) {
    if (state_[node] != State::open) return;
    state_[node] = State::in_front;
    front_.push_back(node);
  }

  SEMISUP_ON_DEMAND
  void settle(int node, const double* data) {
    const Eigen::Map<const Eigen::RowVectorXd> values{data, sources_.cols()};
    const double size = values.lpNorm<1>();
    if (size > 0) scores_.direction.row(node) = (values / size).cast<float>();
    scores_.size[node] = static_cast<float>(size * unit_);
    for_each_entry(edges_, node, [&, this](int other, double weight) {
      if (state_[other] == State::settled) return;
      touch(other);
      sources_.row(other) += weight * values;
    });
  }

  /// Brings the sources back to a size near 1, and tells whether any are left.
  SEMISUP_ON_DEMAND
  bool rescale_front() {
    std::erase_if(front_,
                  [&](int node) { return state_[node] == State::settled || degrees_[node] == 0; });
    double largest = 0;
    for (const int node : front_) largest = larger(largest, sources_.row(node).lpNorm<1>());
    if (!(largest > 0)) return false;
    for (const int node : front_) sources_.row(node) /= largest;
    unit_ *= largest;
    return true;
  }

  /// The hops beyond which a source has faded below the tolerance (Demko, Moss and Smith 1984).
  [[nodiscard]] Index reach() const {
    const double fading = std::acosh(1 + settings_.leak);
    return static_cast<Index>(
        smaller(2 - std::log(settings_.tolerance) / larger(fading, 1e-9), 1e9));
  }

  SEMISUP_ON_DEMAND
  bool solve_stage(const SubgraphCutter::Part& part, Wide& values) const {
    using Solver = ConjugateGradient;
    std::vector<double> diagonal = picked(degrees_, part.nodes);
    for (double& entry : diagonal) entry *= 1 + settings_.leak;
    double start = 0;
    for (const int node : front_) start += sources_.row(node).squaredNorm() / degrees_[node];
    const double goal = start * settings_.tolerance * settings_.tolerance;

    bool converged = true;
    Solver::Vector x;
    for (Index first = 0; first < values.cols(); first += Solver::width) {
      const auto count = smaller<Index>(Solver::width, values.cols() - first);
      Solver::Vector right(part.nodes.size(), Solver::Lanes::Zero());
      // The front comes first in the part.
      for (std::size_t at = 0; at < front_.size(); ++at)
        std::copy_n(&sources_(front_[at], first), count, right[at].data());
      converged &= Solver{part, diagonal}.solve(std::move(right), goal, settings_.max_steps, x);
      for (Index at = 0; at < values.rows(); ++at)
        std::copy_n(x[at].data(), count, &values(at, first));
    }
    return converged;
  }

  const SparseMatrix& edges_;
  Settings settings_;
  std::vector<double> degrees_;
  /// In units of `unit_`.
  Wide sources_;
  double unit_{1};
  std::vector<State> state_;
  /// The nodes that have a source and are not settled.
  std::vector<int> front_;
  Scores scores_;
};

}  // namespace semisup
