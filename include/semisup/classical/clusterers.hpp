#pragma once

#include <semisup/model/gaussian_mixture.hpp>

namespace semisup {

SEMISUP_POLICY_KIND(ClustererKind, "clusterer", "keep one");

/// `cluster(features, count, context)` gives a Result with an object whose `assign(features)` gives
/// each row's cluster, from 0 to count - 1.
template <class P>
concept Clusterer = OfKind<P, ClustererKind> &&
                    requires(const P policy, const Features features, Context& context) {
                      {
                        policy.cluster(features, 2, context)->assign(features)
                      } -> std::convertible_to<std::vector<int>>;
                    };

/// Lloyd's algorithm from a k-means++ start.
struct KMeans {
  using Kind = ClustererKind;

  /// Stop when a step moves no more than this share of the rows.
  float tolerance{2e-3F};
  int max_steps{300};

  [[nodiscard]] Result<Centers> cluster(const Features& features, int count,
                                        Context& context) const {
    SEMISUP_TRY(check_count("max_steps", max_steps, semisup::max_steps));
    if (!within(tolerance, 0, 1)) return invalid_option("tolerance must be from 0 to 1");
    // The centers in float, and their sums in double, each twice.
    constexpr Index bytes_each = 24;
    SEMISUP_TRY(HostBlock::check_fits(bytes_each * eigen::whole_lanes(count) * features.columns()));
    Centers centers = spread_centers(features, count, context.next_key());
    if (!refine_centers(features, centers, max_steps, tolerance, context.ranks))
      context.not_converged("k-means", "max_steps");
    return centers;
  }
};

/// A Gaussian for each cluster, fitted by EM from a k-means start.
struct GaussianClusters {
  using Kind = ClustererKind;

  /// As for GaussianMixture.
  std::optional<Covariance> covariance{};
  std::optional<float> shrinkage{};

  struct Fitted {
    MixtureModel<GaussianComponents> mixture;

    [[nodiscard]] std::vector<int> assign(const Features& features) const {
      return best_columns(*mixture.log_joint(features));
    }
  };

  template <class Solver = EmSolver<GaussianMixture>>
  [[nodiscard]] Result<Fitted> cluster(const Features& features, int count,
                                       Context& context) const {
    const auto one_class = filled(features.rows(), std::optional{0});
    const auto weights = filled(features.rows(), 1.F);
    auto mixture = Solver::solve({count, covariance, shrinkage}, {features, one_class, weights, 1},
                                 {}, context);
    SEMISUP_TRY(mixture);
    return Fitted{std::move(*mixture)};
  }
};

}  // namespace semisup
