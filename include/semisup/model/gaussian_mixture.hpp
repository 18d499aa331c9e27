#pragma once

#include <semisup/model/gaussian_estimator.hpp>
#include <semisup/model/mixture.hpp>

namespace semisup {

/// One or more Gaussians for each class.
struct GaussianMixture {
  using Kind = ModelKind;

  /// For each class.
  int components{1};
  /// Unset: full for up to 256 dense columns, tied for up to 1,024, and else diagonal.
  std::optional<Covariance> covariance{};
  /// Added to each variance, as a share of the columns' mean variance. Unset: 1.4 times the
  /// columns over the rows of a component, kept within 0.01 to 1.
  std::optional<float> shrinkage{};

  [[nodiscard]] constexpr Status check() const {
    if (shrinkage && !is_positive(*shrinkage)) return invalid_option("shrinkage must be above 0");
    return {};
  }

  template <class Estimator = GaussianEstimator<>>
  [[nodiscard]] Result<Estimator> estimator(const Features& features) const {
    SEMISUP_TRY(check());
    const Index width = features.columns();
    const Covariance suited = features.is_sparse() || width > 1024 ? Covariance::diagonal
                              : width > 256                        ? Covariance::tied
                                                                   : Covariance::full;
    const Covariance chosen = covariance.value_or(suited);
    if ((chosen == Covariance::full || chosen == Covariance::tied) &&
        (features.is_sparse() || width > 4096)) {
      return invalid_option(
          "a full or tied covariance needs dense rows of at most 4,096 columns; use a diagonal "
          "one");
    }
    return Estimator{features, chosen, shrinkage};
  }

  template <class Self = GaussianMixture>
  [[nodiscard]] Result<MixtureModel<GaussianComponents>> fit(const Examples& examples) const {
    return EmSolver<Self>::fit(*this, examples);
  }
};

}  // namespace semisup
