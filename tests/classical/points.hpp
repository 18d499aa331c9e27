#pragma once

#include "rig.hpp"

// Made-up data.
namespace semisup::test::classical {

inline Matrix normal_noise(Index rows, Index columns, std::uint64_t seed = 0) {
  RandomStream random{{.seed = seed, .purpose = Purpose::noise}, 0};
  Matrix noise(rows, columns);
  for (float& value : std::span(noise.data(), noise.size())) value = random.normal();
  return noise;
}

inline Features sparse_copy(const Matrix& dense) {
  SparseBuilder rows{dense.rows(), dense.cols()};
  for (Index row = 0; row < dense.rows(); ++row) {
    rows.start_row();
    for (int column = 0; column < dense.cols(); ++column) {
      if (dense(row, column) != 0) rows.add(column, dense(row, column));
    }
  }
  return Features{rows.finish()};
}

struct Points {
  Matrix rows{};
  std::vector<int> truth{};
  std::vector<Label> labels{};

  [[nodiscard]] Dataset data() const { return {view(rows), labels}; }

  /// On the unlabeled rows.
  [[nodiscard]] double accuracy(const Outcome& outcome) const {
    return share_alike(outcome.labels, picked(truth, outcome.rows));
  }

  /// Class by class, with the labeled rows of each first. The values are standard normal.
  static Points noise(const std::vector<int>& sizes, const std::vector<int>& labeled, int columns,
                      std::uint64_t seed) {
    Points points;
    for (int k = 0; k < std::ssize(sizes); ++k) {
      for (int at = 0; at < sizes[k]; ++at) {
        points.truth.push_back(k);
        points.labels.push_back(at < labeled[k] ? Label{k} : unlabeled);
      }
    }
    points.rows = normal_noise(std::ssize(points.truth), columns, seed);
    return points;
  }
};

struct BlobOptions {
  std::vector<int> sizes{60, 60, 60};
  std::vector<int> labeled{4, 4, 4};
  /// Between any two centers, in standard deviations.
  float gap{8};
  std::uint64_t seed{0};
};

/// Round Gaussians. Each half of the columns tells the classes apart.
inline Points blobs(const BlobOptions& options = {}) {
  const auto classes = static_cast<int>(options.sizes.size());
  Points points = Points::noise(options.sizes, options.labeled, 2 * classes, options.seed);
  for (Index row = 0; const int k : points.truth) {
    points.rows(row, k) += options.gap / 2;
    points.rows(row++, classes + k) += options.gap / 2;
  }
  return points;
}

/// Counts of 20 words out of 300. Half of a text's words come from 24 that belong to its class.
inline Points texts(const std::vector<int>& sizes = {60, 60, 60},
                    const std::vector<int>& labeled = {4, 4, 4}) {
  Points points = Points::noise(sizes, labeled, 300, 0);
  points.rows.setZero();
  RandomStream random{{.seed = 1}, 0};
  for (Index row = 0; const int k : points.truth) {
    for (int word = 0; word < 10; ++word) {
      ++points.rows(row, random.below(300));
      ++points.rows(row, 12 * random.below(24) + k);
    }
    ++row;
  }
  return points;
}

inline Points on_a_line(const std::vector<float>& places, std::vector<Label> labels) {
  return {Matrix::Map(places.data(), std::ssize(places), 1), {}, std::move(labels)};
}

/// Two rings around one center, with 4 labels on each. No line parts them.
inline Points rings() {
  Points points = Points::noise({120, 120}, {4, 4}, 2, 0);
  for (Index row = 0; const int k : points.truth) {
    const float angle = 2.4F * static_cast<float>(row);
    const float radius = k == 0 ? 1 : 3;
    points.rows(row, 0) = radius * std::cos(angle) + 0.1F * points.rows(row, 0);
    points.rows(row, 1) = radius * std::sin(angle) + 0.1F * points.rows(row, 1);
    ++row;
  }
  return points;
}

}  // namespace semisup::test::classical
