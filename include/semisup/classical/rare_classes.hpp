#pragma once

#include <semisup/classical/class_prior.hpp>
#include <semisup/graph/graph.hpp>
#include <semisup/graph/islands.hpp>
#include <semisup/numeric/probabilities.hpp>
#include <semisup/numeric/whitening.hpp>

// Graph scores put the boundary of a rare class in the wrong place: a method that gives each class
// equal force invents members, and one that does not drowns the class. The scores still rank the
// nodes well, so the boundary is moved to halfway between the scores that are typical near each
// class's labels.
namespace semisup {

/// The rows of `values` for an island's nodes, with the columns of its classes.
inline Matrix on_island(const Matrix& values, std::span<const int> nodes, const Island& island) {
  Matrix part(std::ssize(nodes), std::ssize(island.classes));
  float* to = part.data();
  for (const int node : nodes) {
    for (const int k : island.classes) *to++ = values(node, k);
  }
  return part;
}

/// Two steps away from a label, its own peak no longer hides the level around it.
inline Matrix surroundings(const SparseMatrix& edges, const Matrix& values) {
  return mean_over_links(edges, mean_over_links(edges, values));
}

/// For each class, the median of `around` over its labels.
SEMISUP_ON_DEMAND
Matrix typical_scores(const Matrix& around, const Island& island) {
  const Index count = std::ssize(island.classes);
  Matrix typical(count, count);
  for (Index k = 0; k < count; ++k) {
    Matrix values = on_island(around, island.labeled[k], island).transpose();
    for (Index column = 0; column < count; ++column) {
      float* first = row_of(values, column);
      std::sort(first, first + values.cols());
      typical(k, column) = (first[(values.cols() - 1) / 2] + first[values.cols() / 2]) / 2;
    }
  }
  return typical;
}

/// Rows of shares, with less weight for a class whose scores pile up around its labels: that shows
/// how little room the class has.
SEMISUP_ON_DEMAND
Matrix thinned(Matrix shares, const Matrix& typical) {
  for (Index k = 0; k < shares.cols(); ++k) {
    const float crowding = larger(typical(k, k) / typical.trace(), 1e-6F);
    shares.col(k) /= crowding * crowding;
  }
  return normalized_rows(std::move(shares));
}

/// Writes each row of `scores` as a mix of the rows of `typical`, by least squares. A template, so
/// that only programs that call it compile the factorization.
template <class Square>
Matrix as_mix_of(const Matrix& scores, const Matrix& typical) {
  const Index count = typical.rows();
  Square corners = typical.cast<double>();
  const auto middle = corners.colwise().mean().eval();
  corners.rowwise() -= middle;
  Square gram = corners.lazyProduct(corners.transpose());
  gram.diagonal().array() += 1e-3 * gram.trace() / static_cast<double>(count) + 1e-300;
  Eigen::LLT<Square>{gram}.solveInPlace(corners);
  AffineMap map{count, count};
  for (Index k = 0; k < count; ++k) {
    for (Index column = 0; column < count; ++column)
      map.weights(column, k) = static_cast<float>(corners(k, column));
    map.bias()[k] = static_cast<float>(-middle.dot(corners.row(k)));
  }
  return map(Features{scores});
}

/// Whether some class has under a quarter of an even share of the rows' best columns.
inline bool shows_rare_class(const Matrix& scores) {
  const auto classes = static_cast<int>(scores.cols());
  return std::ranges::min(shares_of(best_columns(scores), classes)) * static_cast<float>(classes) <
         0.25F;
}

}  // namespace semisup
