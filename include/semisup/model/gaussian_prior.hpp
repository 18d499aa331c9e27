#pragma once

#include <cstdint>
#include <optional>
#include <semisup/core/row_view.hpp>

namespace semisup {

enum class Covariance : std::uint8_t { spherical, diagonal, tied, full };

/// What keeps an estimated Gaussian from collapsing.
///
/// Shrinkage adds r I to each covariance S. That is the exact fit to rows blurred by noise of
/// variance r, whose expected log density is lower by r tr(S^-1) / 2. The densities include that
/// term, so EM's objective never falls.
struct GaussianPrior {
  /// Each covariance is estimated as if it had this many more rows, of the mean variance in every
  /// direction. Without them a class with few rows would shrink onto its labels.
  static constexpr double rows = 2;

  Index width;
  double mean_variance;
  /// The r above.
  double ridge;

  GaussianPrior(Index columns, double variance, std::optional<float> shrinkage, int components,
                double total_weight)
      : width{columns},
        mean_variance{variance},
        ridge{variance *
              (shrinkage ? static_cast<double>(*shrinkage)
                         : clamped(1.4 * static_cast<double>(columns) * components / total_weight,
                                   0.01, 1.0))} {}

  [[nodiscard]] double log_normalizer() const {
    return -0.5 * std::log(2 * static_cast<double>(pi)) * static_cast<double>(width);
  }

  /// Turns component k's means of the values and of their squares into their weights in its log
  /// density, whose constant goes in the row after. Gives its log prior.
  [[nodiscard]] double fit_diagonal(MatrixView<float> values, MatrixView<float> squares, int k,
                                    double size, Covariance covariance) const {
    const auto own_variance = [&, this](Index column) {
      const double mean = values[column][k];
      const double seen = larger(squares[column][k] - mean * mean, 0.0) + ridge;
      return (size * seen + rows * mean_variance) / (size + rows);
    };
    const bool spherical = covariance == Covariance::spherical;
    double sum = 0;
    for (Index column = 0; spherical && column < width; ++column) sum += own_variance(column);

    double constant = log_normalizer();
    double log_prior = 0;
    for (Index column = 0; column < width; ++column) {
      const double mean = values[column][k];
      const double variance = spherical ? sum / static_cast<double>(width) : own_variance(column);
      values[column][k] = static_cast<float>(mean / variance);
      squares[column][k] = static_cast<float>(-0.5 / variance);
      constant -= ((mean * mean + ridge) / variance + std::log(variance)) / 2;
      log_prior -= rows * (std::log(variance) + mean_variance / variance) / 2;
    }
    values[width][k] = static_cast<float>(constant);
    return log_prior;
  }
};

}  // namespace semisup
