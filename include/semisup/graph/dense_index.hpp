#pragma once

#include <semisup/graph/point_pack.hpp>
#include <semisup/numeric/k_means.hpp>

namespace semisup {

/// Finds nearest rows among dense points. The points are grouped into cells around k-means
/// centers, and each cell into packs. A pack that is too far to matter is skipped, and an
/// approximate search visits only the nearest cells.
class DenseIndex {
 public:
  DenseIndex() = default;

  SEMISUP_ON_DEMAND
  explicit DenseIndex(const Features& points) : points_{points.rows()} {
    const auto count = ceil_div<Index>(points_, cell_rows(points_));
    const RandomKey key{.purpose = Purpose::order};
    const Features sample = points.select(sample_rows(points_, 32 * count, key));
    centers_ = Centers{sample.select(sample_rows(sample.rows(), count, key))};
    refine_centers(sample, centers_, 5, 0);
    // Few points are cut finer, so that all threads have packs to work on.
    const auto most = clamped<Index>(points_ / 16, 128, PointPack::most_points);
    const auto members = members_by_group(centers_.assign(points), count);
    std::vector<std::span<const int>> rows;
    std::vector<int> cell_of;
    for (int cell = 0; cell < count; ++cell) {
      const std::span own{members[cell]};
      first_packs_.push_back(std::ssize(rows));
      if (own.empty()) continue;
      const Index even = ceil_div(std::ssize(own), ceil_div(std::ssize(own), most));
      in_blocks({0, std::ssize(own)}, round_up<Index>(even, eigen::panel_width), [&](Range some) {
        rows.push_back(own.subspan(some.begin, some.size()));
        cell_of.push_back(cell);
      });
    }
    first_packs_.push_back(std::ssize(rows));
    packs_.resize(rows.size());
    const auto pack = [&, this](Range one) {
      packs_[one.begin] = {
          points.dense(), rows[one.begin],
          centers_.closeness.weights.col(cell_of[one.begin]).head(points.columns()).transpose()};
    };
    for_each_block(std::ssize(packs_), pack, 1);
  }

  [[nodiscard]] int cells() const { return centers_.count(); }

  /// Each query visits its `probes` nearest cells. If `own`, the queries are the first points, and
  /// none is its own neighbor.
  SEMISUP_ON_DEMAND
  void search(const Features& queries, bool own, int probes, Neighbors& found) const {
    if (own && probes >= cells() && queries.rows() == points_)
      return search_all_pairs(queries.dense(), found);
    // Queries that lie together visit the same cells.
    std::vector<int> order;
    for (const auto& members : members_by_group(centers_.assign(queries), cells())) {
      order.insert(order.end(), members.begin(), members.end());
    }
    const auto search_some = [&, this](Range part) {
      const std::span rows{order.data() + part.begin, order.data() + part.end};
      std::ranges::sort(rows);
      search_rows(queries, rows, own ? Pairs::own : Pairs::queries, probes, found);
    };
    const Index block = probes < cells() ? 4 * block_rows : 264;
    for_each_block(queries.rows(), search_some,
                   clamped<Index>(ceil_div<Index>(queries.rows(), 4), 48, block));
  }

 private:
  using Pairs = PackSearch::Pairs;

  /// Comparing a query with all centers must stay cheap beside visiting some cells.
  static Index cell_rows(Index rows) {
    return larger<Index>(512, static_cast<Index>(std::sqrt(static_cast<double>(rows))));
  }

  /// Measures each pair of points once. The packs meet as in a round-robin tournament, so that no
  /// two threads hold the same pack, and the result does not depend on their number.
  SEMISUP_ON_DEMAND
  void search_all_pairs(const Matrix& points, Neighbors& found) const {
    const Index count = std::ssize(packs_);
    const auto all = [](Index /*at*/) { return true; };
    SEMISUP_OMP(parallel if (points.size() > 1 << 14))
    {
      PackSearch search{points, found};
      // A pack's own points give tight limits early.
      SEMISUP_OMP(for schedule(dynamic))
      for (Index at = 0; at < count; ++at)
        search.run({&packs_[at], 1}, packs_[at].rows, Pairs::own, all);
      for (Index round = 0; round < count; ++round) {
        SEMISUP_OMP(for schedule(dynamic))
        for (Index first = 0; first < count; ++first) {
          const Index second = (count + round - first) % count;
          if (first < second && may_meet(packs_[first], packs_[second], found))
            search.run({&packs_[first], 1}, packs_[second].rows, Pairs::both_ways, all);
        }
      }
    }
  }

  SEMISUP_ON_DEMAND
  static bool may_meet(const PointPack& a, const PointPack& b, const Neighbors& found) {
    const float gap = larger((a.center - b.center).norm() - a.radius - b.radius, 0.F);
    const auto reaches = [&](int row) { return !(gap * gap >= found.limit(row)); };
    return std::ranges::any_of(a.rows, reaches) || std::ranges::any_of(b.rows, reaches);
  }

  /// `rows` must rise.
  SEMISUP_ON_DEMAND
  void search_rows(const Features& queries, std::span<const int> rows, Pairs pairs, int probes,
                   Neighbors& found) const {
    const Matrix closeness = centers_.closeness.block(queries, rows);
    const std::vector<float> least = least_closeness(closeness, probes);
    PackSearch search{queries.dense(), found};
    for (const int cell : nearest_first(closeness)) {
      const std::span packs{packs_.data() + first_packs_[cell],
                            packs_.data() + first_packs_[cell + 1]};
      if (packs.empty()) continue;
      search.run(packs, rows, pairs, [&](Index at) {
        return closeness(at, cell) >= least[at] || found.limit(rows[at]) == largest_float;
      });
    }
  }

  /// For each query, the closeness of the farthest cell that it visits.
  SEMISUP_ON_DEMAND
  [[nodiscard]] std::vector<float> least_closeness(const Matrix& closeness, int probes) const {
    std::vector<float> least = filled(closeness.rows(), -largest_float);
    std::vector<float> scores;
    for (Index query = 0; probes < cells() && query < closeness.rows(); ++query) {
      scores.assign(row_of(closeness, query), row_of(closeness, query) + cells());
      std::ranges::nth_element(scores, scores.begin() + probes - 1, std::greater{});
      least[query] = scores[probes - 1];
    }
    return least;
  }

  /// Near cells give tight limits early, so that few later points get in.
  SEMISUP_ON_DEMAND
  [[nodiscard]] std::vector<int> nearest_first(const Matrix& closeness) const {
    std::vector<float> total = filled(cells(), 0.F);
    for (Index query = 0; query < closeness.rows(); ++query) {
      add_scaled(total.data(), row_of(closeness, query), cells(), -1);
    }
    std::vector<int> order = counting(cells());
    std::ranges::sort(order, {}, [&](int cell) { return total[cell]; });
    return order;
  }

  Index points_{};
  Centers centers_;
  std::vector<PointPack> packs_;
  /// For each cell, and then the end.
  std::vector<Index> first_packs_;
};

}  // namespace semisup
