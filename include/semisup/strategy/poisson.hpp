#pragma once

#include <semisup/classical/propagation.hpp>

namespace semisup {

/// Poisson learning: labels are sources and sinks, (D - W) u = Y - mean(Y), which keeps them from
/// being drowned when they are very few (Calder, Cook, Thorpe and Slepcev 2020).
struct Poisson {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;

  /// Makes the system ((1 + leak) D - W) u, so that a loosely attached cluster cannot soak up a
  /// class. 0 is the paper's equation. Unset: 0.1 times the labeled share of the rows.
  std::optional<float> leak{};
  /// For the solver's residual, relative to its start.
  float tolerance{1e-7F};
  int max_steps{20'000};
  /// Moves the boundaries where a class turns out to be rare; see classical/rare_classes.hpp.
  bool correct_rare_classes{true};

  static auto defaults() { return propagation::defaults(); }

  template <class Policies>
  Result<Solution<propagation::Model>> solve(const Task& task, const Policies& policies) const {
    const float chosen = leak.value_or(static_cast<float>(0.1 * task.labeled_share()));
    if (!within(chosen, 0, 1e6F)) return invalid_option("leak must be from 0 to 1e6");
    const propagation::Options options{chosen, tolerance, max_steps, correct_rare_classes, false};
    return propagation::solve(
        task, policies, options, [](Diffusion& diffusion, const Island& island) {
          double labels = 0;
          island.for_each_label([&](int /*node*/, int /*k*/) { ++labels; });
          island.for_each_label([&](int node, int own) {
            for (std::size_t at = 0; const int k : island.classes) {
              const double mean = static_cast<double>(island.labeled[at++].size()) / labels;
              diffusion.set_source(node, k, (k == own ? 1 : 0) - mean);
            }
          });
        });
  }
};

}  // namespace semisup
