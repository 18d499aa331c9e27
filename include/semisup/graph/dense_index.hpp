#pragma once

#include <semisup/graph/neighbors.hpp>
#include <semisup/numeric/k_means.hpp>

namespace semisup {

/// Finds nearest rows among dense points. The points are grouped into cells around k-means
/// centers, and distances come from one matrix product per cell. Measuring from a cell's center
/// keeps float accurate, a cell that is too far to matter is skipped, and an approximate search
/// visits only the nearest cells.
class DenseIndex {
 public:
  DenseIndex() = default;

  SEMISUP_ON_DEMAND
  explicit DenseIndex(const Features& points) {
    const auto cells = ceil_div<Index>(points.rows(), cell_rows(points.rows()));
    const RandomKey key{.purpose = Purpose::order};
    const Features sample = points.select(sample_rows(points.rows(), 32 * cells, key));
    centers_ = Centers{sample.select(sample_rows(sample.rows(), cells, key))};
    refine_centers(sample, centers_, 5, 0);
    cells_.resize(cells);
    const auto members = members_by_group(centers_.assign(points), cells);
    for_each_block(
        cells, [&, this](Range one) { pack(points.dense(), one.begin, members[one.begin]); }, 1);
  }

  [[nodiscard]] int cells() const { return centers_.count(); }

  /// Each query visits its `probes` nearest cells. If `own`, the queries are the points, and none
  /// is its own neighbor.
  SEMISUP_ON_DEMAND
  void search(const Features& queries, bool own, int probes, Neighbors& found) const {
    // Queries that lie together visit the same cells.
    std::vector<int> order;
    for (const auto& members : members_by_group(centers_.assign(queries), cells())) {
      order.insert(order.end(), members.begin(), members.end());
    }
    for_each_block(
        queries.rows(),
        [&](Range part) {
          const auto rows = std::span{order}.subspan(part.begin, part.size());
          Search{*this, queries.select(rows), rows, own, found}.run(probes);
        },
        probes < cells() ? 4 * block_rows : block_rows);
  }

 private:
  static constexpr int most_in_piece = 1024;
  static constexpr int most_in_batch = 132;

  /// Some of a cell's points y, less its center.
  struct Piece {
    std::vector<int> rows;
    /// Panel by panel: a line of -2 y for each column, then a line of |y|^2.
    Matrix packed;
  };

  struct Cell {
    std::vector<float> center;
    float radius{};
    std::vector<Piece> pieces;
  };

  /// Comparing a query with all centers must stay cheap beside visiting some cells.
  static Index cell_rows(Index rows) {
    return larger<Index>(512, static_cast<Index>(std::sqrt(static_cast<double>(rows))));
  }

  SEMISUP_ON_DEMAND
  void pack(const Matrix& points, Index number, std::span<const int> members) {
    Cell& cell = cells_[number];
    const Index width = points.cols();
    for (Index column = 0; column < width; ++column)
      cell.center.push_back(centers_.at(number, column));
    for (Index first = 0; first < std::ssize(members); first += most_in_piece) {
      const auto rows =
          members.subspan(first, smaller<Index>(most_in_piece, std::ssize(members) - first));
      const auto panels = ceil_div<Index>(std::ssize(rows), eigen::panel_width);
      Piece piece{{rows.begin(), rows.end()}, padded(panels * (width + 1), eigen::panel_width)};
      std::fill_n(row_of(piece.packed, piece.packed.rows() - 1), eigen::panel_width, largest_float);
      for (Index at = 0; at < std::ssize(rows); ++at) {
        const Index top = at / eigen::panel_width * (width + 1);
        float norm = 0;
        for (Index column = 0; column < width; ++column) {
          const float offset = points(rows[at], column) - cell.center[column];
          piece.packed(top + column, at % eigen::panel_width) = -2 * offset;
          norm += offset * offset;
        }
        piece.packed(top + width, at % eigen::panel_width) = norm;
        cell.radius = larger(cell.radius, std::sqrt(norm));
      }
      cell.pieces.push_back(std::move(piece));
    }
  }

  /// One thread's work on a block of queries.
  struct Search {
    const DenseIndex& index;
    Features queries;
    std::span<const int> rows;
    bool own;
    Neighbors& found;

    /// Wide points come from memory, so each reading of them must serve more queries.
    int full_batch{queries.columns() > 256 ? most_in_batch : 48};
    /// The queries that wait for a piece: each less the cell's center, then a 1.
    Matrix batch{Matrix::Ones(full_batch, queries.columns() + 1)};
    Matrix partial{full_batch, most_in_piece + eigen::lane_count};
    int batch_rows[most_in_batch]{};
    float batch_norms[most_in_batch]{};
    int waiting{};

    SEMISUP_ON_DEMAND
    void run(int probes) {
      const Matrix closeness = index.centers_.closeness.block(queries, {0, queries.rows()});
      const std::vector<float> least = least_closeness(closeness, probes);
      for (const int number : nearest_first(closeness)) {
        const Cell& cell = index.cells_[number];
        for (const Piece& piece : cell.pieces) {
          for (Index query = 0; query < queries.rows(); ++query) {
            const bool wanted = closeness(query, number) >= least[query] ||
                                found.limit(rows[query]) == largest_float;
            if (wanted) enter(query, cell);
            if (waiting == full_batch) compare(piece);
          }
          if (waiting > 0) compare(piece);
        }
      }
    }

    /// For each query, the closeness of the farthest cell that it visits.
    SEMISUP_ON_DEMAND
    [[nodiscard]] std::vector<float> least_closeness(const Matrix& closeness, int probes) const {
      std::vector<float> least = filled(queries.rows(), -largest_float);
      std::vector<float> scores;
      for (Index query = 0; probes < index.cells() && query < queries.rows(); ++query) {
        scores.assign(row_of(closeness, query), row_of(closeness, query) + index.cells());
        std::ranges::nth_element(scores, scores.begin() + probes - 1, std::greater{});
        least[query] = scores[probes - 1];
      }
      return least;
    }

    /// Near cells give tight limits early, so that few later points get in.
    SEMISUP_ON_DEMAND
    [[nodiscard]] std::vector<int> nearest_first(const Matrix& closeness) const {
      std::vector<float> total = filled(index.cells(), 0.F);
      for (Index query = 0; query < queries.rows(); ++query) {
        add_scaled(total.data(), row_of(closeness, query), index.cells(), -1);
      }
      std::vector<int> order = counting(index.cells());
      std::ranges::sort(order, {}, [&](int number) { return total[number]; });
      return order;
    }

    SEMISUP_ON_DEMAND
    void enter(Index query, const Cell& cell) {
      const Index width = queries.columns();
      Eigen::Map<Eigen::VectorXf> offset{row_of(batch, waiting), width};
      offset = Eigen::Map<const Eigen::VectorXf>{row_of(queries.dense(), query), width} -
               Eigen::Map<const Eigen::VectorXf>{cell.center.data(), width};
      const float norm = offset.squaredNorm();
      const float gap = larger(std::sqrt(norm) - cell.radius, 0.F);
      if (gap * gap >= found.limit(rows[query])) return;
      batch_rows[waiting] = rows[query];
      batch_norms[waiting++] = norm;
    }

    void compare(const Piece& piece) {
      const auto count = static_cast<int>(piece.rows.size());
      eigen::multiply({.rows = waiting,
                       .columns = round_up(count, eigen::panel_width),
                       .depth = static_cast<int>(batch.cols()),
                       .left = batch.data(),
                       .left_rows = {batch.cols()},
                       .right = piece.packed.data(),
                       .right_stride = eigen::panel_width,
                       .right_panel_stride = batch.cols() * eigen::panel_width,
                       .out = partial.data(),
                       .out_rows = {partial.cols()}});
      for (int slot = 0; slot < waiting; ++slot) {
        const int query = batch_rows[slot];
        offer_nearest(found, query, row_of(partial, slot), count, batch_norms[slot], [&](Index at) {
          return own && piece.rows[at] == query ? -1 : piece.rows[at];
        });
      }
      waiting = 0;
    }
  };

  Centers centers_;
  std::vector<Cell> cells_;
};

}  // namespace semisup
