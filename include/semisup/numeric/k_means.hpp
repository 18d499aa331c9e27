#pragma once

#include <semisup/numeric/centers.hpp>

namespace semisup {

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

/// Lloyd's algorithm. Most rows are so much nearer to their own center than to the others that a
/// step cannot move them, and bounds on those margins let it pass them over.
/// The centers that share a SIMD lane share a bound.
class Lloyd {
 public:
  Lloyd(const Features& features, Centers& centers)
      : features_{features},
        centers_{centers},
        totals_{no_change()},
        nearest_{filled(features.rows(), -1)},
        margins_{padded(features.rows(), eigen::lane_count)},
        drifts_{filled(centers.closeness.weights.cols(), 0.F)} {}

  /// Assigns the rows and moves the centers. Gives the count of rows that changed their center.
  Index step() {
    const Totals change =
        sum_blocks(features_.rows(), no_change(),
                   [&, this](Range rows, Totals& into) { reassign(in_doubt(rows), into); });
    totals_ += change;
    for (int center = 0; center < centers_.count(); ++center) drifts_[center] = recenter(center);
    return change.moved;
  }

 private:
  /// Of each center's rows.
  struct Totals {
    std::vector<double> sums;
    std::vector<int> sizes;
    Index moved{};

    void operator+=(const Totals& other) {
      for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += other.sums[at];
      for (std::size_t at = 0; at < sizes.size(); ++at) sizes[at] += other.sizes[at];
      moved += other.moved;
    }
  };

  [[nodiscard]] Totals no_change() const {
    return {filled(centers_.count() * features_.columns(), 0.0), filled(centers_.count(), 0)};
  }

  /// Each lane's largest, of a value for each center.
  [[nodiscard]] eigen::Lanes largest_by_lane(const float* values) const {
    eigen::Lanes top = eigen::load(values);
    for (Index at = eigen::lane_count; at < std::ssize(drifts_); at += eigen::lane_count) {
      top = eigen::maximum(top, eigen::load(values + at));
    }
    return top;
  }

  /// Narrows the margins by the last step's drifts, and gives the rows that have none left.
  std::vector<int> in_doubt(Range rows) {
    using namespace eigen;
    const Lanes rivals = largest_by_lane(drifts_.data());
    std::vector<int> doubtful = filled(rows.size(), 0);
    std::size_t count = 0;
    for (Index row = rows.begin; row < rows.end; ++row) {
      const float own = drifts_[larger(nearest_[row], 0)];
      const Lanes margin = load(row_of(margins_, row)) - rivals - splat(own);
      store(row_of(margins_, row), margin);
      prefetch(row_of(margins_, row), block_rows * lane_count);
      doubtful[count] = static_cast<int>(row);
      count += Eigen::internal::predux_min<Packet>(margin) > 0 ? 0 : 1;
    }
    doubtful.resize(count);
    return doubtful;
  }

  void reassign(std::span<const int> rows, Totals& change) {
    using namespace eigen;
    const Features part = features_.select(rows);
    Matrix scores = centers_.closeness.block(part, {0, part.rows()});
    float own_scores[block_rows];
    for (Index at = 0; at < part.rows(); ++at) {
      const int best = centers_.best_of(row_of(scores, at));
      own_scores[at] = std::exchange(scores(at, best), -largest_float);
      const int before = std::exchange(nearest_[rows[at]], best);
      if (before == best) continue;
      if (before >= 0) add(part, at, before, -1, change);
      add(part, at, best, 1, change);
      ++change.moved;
    }
    for (Index at = 0; at < part.rows(); ++at) {
      const Lanes norm = splat(part.squared_norm(at));
      const auto distance = [&](Lanes score) -> Lanes {
        const Lanes square = maximum(scale_add(-2, score, norm), Lanes{});
        return Eigen::internal::psqrt<Packet>(Eigen::internal::pmin<Packet>(square, splat(1e37F)));
      };
      store(row_of(margins_, rows[at]),
            distance(largest_by_lane(row_of(scores, at))) - distance(splat(own_scores[at])));
    }
  }

  static void add(const Features& features, Index row, int center, int sign, Totals& totals) {
    totals.sizes[center] += sign;
    double* sum = &totals.sums[center * features.columns()];
    features.for_each_entry(row, [&](int column, double value) { sum[column] += sign * value; });
  }

  /// Gives the distance that it went. A center that has lost all its rows stays where it is.
  float recenter(int center) {
    if (totals_.sizes[center] == 0) return 0;
    const Index width = features_.columns();
    const double scale = 1.0 / totals_.sizes[center];
    double norm = 0;
    double drift = 0;
    for (Index column = 0; column < width; ++column) {
      const auto mean = static_cast<float>(totals_.sums[center * width + column] * scale);
      const double shift = mean - std::exchange(centers_.at(center, column), mean);
      norm += static_cast<double>(mean) * mean;
      drift += shift * shift;
    }
    centers_.closeness.bias()[center] = static_cast<float>(-norm / 2);
    return static_cast<float>(std::sqrt(drift));
  }

  const Features& features_;
  Centers& centers_;
  Totals totals_;
  std::vector<int> nearest_;
  /// For each row and lane: the lane's other centers are at least this much farther than its own.
  Matrix margins_;
  /// Padded.
  std::vector<float> drifts_;
};

/// Lloyd's steps, until one moves no more than `tolerance` of the rows to another center. Tells
/// whether that happened.
inline bool refine_centers(const Features& features, Centers& centers, int max_steps,
                           float tolerance) {
  Lloyd lloyd{features, centers};
  const float few = tolerance * static_cast<float>(features.rows());
  for (int step = 0; step < max_steps; ++step) {
    if (static_cast<float>(lloyd.step()) <= few) return true;
  }
  return false;
}

}  // namespace semisup
