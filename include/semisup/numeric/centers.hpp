#pragma once

#include <semisup/core/random.hpp>
#include <semisup/numeric/affine_map.hpp>

namespace semisup {

/// `count` different rows of `rows`, or all of them if there are fewer.
inline std::vector<int> sample_rows(Index rows, Index count, RandomKey key) {
  std::vector<int> chosen = counting(smaller(rows, count));
  if (count >= rows) return chosen;
  for (int& row : chosen) row = shuffled(key, row, static_cast<int>(rows));
  return chosen;
}

/// Points to measure rows against.
struct Centers {
  /// x -> x.c - |c|^2 / 2 for each center c, which is largest for the nearest.
  AffineMap closeness{};

  Centers() = default;

  /// At the rows of `points`.
  explicit Centers(const Features& points) : closeness{points.columns(), points.rows()} {
    std::fill_n(closeness.bias(), closeness.weights.cols(), -largest_float);
    for (Index center = 0; center < points.rows(); ++center) {
      points.for_each_entry(center,
                            [&, this](int column, float value) { at(center, column) = value; });
      closeness.bias()[center] = -points.squared_norm(center) / 2;
    }
  }

  [[nodiscard]] int count() const { return closeness.outputs; }
  [[nodiscard]] float& at(Index center, Index column) { return closeness.weights(column, center); }
  [[nodiscard]] float at(Index center, Index column) const {
    return closeness.weights(column, center);
  }

  /// A row for each of `features`, and a column for each center.
  [[nodiscard]] Matrix squared_distances(const Features& features) const {
    Matrix distances = closeness(features);
    for_each_block(features.rows(), [&, this](Range rows) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        const float norm = features.squared_norm(row);
        for (float& value : RowView<float>{row_of(distances, row), count()}) {
          value = larger(norm - 2 * value, 0.F);
        }
      }
    });
    return distances;
  }

  /// Each row's nearest center.
  [[nodiscard]] std::vector<int> assign(const Features& features) const {
    std::vector<int> nearest = filled(features.rows(), 0);
    for_each_block(features.rows(), [&, this](Range rows) {
      const Matrix scores = closeness.block(features, rows);
      for (int row = 0; row < rows.size(); ++row) {
        nearest[rows.begin + row] = best_of(row_of(scores, row));
      }
    });
    return nearest;
  }

  /// The nearest center, from a padded row of closeness.
  [[nodiscard]] int best_of(const float* scores) const {
    // The padding wins if every score overflows.
    return smaller(largest_at(scores, closeness.weights.cols()), count() - 1);
  }

  /// The argmax of whole registers. Places are floats, which are exact up to 2^24.
  static int largest_at(const float* values, Index count) {
    using namespace eigen;
    Lanes best = load(values);
    Lanes place = Eigen::internal::plset<Packet>(0);
    Lanes best_place = place;
    for (Index first = lane_count; first < count; first += lane_count) {
      const Lanes next = load(values + first);
      place += lane_count;
      best_place = next > best ? place : best_place;
      best = maximum(best, next);
    }
    const Lanes top = splat(Eigen::internal::predux_max<Packet>(best));
    const Lanes places = best < top ? splat(largest_float) : best_place;
    return static_cast<int>(Eigen::internal::predux_min<Packet>(places));
  }
};

}  // namespace semisup
