#pragma once

#include <semisup/classical/propagation.hpp>

namespace semisup {

/// Label propagation: labeled rows are held, and every other row is the weighted mean of its
/// neighbors (Zhu, Ghahramani and Lafferty 2003).
struct Harmonic {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;

  /// For the solver's residual, relative to its start.
  float tolerance{1e-7F};
  int max_steps{20'000};
  /// Moves the boundaries where a class turns out to be rare; see classical/rare_classes.hpp.
  bool correct_rare_classes{true};

  static auto defaults() { return propagation::defaults(); }

  template <class Policies>
  Result<Solution<propagation::Model>> solve(const Task& task, const Policies& policies) const {
    const propagation::Options options{0, tolerance, max_steps, correct_rare_classes, true};
    return propagation::solve(
        task, policies, options, [](Diffusion& diffusion, const Island& island) {
          island.for_each_label([&](int node, int k) { diffusion.hold(node, k); });
        });
  }
};

}  // namespace semisup
