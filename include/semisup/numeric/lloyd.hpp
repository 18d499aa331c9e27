#pragma once

#include <semisup/core/ranks.hpp>
#include <semisup/numeric/centers.hpp>

namespace semisup {

/// Lloyd's algorithm. Each row keeps bounds on its distance to its own center and to the others,
/// and a step uses them in the cheaper of two ways. It loosens them by how far the centers went,
/// and measures only the rows whose bounds then overlap (Hamerly 2010). Or it measures all rows,
/// but only against the centers that moved, which is what still works with many columns.
class Lloyd {
 public:
  /// `features` are this rank's rows.
  Lloyd(const Features& features, Centers& centers, Ranks ranks)
      : ranks_{ranks},
        features_{features},
        centers_{centers},
        totals_{filled(centers.count() * totals_width(), 0.0)},
        drifts_{filled(centers.count(), largest_float)},
        rows_{filled(features.rows(), Row{})} {}

  /// Assigns the rows and moves the centers. Gives the count of rows that changed their center.
  Index step() {
    std::vector<int> moved;
    for (int center = 0; center < centers_.count(); ++center) {
      if (drifts_[center] != 0) moved.push_back(center);
    }
    if (moved.empty()) return 0;
    const Index lanes = eigen::whole_lanes(static_cast<int>(moved.size()));
    const bool few_moved = lanes * features_.rows() < centers_.closeness.weights.cols() * doubted_;
    const Centers movers = few_moved ? centers_.select(moved) : Centers{};
    const float most_drift = std::ranges::max(drifts_);
    const Index block = features_.product_block();
    auto shares = filled(share_count(features_.rows(), block), Findings{});
    for_each_share(features_.rows(), block, [&, this](int part, Range share) {
      Findings own;
      in_blocks(share, block, [&, this](Range rows) {
        few_moved ? measure_movers(movers, moved, rows, own)
                  : loosen(most_drift, rows, own.doubtful);
      });
      measure_doubtful(own);
      shares[part] = std::move(own);
    });
    std::vector<Move> moves;
    Index doubted = 0;
    for (const Findings& findings : shares) {
      moves.insert(moves.end(), findings.moves.begin(), findings.moves.end());
      doubted += std::ssize(findings.doubtful);
    }
    if (!few_moved) doubted_ = doubted;
    move_centers(moves);
    return static_cast<Index>(ranks_.total(static_cast<double>(moves.size())));
  }

 private:
  struct Row {
    int center{-1};
    /// Its center is no farther than this.
    float reach{};
    /// No other center is nearer than this.
    float rival{};
    float squared_norm{};

    [[nodiscard]] float distance(float score) const {
      return std::sqrt(clamped(squared_norm - 2 * score, 0.F, 1e37F));
    }
  };

  struct Move {
    int row;
    int from;
    int to;
  };

  struct Findings {
    std::vector<Move> moves;
    /// The rows that must be measured against all centers.
    std::vector<int> doubtful;
  };

  /// A center's totals are the sum of its rows, their count, and how many came or left in this
  /// step.
  [[nodiscard]] Index totals_width() const { return features_.columns() + 2; }

  void loosen(float most_drift, Range range, std::vector<int>& doubtful) {
    std::size_t count = doubtful.size();
    doubtful.resize(count + range.size());
    for (Index row = range.begin; row < range.end; ++row) {
      Row& own = rows_[row];
      if (own.center < 0) own.squared_norm = features_.squared_norm(row);
      own.reach += drifts_[larger(own.center, 0)];
      own.rival -= most_drift;
      doubtful[count] = static_cast<int>(row);
      count += own.rival > own.reach ? 0 : 1;
    }
    doubtful.resize(count);
  }

  /// `numbers` are the movers' places among all centers.
  void measure_movers(const Centers& movers, std::span<const int> numbers, Range range,
                      Findings& findings) {
    const Matrix scores = movers.closeness.block(features_, range);
    for (auto row = static_cast<int>(range.begin); row < range.end; ++row) {
      Row& own = rows_[row];
      const Centers::Ranking ranking = movers.rank(row_of(scores, row - range.begin));
      const float nearest = own.distance(ranking.best_score);
      const bool has_moved = drifts_[own.center] != 0;
      if (has_moved && nearest < own.rival) {
        own.reach = nearest;
        own.rival = smaller(own.rival, own.distance(ranking.second_score));
        give(row, numbers[ranking.nearest], findings);
      } else if (!has_moved && nearest > own.reach) {
        own.rival = smaller(own.rival, nearest);
      } else {
        findings.doubtful.push_back(row);
      }
    }
  }

  void measure_doubtful(Findings& findings) {
    const std::span<const int> rows = findings.doubtful;
    in_blocks({0, std::ssize(rows)}, features_.product_block(), [&, this](Range some) {
      const Matrix scores =
          centers_.closeness.block(features_, rows.subspan(some.begin, some.size()));
      for (Index at = some.begin; at < some.end; ++at) {
        if (!features_.is_sparse() && at + some.size() < std::ssize(rows))
          prefetch_row(features_.dense(), rows[at + some.size()]);
        const Centers::Ranking ranking = centers_.rank(row_of(scores, at - some.begin));
        Row& own = rows_[rows[at]];
        own.reach = own.distance(ranking.best_score);
        own.rival = own.distance(ranking.second_score);
        give(rows[at], ranking.nearest, findings);
      }
    });
  }

  void give(int row, int center, Findings& findings) {
    const int before = std::exchange(rows_[row].center, center);
    if (before != center) findings.moves.push_back({row, before, center});
  }

  void move_centers(std::span<const Move> moves) {
    // A cache line holds a column of 16 centers.
    const Index grain = features_.columns() > 256 ? 16 : centers_.count();
    for_each_share(centers_.count(), grain, [&, this](int /*part*/, Range some) {
      for (Index center = some.begin; center < some.end; ++center)
        totals_[(center + 1) * totals_width() - 1] = 0;
      for (const auto [row, from, to] : moves) {
        if (from >= some.begin && from < some.end) add(row, from, -1);
        if (to >= some.begin && to < some.end) add(row, to, 1);
      }
    });
    std::vector<double> of_all_ranks;
    if (ranks_) of_all_ranks = totals_;
    ranks_.sum(of_all_ranks.data(), std::ssize(of_all_ranks));
    const double* totals = (ranks_ ? of_all_ranks : totals_).data();
    for_each_share(centers_.count(), grain, [&, this](int /*part*/, Range some) {
      for (Index center = some.begin; center < some.end; ++center)
        drifts_[center] = recenter(center, totals + center * totals_width());
    });
  }

  void add(Index row, int center, double sign) {
    double* sum = &totals_[center * totals_width()];
    features_.for_each_entry(row, [=](int column, double value) { sum[column] += sign * value; });
    sum[features_.columns()] += sign;
    sum[features_.columns() + 1] += 1;
  }

  /// Gives the distance that it went. A center that has lost all its rows stays where it is.
  float recenter(Index center, const double* totals) {
    const Index width = features_.columns();
    if (totals[width] == 0 || totals[width + 1] == 0) return 0;
    const double scale = 1 / totals[width];
    double norm = 0;
    double drift = 0;
    for (Index column = 0; column < width; ++column) {
      const auto mean = static_cast<float>(totals[column] * scale);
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
  /// Of this rank's rows.
  std::vector<double> totals_;
  std::vector<float> drifts_;
  std::vector<Row> rows_;
  /// The rows whose bounds overlapped when they were last loosened.
  Index doubted_{};
};

}  // namespace semisup
