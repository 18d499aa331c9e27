#pragma once

#include <semisup/numeric/features.hpp>

namespace semisup {

/// Samples together with whatever holds their memory. Copies share it.
struct OwnedSamples {
  Samples view{};
  std::shared_ptr<const void> memory{};
};

/// A copy of these rows, in this order.
inline OwnedSamples select_rows(const Samples& samples, std::span<const int> rows) {
  if (samples.is_sparse()) {
    const auto matrix = picked_rows(samples, rows);
    return {view(*matrix), matrix};
  }
  OwnedSamples result;
  samples.visit([&]<class T>(const T* /*data*/) {
    const auto values = std::make_shared<std::vector<T>>(std::ssize(rows) * samples.shape.size());
    T* to = values->data();
    for (const int row : rows) {
      samples.for_each_value(row,
                             [&](int /*channel*/, auto value) { *to++ = static_cast<T>(value); });
    }
    result = {view(*values, samples.shape), values};
  });
  return result;
}

}  // namespace semisup
