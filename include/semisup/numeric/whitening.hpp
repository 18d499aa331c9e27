#pragma once

#include <semisup/numeric/affine_map.hpp>

// After core/eigen.hpp, which sets Eigen up.
#include <Eigen/Cholesky>

namespace semisup {

/// A map that gives unit covariance to rows whose covariance was `covariance`.
struct Whitening {
  AffineMap map;
  /// Of the map.
  double log_determinant{};
};

/// A template, so that only programs that call it compile the factorization.
template <class Covariance>
Result<Whitening> whitening_of(const Covariance& covariance) {
  const Index size = covariance.rows();
  const Eigen::LLT<Covariance> factored{covariance};
  if (factored.info() != Eigen::Success) {
    return invalid_data("a covariance or kernel matrix is singular; raise the shrinkage");
  }
  Covariance inverse = Covariance::Identity(size, size);
  factored.matrixU().solveInPlace(inverse);
  Whitening result{AffineMap{size, size}};
  for (Index row = 0; row < size; ++row) {
    result.log_determinant += std::log(inverse(row, row));
    for (Index column = row; column < size; ++column) {
      result.map.weights(row, column) = static_cast<float>(inverse(row, column));
    }
  }
  return result;
}

}  // namespace semisup
