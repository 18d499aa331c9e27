#pragma once

#include <semisup/backend/eigen/matrix_kernels.hpp>
#include <semisup/graph/neighbors.hpp>

namespace semisup {

/// Some points near one center, laid out for the product that measures distances to them. They are
/// held relative to the center, which keeps float accurate.
struct PointPack {
  static constexpr int most_points = 1024;

  std::vector<int> rows;
  Eigen::RowVectorXf center;
  /// Panel by panel, for the points y: a line of -2 y for each column, then a line of |y|^2.
  Matrix panels;
  float radius{};

  PointPack() = default;

  SEMISUP_ON_DEMAND
  PointPack(const Matrix& points, std::span<const int> members, Eigen::RowVectorXf middle)
      : rows{members.begin(), members.end()},
        center{std::move(middle)},
        panels{large_matrix(ceil_div(size(), eigen::panel_width) * (points.cols() + 1),
                            eigen::panel_width)} {
    using namespace eigen;
    const Index width = points.cols();
    Matrix offsets = padded(lane_count, width);
    for (int first = 0; first < round_up(size(), panel_width); first += lane_count) {
      float* to = row_of(panels, first / panel_width * (width + 1)) + first % panel_width;
      const int count = clamped(size() - first, 0, lane_count);
      store(to + width * panel_width, splat(largest_float));
      for (int at = 0; at < count; ++at) {
        const float norm = write_offset(row_of(points, rows[first + at]), row_of(offsets, at));
        to[width * panel_width + at] = norm;
        radius = larger(radius, std::sqrt(norm));
      }
      for (Index column = 0; column < width; column += lane_count) {
        const TransposedBlock block{offsets.data() + column, offsets.cols(), count};
        for (int k = 0; k < smaller<Index>(lane_count, width - column); ++k)
          store(to + (column + k) * panel_width, splat(-2) * block[k]);
      }
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(rows.size()); }

  /// Writes a row less the center, and gives the squared length of that.
  SEMISUP_INLINE float write_offset(const float* row, float* to) const {
    using namespace eigen;
    const float* middle = center.data();
    const Index width = center.size();
    Lanes squares{};
    Index at = 0;
    for (; at + lane_count <= width; at += lane_count) {
      const Lanes offset = load(row + at) - load(middle + at);
      store(to + at, offset);
      squares = mul_add(offset, offset, squares);
    }
    float sum = lane_sum(squares);
    for (; at < width; ++at) {
      to[at] = row[at] - middle[at];
      sum += to[at] * to[at];
    }
    return sum;
  }
};

/// One thread's measuring of queries against packs. It gathers the queries into batches.
class PackSearch {
 public:
  enum class Pairs : std::uint8_t {
    queries,   ///< The queries are not the points.
    own,       ///< They are, and none is its own neighbor.
    both_ways  ///< They are, and each distance serves the point too.
  };

  PackSearch(const Matrix& queries, Neighbors& found)
      : queries_{queries},
        found_{found},
        // Wide points come from memory, so each reading of them must serve more queries.
        batch_(queries.cols() > 256 ? most_in_batch : 48, queries.cols() + 1),
        partial_(batch_.rows(), PointPack::most_points + eigen::lane_count) {}

  /// Offers the points to those of `rows` for which `wanted(position)` holds. The packs share
  /// their center, and for Pairs::both_ways there is only one.
  template <class Wanted>
  void run(std::span<const PointPack> packs, std::span<const int> rows, Pairs pairs,
           const Wanted& wanted) {
    const Index width = queries_.cols();
    const float point_limit = pairs == Pairs::both_ways ? gather_limits(packs[0]) : 0;
    const float radius = std::ranges::max_element(packs, {}, &PointPack::radius)->radius;
    const auto flush = [&, this] {
      for (const PointPack& pack : packs) compare(pack, pairs);
      waiting_ = 0;
    };
    for (Index at = 0; at < std::ssize(rows); ++at) {
      if (!wanted(at)) continue;
      prefetch_row(queries_, rows[smaller(at + 8, std::ssize(rows) - 1)]);
      const float norm =
          packs[0].write_offset(row_of(queries_, rows[at]), row_of(batch_, waiting_));
      const float gap = larger(std::sqrt(norm) - radius, 0.F);
      if (gap * gap >= larger(found_.limit(rows[at]), point_limit)) continue;
      batch_(waiting_, width) = 1;
      batch_rows_[waiting_] = rows[at];
      batch_norms_[waiting_++] = norm;
      if (waiting_ == batch_.rows()) flush();
    }
    if (waiting_ > 0) flush();
  }

 private:
  static constexpr int most_in_batch = 132;

  /// Gives the largest.
  float gather_limits(const PointPack& pack) {
    for (int at = 0; at < pack.size(); ++at) limits_[at] = found_.limit(pack.rows[at]);
    return *std::max_element(limits_, limits_ + pack.size());
  }

  void compare(const PointPack& pack, Pairs pairs) {
    using namespace eigen;
    multiply({.rows = waiting_,
              .columns = round_up(pack.size(), panel_width),
              .depth = static_cast<int>(batch_.cols()),
              .left = batch_.data(),
              .left_rows = {batch_.cols()},
              .right = pack.panels.data(),
              .right_stride = panel_width,
              .right_panel_stride = batch_.cols() * panel_width,
              .out = partial_.data(),
              .out_rows = {partial_.cols()}});
    if (pairs != Pairs::both_ways) std::fill_n(limits_, pack.size(), 0.F);
    for (int slot = 0; slot < waiting_; ++slot) {
      const int query = batch_rows_[slot];
      const float norm = batch_norms_[slot];
      const float* partial = row_of(partial_, slot);
      float limit = found_.limit(query);
      for_each_below(
          partial, pack.size(),
          [&, this](Index at) { return maximum(load(limits_ + at), splat(limit)) - splat(norm); },
          [&, this](Index at) {
            const int point = pack.rows[at];
            if (pairs == Pairs::own && point == query) return;
            found_.offer(query, point, norm + partial[at]);
            limit = found_.limit(query);
            if (pairs != Pairs::both_ways || !(norm + partial[at] < limits_[at])) return;
            found_.offer(point, query, norm + partial[at]);
            limits_[at] = found_.limit(point);
          });
    }
  }

  const Matrix& queries_;
  Neighbors& found_;
  /// The queries that wait: each less the pack's center, then a 1.
  Matrix batch_;
  Matrix partial_;
  int batch_rows_[most_in_batch]{};
  float batch_norms_[most_in_batch]{};
  int waiting_{};
  /// Of the pack's points.
  float limits_[PointPack::most_points]{};
};

}  // namespace semisup
