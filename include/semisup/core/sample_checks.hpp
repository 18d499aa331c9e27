#pragma once

#include <semisup/core/samples.hpp>

namespace semisup {

namespace detail {

/// The limit leaves room for differences and sums in float.
inline constexpr double max_value = 1e30;

/// A quick look at a row of floats that lie together. False calls for a closer one.
inline bool is_plainly_sound(const Samples& samples, Index row) {
  if (!samples.is_sparse() && !samples.has_packed_rows()) return false;
  if (samples.element != Element::float32) return false;
  const SparseLayout sparse = samples.sparse;
  const Index first = samples.is_sparse() ? sparse.row_starts[row] : row * samples.strides.row;
  const Index end = samples.is_sparse() ? sparse.row_end(row) : first + samples.shape.size();
  const auto* values = static_cast<const float*>(samples.data);
  int faults = 0;
  SEMISUP_OMP(simd reduction(| : faults))
  for (Index at = first; at < end; ++at)
    faults |= static_cast<int>(!(fabsf(values[at]) < static_cast<float>(max_value)));
  if (!samples.is_sparse() || first >= end) return faults == 0;
  SEMISUP_OMP(simd reduction(| : faults))
  for (Index at = first + 1; at < end; ++at)
    faults |= static_cast<int>(sparse.columns[at] <= sparse.columns[at - 1]);
  return faults == 0 && sparse.columns[first] >= 0 &&
         sparse.columns[end - 1] < samples.shape.size();
}

/// On one thread: OpenMP would use the heap, which fit_in() must not.
inline bool is_plainly_sound(const Samples& samples) {
  for (Index row = 0; row < samples.rows; ++row) {
    if (!is_plainly_sound(samples, row)) return false;
  }
  return true;
}

}  // namespace detail

/// `name` says in a message which samples are meant.
inline Status check_samples(const Samples& samples, std::string_view name) {
  if (samples.defect != nullptr) return invalid_data(name, ": ", samples.defect);
  if (!is_supported(samples.shape)) {
    return invalid_data(name, ": a sample must hold 1 to 2^27 values, but its shape is ",
                        samples.shape);
  }
  if (samples.rows > INT32_MAX / 2) return invalid_data(name, ": more than 2^30 rows");
  if (samples.element == Element::uint8 && !samples.is_sparse()) return {};
  if (detail::is_plainly_sound(samples)) return {};
  for (Index row = 0; row < samples.rows; ++row) {
    int previous = -1;
    bool in_order = true;
    int bad = -1;
    samples.for_each_entry(row, [&](int column, auto value) {
      const auto wide = static_cast<double>(value);
      if (bad < 0 && !(std::abs(wide) <= detail::max_value)) bad = column;
      in_order &= column > previous;
      previous = column;
    });
    if (!in_order || previous >= samples.shape.size()) {
      return invalid_data(name, ": the columns of sparse row ", row, " must rise, from 0 to below ",
                          samples.shape.size());
    }
    if (bad >= 0) {
      return invalid_data(name, ": row ", row, ", column ", bad,
                          " is NaN, infinite or beyond 1e30");
    }
  }
  return {};
}

inline Status check_dense(const Samples& samples, std::string_view taker = "a network") {
  if (!samples.is_sparse()) return {};
  return invalid_data(taker,
                      " needs dense rows; for sparse ones, fit() a linear model or a mixture");
}

/// Checks that an output has `per_row` values for each sample.
inline Status check_room(const Samples& samples, Index room, int per_row) {
  if (room == samples.rows * per_row) return {};
  return invalid_data("the output has room for ", room, " values, but needs ",
                      samples.rows * per_row);
}

/// Checks samples for a model that was trained on samples of `shape`.
inline Status check_predictable(const Samples& samples, Shape shape) {
  SEMISUP_TRY(check_samples(samples, "samples to predict"));
  if (samples.shape == shape) return {};
  return invalid_data("the samples to predict have shape ", samples.shape,
                      ", but the model was trained on ", shape);
}

}  // namespace semisup
