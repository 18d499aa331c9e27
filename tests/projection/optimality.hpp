#pragma once

#include <semisup/core/eigen.hpp>

namespace semisup::test {

/// Entry (j, k) is the fastest that moving mass from class j to class k, within any one row that
/// has some above the floor, brings `posterior` nearer to `scores`. The distance is convex, so a
/// point is the projection exactly when no move that the constraints allow has a gain.
inline Matrix transfer_gains(const Matrix& scores, const Matrix& posterior, float floor) {
  const Matrix pull = scores - posterior;
  Matrix gains = Matrix::Constant(scores.cols(), scores.cols(), -HUGE_VALF);
  for (Index row = 0; row < scores.rows(); ++row) {
    for (Index from = 0; from < scores.cols(); ++from) {
      if (posterior(row, from) <= floor) continue;
      for (Index to = 0; to < scores.cols(); ++to) {
        gains(from, to) = larger(gains(from, to), pull(row, to) - pull(row, from));
      }
    }
  }
  return gains;
}

/// With the class shares fixed, transfers must form a cycle. This is Floyd and Warshall's search;
/// each transfer pays `toll`, so that rounding errors cannot compound.
inline bool has_gainful_cycle(Matrix gains, float toll) {
  gains.array() -= toll;
  for (Index via = 0; via < gains.rows(); ++via) {
    for (Index from = 0; from < gains.rows(); ++from) {
      for (Index to = 0; to < gains.rows(); ++to) {
        gains(from, to) = larger(gains(from, to), gains(from, via) + gains(via, to));
      }
    }
  }
  return gains.diagonal().maxCoeff() > 0;
}

}  // namespace semisup::test
