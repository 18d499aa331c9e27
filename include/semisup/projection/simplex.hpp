#pragma once

#include <semisup/projection/projection.hpp>

namespace semisup {

/// The Euclidean projection onto {p >= 0, sum(p) = mass}, by Michelot's method: it needs no
/// sorting and no memory.
SEMISUP_HOST_DEVICE inline void project_onto_simplex(RowView<float> row, float mass) {
  // A shift changes nothing, and this one keeps large inputs from swamping the mass.
  const float top = row[argmax(row)];
  for (float& value : row) value -= top;
  float threshold = -mass;
  for (int active = row.size + 1;;) {
    float sum = 0;
    int count = 0;
    for (const float value : row) {
      sum += value > threshold ? value : 0;
      count += value > threshold ? 1 : 0;
    }
    if (count >= active || count == 0) break;
    active = count;
    threshold = (sum - mass) / static_cast<float>(count);
  }
  for (float& value : row) value = larger(value - threshold, 0.F);
}

/// Projects each row onto the probability simplex.
struct Simplex {
  using Kind = ProjectionKind;

  SEMISUP_HOST_DEVICE void operator()(RowView<float> posterior) const {
    project_onto_simplex(posterior, 1);
  }

  [[nodiscard]] constexpr Result<Simplex> resolve(const Problem& /*problem*/) const {
    return *this;
  }
};

}  // namespace semisup
