#pragma once

#include <semisup/core/eigen.hpp>
#include <semisup/numeric/parallel.hpp>
#include <vector>

namespace semisup {

/// Limited-memory BFGS (Liu and Nocedal 1989), for smooth convex objectives.
struct Lbfgs {
  using Vector = Eigen::VectorXf;
  static constexpr std::size_t history = 10;

  /// The inverse of the Hessian's diagonal, up to a factor.
  Vector preconditioner;
  /// Stop when size_of(gradient) is no more than this.
  double tolerance{};
  int max_steps{};

  SEMISUP_ON_DEMAND
  [[nodiscard]] double size_of(const Vector& gradient) const {
    return std::sqrt(gradient.dot(preconditioner.cwiseProduct(gradient)));
  }

  /// `objective(x, gradient)` gives the value. Tells whether the tolerance was reached.
  template <class Objective>
  bool minimize(const Objective& objective, Vector& x) const {
    Vector gradient(x.size());
    Vector next_gradient(x.size());
    double value = objective(x, gradient);
    std::vector<Pair> pairs;
    for (int step = 0; step < max_steps && size_of(gradient) > tolerance; ++step) {
      Vector move = direction(gradient, pairs);
      double next_value = 0;
      for (int halvings = 0;; ++halvings, move /= 2) {
        if (halvings == 40) return false;
        next_value = objective(x + move, next_gradient);
        const double slope = gradient.dot(move);
        // Near the minimum, float cannot see the value fall, but the slope still shows it.
        const bool flatter =
            next_gradient.dot(move) <= -0.8 * slope && next_value <= value + 1e-5 * std::abs(value);
        if (next_value <= value + 1e-4 * slope || flatter) break;
      }
      x += move;
      Pair pair{std::move(move), next_gradient - gradient};
      pair.curvature = pair.move.dot(pair.change);
      if (pair.curvature > 0) pairs.push_back(std::move(pair));
      if (pairs.size() > history) pairs.erase(pairs.begin());
      gradient.swap(next_gradient);
      value = next_value;
    }
    return size_of(gradient) <= tolerance;
  }

  struct Pair {
    Vector move;
    Vector change;
    float curvature{};
  };

 private:
  /// Adds `factor * step` to `move`, and gives its product with `next`. One pass over memory, on
  /// all threads, does both.
  SEMISUP_ON_DEMAND
  static float advance(Vector& move, float factor, const Vector& step, const Vector& next) {
    const auto add = [&](Range part, float& sum) {
      auto own = move.segment(part.begin, part.size());
      own += factor * step.segment(part.begin, part.size());
      sum += own.dot(next.segment(part.begin, part.size()));
    };
    return sum_blocks(move.size(), 0.F, add, 4096);
  }

  SEMISUP_ON_DEMAND
  [[nodiscard]] Vector direction(const Vector& gradient, const std::vector<Pair>& pairs) const {
    if (pairs.empty()) return -preconditioner.cwiseProduct(gradient);
    Vector move = -gradient;
    float shares[history]{};
    float product = pairs.back().move.dot(move);
    for (std::size_t k = pairs.size(); k-- > 0;) {
      shares[k] = product / pairs[k].curvature;
      product =
          advance(move, -shares[k], pairs[k].change, pairs[larger<std::size_t>(k, 1) - 1].move);
    }
    const double size = size_of(pairs.back().change);
    move = static_cast<float>(pairs.back().curvature / (size * size)) *
           preconditioner.cwiseProduct(move);
    product = pairs.front().change.dot(move);
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      product = advance(move, shares[k] - product / pairs[k].curvature, pairs[k].move,
                        pairs[smaller(k + 1, pairs.size() - 1)].change);
    }
    return move;
  }
};

}  // namespace semisup
