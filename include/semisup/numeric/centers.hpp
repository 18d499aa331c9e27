#pragma once

#include <semisup/numeric/affine_map.hpp>

namespace semisup {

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
    for_each_block(
        features.rows(),
        [&, this](Range rows) {
          const Matrix scores = closeness.block(features, rows);
          for (int row = 0; row < rows.size(); ++row) {
            nearest[rows.begin + row] = rank(row_of(scores, row)).nearest;
          }
        },
        features.product_block());
    return nearest;
  }

  /// The centers `chosen`, in that order.
  [[nodiscard]] Centers select(std::span<const int> chosen) const {
    Centers part;
    part.closeness = {closeness.inputs(), std::ssize(chosen)};
    std::fill_n(part.closeness.bias(), part.closeness.weights.cols(), -largest_float);
    for (Index column = 0; column <= closeness.inputs(); ++column) {
      for (Index place = 0; const int center : chosen)
        part.at(place++, column) = at(center, column);
    }
    return part;
  }

  struct Ranking {
    int nearest;
    float best_score;
    float second_score;
  };

  /// From a padded row of closeness.
  [[nodiscard]] SEMISUP_INLINE Ranking rank(const float* scores) const {
    using namespace eigen;
    Lanes best = load(scores);
    Lanes second = splat(-largest_float);
    // Places are floats, which are exact up to 2^24.
    Lanes place = Eigen::internal::plset<Packet>(0);
    Lanes best_place = place;
    for (Index first = lane_count; first < closeness.weights.cols(); first += lane_count) {
      const Lanes next = load(scores + first);
      place += lane_count;
      best_place = next > best ? place : best_place;
      second = maximum(second, minimum(best, next));
      best = maximum(best, next);
    }
    const float top = lane_maximum(best);
    const float winner = lane_minimum(best < splat(top) ? splat(largest_float) : best_place);
    // The padding wins if every score overflows.
    return {smaller(static_cast<int>(winner), count() - 1), top,
            lane_maximum(best_place == splat(winner) ? second : best)};
  }
};

}  // namespace semisup
