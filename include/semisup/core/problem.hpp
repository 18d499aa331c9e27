#pragma once

#include <semisup/core/share.hpp>

namespace semisup {

/// The shape of one sample. A table's row is 1 x 1 x features.
struct Shape {
  int height{1};
  int width{1};
  int channels{1};

  SEMISUP_HOST_DEVICE constexpr Index pixels() const { return Index{height} * width; }
  SEMISUP_HOST_DEVICE constexpr Index size() const { return pixels() * channels; }
  SEMISUP_HOST_DEVICE constexpr bool is_flat() const { return height == 1 && width == 1; }
  constexpr bool operator==(const Shape&) const = default;
};

/// Offsets inside one sample or one layer's output are `int`s.
inline constexpr Index max_sample_values = Index{1} << 27;

[[nodiscard]] constexpr bool is_supported(Shape shape) {
  return shape.height > 0 && shape.width > 0 && shape.channels > 0 &&
         shape.height <= max_sample_values / shape.width / shape.channels;
}

/// The sizes of a task: all that defaults and memory needs may depend on.
struct Problem {
  Shape shape{};
  int classes{};
  int labeled{};
  int unlabeled{};
  int validation{};
  /// The counts above are of all ranks together.
  Share share{};

  /// The unlabeled rows that this rank holds.
  [[nodiscard]] constexpr int own_unlabeled() const { return share.held_of(unlabeled); }
};

}  // namespace semisup
