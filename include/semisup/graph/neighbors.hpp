#pragma once

#include <algorithm>
#include <bit>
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

/// Calls `body(at)` for each of `count` values that is below `limit(at)`, which gives a register
/// of limits from `at` on and may fall meanwhile. `values` holds whole panels.
template <class Limit, class Body>
SEMISUP_INLINE void for_each_below(const float* values, Index count, const Limit& limit,
                                   const Body& body) {
  using namespace eigen;
  for (Index first = 0; first < count; first += panel_width) {
    Lanes excess[panel_vectors];
    Lanes least = splat(0);
    SEMISUP_UNROLL
    for (int v = 0; v < panel_vectors; ++v) {
      excess[v] = load(values + first + v * lane_count) - limit(first + v * lane_count);
      least = minimum(least, excess[v]);
    }
    if (!any_negative(least)) [[likely]]
      continue;
    float each[panel_width];
    for (int v = 0; v < panel_vectors; ++v) store(each + v * lane_count, excess[v]);
    unsigned long long below = 0;
    for (int at = 0; at < panel_width; ++at) below |= (each[at] < 0 ? 1ULL : 0ULL) << at;
    for (; below != 0; below &= below - 1) {
      if (const Index at = first + std::countr_zero(below); at < count) body(at);
    }
  }
}

}  // namespace semisup
