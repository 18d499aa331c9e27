#pragma once

#include <semisup/numeric/centers.hpp>
#include <semisup/numeric/row_runs.hpp>

namespace semisup {

/// Greedy k-means++ (Arthur and Vassilvitskii 2007), on a sample of the rows.
SEMISUP_ON_DEMAND
Centers spread_centers(const Features& features, int count, RandomKey key) {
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

/// Lloyd's algorithm, with the bounds of Yinyang k-means (Ding et al. 2015). Centers fall into
/// groups, one for each SIMD lane, and a row is measured only against the groups that may have come
/// nearer than its own center.
class Lloyd {
 public:
  /// `features` are this rank's rows.
  Lloyd(const Features& features, Centers& centers, Ranks ranks)
      : ranks_{ranks},
        features_{features},
        centers_{centers},
        totals_{no_change()},
        drifts_{filled(centers.closeness.weights.cols(), 0.F)},
        group_size_{round_up(ceil_div(centers.count(), eigen::lane_count), 2 * eigen::lane_count)},
        groups_{ceil_div(centers.count(), group_size_)},
        rows_{filled(features.rows(), Row{})},
        rivals_{padded(features.rows(), eigen::lane_count)} {}

  /// Assigns the rows and moves the centers. Gives the count of rows that changed their center.
  Index step() {
    // No center is in a spare lane, so none comes near.
    group_drifts_.fill(-largest_float);
    for (int center = 0; center < centers_.count(); ++center) {
      float& most = group_drifts_[center / group_size_];
      most = larger(most, drifts_[center]);
    }
    Totals change = sum_blocks(
        features_.rows(), no_change(),
        [&, this](Range rows, Totals& into) { reassign(rows, into); },
        larger<Index>(features_.block(), 96));
    ranks_.sum(change.sums.data(), std::ssize(change.sums));
    ranks_.sum(change.sizes.data(), std::ssize(change.sizes));
    totals_ += change;
    const auto move = [this](Range some) {
      for (auto center = static_cast<int>(some.begin); center < some.end; ++center)
        drifts_[center] = recenter(center);
    };
    // A cache line holds a column of 16 centers.
    for_each_block(centers_.count(), move, features_.columns() > 256 ? 16 : centers_.count());
    return static_cast<Index>(ranks_.total(static_cast<double>(change.moved)));
  }

 private:
  /// Of each center's rows.
  struct Totals {
    std::vector<double> sums;
    std::vector<double> sizes;
    Index moved{};

    void operator+=(const Totals& other) {
      for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += other.sums[at];
      for (std::size_t at = 0; at < sizes.size(); ++at) sizes[at] += other.sizes[at];
      moved += other.moved;
    }
  };

  [[nodiscard]] Totals no_change() const {
    return {filled(centers_.count() * features_.columns(), 0.0), filled(centers_.count(), 0.0)};
  }

  struct Row {
    int center{-1};
    int group{};
    /// Its center is no farther than this.
    float reach{};
    float squared_norm{};
  };

  /// A row in doubt. For each group: its scores and their best, if it had to be measured.
  struct Inquiry {
    std::array<float, eigen::lane_count> tops;
    std::array<float*, eigen::lane_count> scores;
  };

  static constexpr float unmeasured = -std::numeric_limits<float>::infinity();

  [[nodiscard]] Range centers_of(int group) const {
    return {group * group_size_, smaller<Index>((group + 1) * group_size_, std::ssize(drifts_))};
  }

  static float largest(const float* values, Index count) {
    using namespace eigen;
    Lanes top = load(values);
    for (Index at = lane_count; at < count; at += lane_count) top = maximum(top, load(values + at));
    return Eigen::internal::predux_max<Packet>(top);
  }

  /// Loosens the bounds by the last step's drifts, and gives the rows whose bounds now overlap.
  std::vector<int> in_doubt(Range range) {
    using namespace eigen;
    std::vector<int> doubtful = filled(range.size(), 0);
    std::size_t count = 0;
    for (Index row = range.begin; row < range.end; ++row) {
      Row& own = rows_[row];
      if (own.center < 0) own.squared_norm = features_.squared_norm(row);
      own.reach += drifts_[larger(own.center, 0)];
      const Lanes rivals = load(row_of(rivals_, row)) - load(group_drifts_.data());
      store(row_of(rivals_, row), rivals);
      doubtful[count] = static_cast<int>(row);
      count += Eigen::internal::predux_min<Packet>(rivals) > own.reach ? 0 : 1;
    }
    doubtful.resize(count);
    return doubtful;
  }

  void reassign(Range range, Totals& change) {
    const std::vector<int> doubtful = in_doubt(range);
    Inquiry inquiries[block_rows];
    for (const int row : doubtful) {
      inquiries[row - range.begin].tops.fill(unmeasured);
      // A row's own group is always measured, which tightens its reach.
      rivals_(row, rows_[row].group) = 0;
    }
    std::array<Matrix, eigen::lane_count> scores;
    int measured[block_rows];
    for (int group = 0; group < groups_; ++group) {
      std::size_t count = 0;
      for (const int row : doubtful) {
        measured[count] = row;
        count += rivals_(row, group) > rows_[row].reach ? 0 : 1;
      }
      scores[group] = centers_.closeness.block(features_, {measured, count}, centers_of(group));
      for (Index at = 0; const int row : std::span{measured, count}) {
        Inquiry& inquiry = inquiries[row - range.begin];
        inquiry.scores[group] = row_of(scores[group], at++);
        inquiry.tops[group] = largest(inquiry.scores[group], scores[group].cols());
      }
    }
    // A loop of its own, so that the processor can overlap the rows.
    for (const int row : doubtful) {
      const auto& tops = inquiries[row - range.begin].tops;
      const int group = Centers::largest_at(tops.data(), eigen::lane_count);
      // If every score overflows, the row stays in its group.
      if (group >= 0 && group < groups_ && tops[group] > unmeasured) rows_[row].group = group;
    }
    Index fetched = range.end;
    for (const int row : doubtful) {
      for (; fetched <= row + block_rows; ++fetched) fetch_soon(fetched);
      settle(row, inquiries[row - range.begin], change);
    }
  }

  /// The product reads rows in an order that the processor cannot guess.
  void fetch_soon(Index row) const {
    if (features_.is_sparse()) return;
    const Index width = features_.columns();
    for (Index column = 0; column < smaller<Index>(width, 128); column += 16) {
      eigen::prefetch(features_.dense().data(), row * width + column);
    }
  }

  void settle(int row, Inquiry& inquiry, Totals& change) {
    using namespace eigen;
    Row& own = rows_[row];
    const Range members = centers_of(own.group);
    float* scores = inquiry.scores[own.group];
    const int place = smaller(Centers::largest_at(scores, members.size()), members.size() - 1);
    scores[place] = -largest_float;
    const auto distance = [&](Lanes score) -> Lanes {
      const Lanes square = maximum(scale_add(-2, score, splat(own.squared_norm)), Lanes{});
      return Eigen::internal::psqrt<Packet>(Eigen::internal::pmin<Packet>(square, splat(1e37F)));
    };
    const Lanes numbers = Eigen::internal::plset<Packet>(0);
    const Lanes rivals = numbers == splat(static_cast<float>(own.group))
                             ? splat(largest(scores, members.size()))
                             : load(inquiry.tops.data());
    float* bounds = row_of(rivals_, row);
    store(bounds, rivals > splat(unmeasured) ? distance(rivals) : load(bounds));
    own.reach = Eigen::internal::pfirst<Packet>(distance(splat(inquiry.tops[own.group])));
    const int center = smaller(static_cast<int>(members.begin) + place, centers_.count() - 1);
    const int before = std::exchange(own.center, center);
    if (before == center) return;
    if (before >= 0) add(row, before, -1, change);
    add(row, center, 1, change);
    ++change.moved;
  }

  void add(Index row, int center, int sign, Totals& totals) const {
    totals.sizes[center] += sign;
    double* sum = &totals.sums[center * features_.columns()];
    features_.for_each_entry(row, [&](int column, double value) { sum[column] += sign * value; });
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

  Ranks ranks_;
  const Features& features_;
  Centers& centers_;
  Totals totals_;
  /// Padded.
  std::vector<float> drifts_;
  int group_size_;
  int groups_;
  std::array<float, eigen::lane_count> group_drifts_{};
  std::vector<Row> rows_;
  /// For each row and group: the group's centers, other than the row's own, are no nearer than
  /// this.
  Matrix rivals_;
};

/// Lloyd's steps, until one moves no more than `tolerance` of the rows to another center. Tells
/// whether that happened.
SEMISUP_ON_DEMAND
bool refine_centers(const Features& features, Centers& centers, int max_steps, float tolerance,
                    Ranks all = {}) {
  const Ranks ranks = all.for_rows(features.rows());
  const Features own = own_run(ranks, features);
  Lloyd lloyd{own, centers, ranks};
  const float few = tolerance * static_cast<float>(features.rows());
  for (int step = 0; step < max_steps; ++step) {
    if (static_cast<float>(lloyd.step()) <= few) return true;
  }
  return false;
}

}  // namespace semisup
