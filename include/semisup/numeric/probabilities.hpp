#pragma once

#include <semisup/numeric/dense.hpp>

// From rows of scores to rows that sum to 1.
namespace semisup {

/// Turns the first `columns` scores of each row of a padded block into probabilities, and gives
/// each row's log of the sum of exponentials in `log_sums`.
inline void softmax_padded(Matrix& scores, Index columns, float* log_sums) {
  using namespace eigen;
  const Index last = scores.cols() - lane_count;
  float hiding[lane_count];
  for (int lane = 0; lane < lane_count; ++lane) {
    hiding[lane] = last + lane < columns ? 0 : -std::numeric_limits<float>::infinity();
  }
  // Short passes, so that the processor works on many rows at once.
  for (Index row = 0; row < scores.rows(); ++row) {
    float* values = row_of(scores, row);
    Lanes top = load(values + last) + load(hiding);
    store(values + last, top);
    for (Index at = 0; at < last; at += lane_count) top = maximum(top, load(values + at));
    log_sums[row] = lane_maximum(top);
  }
  for (Index row = 0; row < scores.rows(); ++row) {
    for (float* at = row_of(scores, row); at != row_of(scores, row + 1); at += lane_count) {
      // The floor keeps subnormal numbers, which are slow, out of later products.
      store(at,
            Eigen::internal::pexp<Packet>(maximum(load(at) - splat(log_sums[row]), splat(-40))));
    }
  }
  float sums[block_rows + lane_count];
  for (Index row = 0; row < scores.rows(); ++row) {
    float* values = row_of(scores, row);
    Lanes sum = load(values + last);
    for (Index at = 0; at < last; at += lane_count) sum += load(values + at);
    sums[row] = lane_sum(sum);
    const Lanes scale = splat(1 / sums[row]);
    for (Index at = 0; at <= last; at += lane_count) store(values + at, scale * load(values + at));
  }
  std::fill_n(sums + scores.rows(), lane_count, 1.F);
  for (Index row = 0; row < scores.rows(); row += lane_count) {
    store(sums + row, Eigen::internal::plog<Packet>(load(sums + row)));
  }
  add_scaled(log_sums, sums, scores.rows(), 1);
}

/// The same for at most block_rows rows of a matrix that is not padded.
inline void softmax_block(Matrix& scores, Range rows, float* log_sums) {
  Matrix block = padded_rows(scores, rows);
  softmax_padded(block, scores.cols(), log_sums);
  unpad_rows(block, rows, scores);
}

inline Matrix softmax(Matrix scores) {
  for_each_block(scores.rows(), [&](Range rows) {
    float log_sums[block_rows];
    softmax_block(scores, rows, log_sums);
  });
  return scores;
}

/// Scales rows of non-negative values to sum to 1. A row of zeros becomes even.
inline Matrix normalized_rows(Matrix values) {
  for (Index row = 0; row < values.rows(); ++row) {
    const RowView<float> entries{row_of(values, row), static_cast<int>(values.cols())};
    const float sum = std::accumulate(entries.begin(), entries.end(), 0.F);
    for (float& entry : entries)
      entry = sum > 0 ? entry / sum : 1.F / static_cast<float>(entries.size);
  }
  return values;
}

}  // namespace semisup
