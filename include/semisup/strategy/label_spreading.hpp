#pragma once

#include <semisup/classical/propagation.hpp>

namespace semisup {

/// F = (I - alpha S)^-1 Y, with S = D^-1/2 W D^-1/2 (Zhou et al. 2004).
struct LabelSpreading {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;

  /// The share of a row's score that comes from its neighbors. Unset: rows / (rows + labels), so
  /// that fewer labels spread farther.
  std::optional<float> alpha{};
  /// For the solver's residual, relative to its start.
  float tolerance{1e-7F};
  int max_steps{20'000};
  /// Moves the boundaries where a class turns out to be rare; see classical/rare_classes.hpp.
  bool correct_rare_classes{true};

  static auto defaults() { return propagation::defaults(); }

  template <class Policies>
  Result<Solution<propagation::Model>> solve(const Task& task, const Policies& policies) const {
    if (alpha && !(*alpha > 1e-6F && *alpha < 1))
      return invalid_option("alpha must be above 0 and below 1");
    const double leak = alpha ? 1 / static_cast<double>(*alpha) - 1 : task.labeled_share();
    // With u = D^-1/2 F, the system is (D / alpha - W) u = D^1/2 Y, up to a factor.
    const propagation::Options options{leak, tolerance, max_steps, correct_rare_classes, true};
    return propagation::solve(task, policies, options,
                              [](Diffusion& diffusion, const Island& island) {
                                island.for_each_label([&](int node, int k) {
                                  diffusion.set_source(node, k, std::sqrt(diffusion.degree(node)));
                                });
                              });
  }
};

}  // namespace semisup
