#pragma once

#include <optional>
#include <semisup/projection/simplex.hpp>

namespace semisup {

/// Projects each row onto S_alpha = {p >= alpha, sum(p) = 1}. No class ever reaches zero, so a
/// later round can still overturn a wrong label.
struct Thresholded {
  using Kind = ProjectionKind;

  /// Below 1 / classes. Unset: 0.5 / classes.
  std::optional<float> alpha{};

  struct Rule {
    float alpha;

    /// What is left to share out above the floor.
    SEMISUP_HOST_DEVICE float free_mass(int classes) const {
      return 1 - static_cast<float>(classes) * alpha;
    }

    SEMISUP_HOST_DEVICE void operator()(RowView<float> posterior) const {
      project_onto_simplex(posterior, free_mass(posterior.size));
      for (float& value : posterior) value += alpha;
    }
  };

  [[nodiscard]] constexpr Result<Rule> resolve(const Problem& problem) const {
    const auto classes = static_cast<float>(problem.classes);
    const float floor = alpha.value_or(0.5F / classes);
    if (!(floor >= 0 && floor * classes < 1)) {
      return invalid_option("alpha must be from 0 to below 1/", problem.classes,
                            ", since there are ", problem.classes,
                            " classes; lower it or leave it unset");
    }
    return Rule{floor};
  }
};

}  // namespace semisup
