#pragma once

#include <algorithm>
#include <semisup/core/eigen.hpp>
#include <semisup/numeric/parallel.hpp>
#include <vector>

namespace semisup {

/// Limited-memory BFGS (Liu and Nocedal 1989), for smooth convex objectives whose variables are on
/// one scale. With many variables the vector passes cost as much as the objective, so each does
/// several jobs, on all threads, and steps reuse their memory.
struct Lbfgs {
  using Vector = Eigen::VectorXf;
  static constexpr std::size_t history = 10;

  /// Stop when the gradient is no longer than this.
  double tolerance{};
  int max_steps{};

  /// `objective(x, gradient)` gives the value. Tells whether the tolerance was reached.
  template <class Objective>
  bool minimize(Objective& objective, Vector& x) const {
    Vector gradient(x.size());
    Vector next_x(x.size());
    Vector next_gradient(x.size());
    double value = objective(x, gradient);
    double length = gradient.norm();
    std::vector<Pair> pairs;
    Pair next;
    for (int step = 0; step < max_steps && length > tolerance; ++step) {
      next.move.resize(x.size());
      next.change.resize(x.size());
      double slope = aim(gradient, pairs, next.move);
      for (int halvings = 0;; ++halvings, next.move /= 2, slope /= 2) {
        if (halvings == 40) return false;
        pass(x.size(), [&](auto of) {
          of(next_x) = of(x) + of(next.move);
          return 0.F;
        });
        const double next_value = objective(next_x, next_gradient);
        length = compare(gradient, next_gradient, next);
        // Near the minimum, float cannot see the value fall, but the slope still shows it.
        const bool flatter =
            slope + next.curvature <= -0.8 * slope && next_value <= value + 1e-5 * std::abs(value);
        if (next_value <= value + 1e-4 * slope || flatter) {
          value = next_value;
          break;
        }
      }
      x.swap(next_x);
      gradient.swap(next_gradient);
      if (next.curvature > 0) remember(next, pairs);
    }
    return length <= tolerance;
  }

 private:
  /// A step, and what it did to the gradient.
  struct Pair {
    Vector move;
    Vector change;
    /// move . change
    float curvature{};
    /// change . change
    float squared_change{};
  };

  /// Adds up `body(of)` over segments, where `of(vector)` gives a vector's segment.
  template <class Sum = float, class Body>
  static Sum pass(Index size, const Body& body, const Sum& zero = {}) {
    const auto add = [&](Range part, Sum& sum) {
      sum += body([part](auto& vector) { return vector.segment(part.begin, part.size()); });
    };
    return sum_blocks(size, zero, add, 4096);
  }

  /// Completes `pair`, and gives the length of the new gradient.
  SEMISUP_ON_DEMAND
  static double compare(const Vector& before, const Vector& after, Pair& pair) {
    const auto products = [&](auto of) {
      of(pair.change) = of(after) - of(before);
      return Eigen::Array3f{of(pair.change).dot(of(pair.move)), of(pair.change).squaredNorm(),
                            of(after).squaredNorm()};
    };
    const auto sums = pass<Eigen::Array3f>(after.size(), products, {0, 0, 0});
    pair.curvature = sums[0];
    pair.squared_change = sums[1];
    return std::sqrt(sums[2]);
  }

  /// Leaves the memory of the forgotten pair in `pair`.
  static void remember(Pair& pair, std::vector<Pair>& pairs) {
    if (pairs.size() < history) {
      pairs.emplace_back();
    } else {
      std::ranges::rotate(pairs, pairs.begin() + 1);
    }
    std::swap(pairs.back(), pair);
  }

  /// The two-loop recursion. Gives the slope along `move`.
  SEMISUP_ON_DEMAND
  static float aim(const Vector& gradient, const std::vector<Pair>& pairs, Vector& move) {
    // move = kept * from + factor * step, and its product with `next`.
    const auto advance = [&](float kept, const Vector& from, float factor, const Vector& step,
                             const Vector& next) {
      return pass(move.size(), [&](auto of) {
        of(move) = kept * of(from) + factor * of(step);
        return of(move).dot(of(next));
      });
    };
    float product =
        advance(-1, gradient, 0, gradient, pairs.empty() ? gradient : pairs.back().move);
    float shares[history]{};
    for (std::size_t k = pairs.size(); k-- > 0;) {
      shares[k] = product / pairs[k].curvature;
      const float scale = k > 0 ? 1 : pairs.back().curvature / pairs.back().squared_change;
      product = advance(scale, move, -scale * shares[k], pairs[k].change,
                        k > 0 ? pairs[k - 1].move : pairs[0].change);
    }
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      product = advance(1, move, shares[k] - product / pairs[k].curvature, pairs[k].move,
                        k + 1 < pairs.size() ? pairs[k + 1].change : gradient);
    }
    return product;
  }
};

}  // namespace semisup
