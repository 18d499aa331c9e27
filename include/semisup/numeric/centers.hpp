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
      points.for_each_entry(center, [&](int column, float value) { at(center, column) = value; });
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
    for_each_block(features.rows(), [&](Range rows) {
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
    for_each_block(features.rows(), [&](Range rows) {
      const Matrix scores = closeness.block(features, rows);
      for (int row = 0; row < rows.size(); ++row) {
        nearest[rows.begin + row] = largest_at(row_of(scores, row), scores.cols());
      }
    });
    return nearest;
  }

 private:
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

/// Greedy k-means++ (Arthur and Vassilvitskii 2007), on a sample of the rows.
inline Centers spread_centers(const Features& features, int count, RandomKey key) {
  const Features sample =
      features.select(sample_rows(features.rows(), 2048 + Index{16} * count, key));
  const auto rows = static_cast<int>(sample.rows());
  key.view += 1;
  RandomStream random{key, 0};
  std::vector<int> chosen;
  std::vector<float> gaps = filled(rows, largest_float);
  std::vector<double> running(gaps.size());
  while (std::ssize(chosen) < count) {
    std::inclusive_scan(gaps.begin(), gaps.end(), running.begin(), std::plus{}, 0.0);
    std::vector<int> trials(chosen.empty() ? 1 : 4);
    for (int& row : trials) {
      const double drawn = running.back() * static_cast<double>(random.uniform());
      row = static_cast<int>(std::ranges::lower_bound(running, drawn) - running.begin());
    }
    const Matrix distances = Centers{sample.select(trials)}.squared_distances(sample);
    std::vector<double> totals(trials.size());
    for (int row = 0; row < rows; ++row) {
      for (Index k = 0; k < distances.cols(); ++k)
        totals[k] += smaller(gaps[row], distances(row, k));
    }
    const Index best = std::ranges::min_element(totals) - totals.begin();
    for (int row = 0; row < rows; ++row) gaps[row] = smaller(gaps[row], distances(row, best));
    chosen.push_back(trials[best]);
  }
  return Centers{sample.select(chosen)};
}

/// Lloyd's steps, until one moves no more than `tolerance` of the rows to another center. Tells
/// whether that happened. A center that loses all its rows stays where it is.
inline bool refine_centers(const Features& features, Centers& centers, int max_steps,
                           float tolerance) {
  // Sums change only by the rows that move, which soon are few.
  const Index width = features.columns();
  std::vector<double> sums = filled(centers.count() * width, 0.0);
  std::vector<int> sizes = filled(centers.count(), 0);
  const auto add = [&](Index row, int center, int sign) {
    sizes[center] += sign;
    double* sum = &sums[center * width];
    features.for_each_entry(row, [&](int column, double value) { sum[column] += sign * value; });
  };
  std::vector<int> before;
  for (int step = 0; step < max_steps; ++step) {
    std::vector<int> now = centers.assign(features);
    Index moved = 0;
    for (Index row = 0; row < features.rows(); ++row) {
      if (step > 0 && before[row] == now[row]) continue;
      if (step > 0) add(row, before[row], -1);
      add(row, now[row], 1);
      ++moved;
    }
    for (int center = 0; center < centers.count(); ++center) {
      if (sizes[center] == 0) continue;
      double norm = 0;
      for (Index column = 0; column < width; ++column) {
        const double mean = sums[center * width + column] / sizes[center];
        centers.at(center, column) = static_cast<float>(mean);
        norm += mean * mean;
      }
      centers.closeness.bias()[center] = static_cast<float>(-norm / 2);
    }
    if (static_cast<float>(moved) <= tolerance * static_cast<float>(features.rows())) return true;
    before = std::move(now);
  }
  return false;
}

}  // namespace semisup
