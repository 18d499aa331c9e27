#pragma once

#include <semisup/core/row_view.hpp>

namespace semisup {

/// The floor keeps subnormal numbers, which are slow, out of the backward pass.
SEMISUP_HOST_DEVICE inline float probability_of(float logarithm) {
  return expf(larger(logarithm, -30.F));
}

/// What softmax divides away. A loss that needs it takes it in place of the member, and sets its
/// gradient.
struct LogitTotal {
  float log_sum;
  float gradient{};
};

template <class T>
struct LogSoftmax {
  const T* logits;
  MatrixView<float> out;

  SEMISUP_HOST_DEVICE LogitTotal operator()(Index slot) const {
    const RowView<float> row = out[slot];
    for (int k = 0; k < row.size; ++k) row[k] = static_cast<float>(logits[slot * row.size + k]);
    const float top = row[argmax(row)];
    float sum = 0;
    for (const float value : row) sum += expf(value - top);
    const float log_sum = logf(sum);
    for (float& value : row) value = value - top - log_sum;
    return {top + log_sum};
  }
};

}  // namespace semisup
