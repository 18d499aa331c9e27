#pragma once

#include <semisup/data/dataset.hpp>
#include <vector>

namespace semisup {

/// Labeled images in memory: line by line, with a pixel's channels together.
struct Images {
  Shape shape{};
  std::vector<std::uint8_t> pixels{};
  std::vector<int> labels{};

  [[nodiscard]] int rows() const { return static_cast<int>(labels.size()); }

  [[nodiscard]] Samples samples() const& { return view(pixels, shape); }
  /// The view would outlive the images.
  Samples samples() const&& = delete;

  /// A copy of these rows, in this order.
  [[nodiscard]] Images select(std::span<const int> chosen) const {
    Images part{shape};
    part.pixels.reserve(chosen.size() * static_cast<std::size_t>(shape.size()));
    for (const int row : chosen) {
      const auto first = pixels.begin() + row * shape.size();
      part.pixels.insert(part.pixels.end(), first, first + shape.size());
      part.labels.push_back(labels[static_cast<std::size_t>(row)]);
    }
    return part;
  }
};

/// The most pixel bytes that a reader takes: 16 GiB.
inline constexpr std::uint64_t max_image_bytes = std::uint64_t{1} << 34U;

}  // namespace semisup
