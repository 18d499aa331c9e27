#pragma once

#include <algorithm>
#include <semisup/numeric/dense.hpp>

namespace semisup {

struct Neighbor {
  float squared_distance{largest_float};
  int row{};
};

/// The nearest rows found so far for each query, nearest first.
class Neighbors {
 public:
  Neighbors(Index queries, int count) : count_{count}, all_{filled(queries * count, Neighbor{})} {}

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] std::span<Neighbor> of(Index query) {
    return std::span{all_}.subspan(query * count_, count_);
  }
  [[nodiscard]] std::span<const Neighbor> of(Index query) const {
    return std::span{all_}.subspan(query * count_, count_);
  }

  /// A row must be nearer than this to get in.
  [[nodiscard]] float limit(Index query) const {
    return all_[(query + 1) * count_ - 1].squared_distance;
  }

  /// Of rows at one distance, those offered first stay.
  void offer(Index query, int row, float squared_distance) {
    const Neighbor offered{larger(squared_distance, 0.F), row};
    if (!(offered.squared_distance < limit(query))) return;
    Neighbor* list = of(query).data();
    int at = count_ - 1;
    for (; at > 0 && offered.squared_distance < list[at - 1].squared_distance; --at) {
      list[at] = list[at - 1];
    }
    list[at] = offered;
  }

 private:
  int count_;
  std::vector<Neighbor> all_;
};

/// Offers `query` the points whose squared distances are `offset + partial[at]`. `partial` holds
/// whole panels; `row_at(at)` gives a point's row, or -1 to pass over it.
template <class RowAt>
void offer_nearest(Neighbors& found, Index query, const float* partial, Index count, float offset,
                   const RowAt& row_at) {
  using namespace eigen;
  float limit = found.limit(query) - offset;
  for (Index first = 0; first < count; first += panel_width) {
    Lanes least = load(partial + first);
    SEMISUP_UNROLL
    for (int v = 1; v < panel_vectors; ++v) {
      least = Eigen::internal::pmin<Packet>(least, load(partial + first + v * lane_count));
    }
    if (Eigen::internal::predux_min<Packet>(least) >= limit) [[likely]]
      continue;
    for (Index at = first; at < smaller(first + panel_width, count); ++at) {
      if (partial[at] >= limit || row_at(at) < 0) continue;
      found.offer(query, row_at(at), offset + partial[at]);
      limit = found.limit(query) - offset;
    }
  }
}

}  // namespace semisup
