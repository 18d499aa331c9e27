#pragma once

#include <stb_image_write.h>

#include <semisup/core/samples.hpp>
#include <semisup/observe/report/html.hpp>
#include <span>

namespace semisup::html {

inline bool has_pictures(const Samples& samples) {
  const Shape shape = samples.shape;
  return samples.element == Element::uint8 && !shape.is_flat() &&
         (shape.channels == 1 || shape.channels == 3);
}

/// One row as a PNG inside an <img>.
inline std::string thumbnail(const Samples& samples, Index row) {
  std::vector<std::uint8_t> pixels;
  samples.for_each_value(row, [&](int /*channel*/, auto value) {
    pixels.push_back(static_cast<std::uint8_t>(value));
  });
  std::string tag = "<img alt='' src='data:image/png,";
  const auto append = [](void* to, void* bytes, int count) {
    for (const std::uint8_t byte : std::span(static_cast<const std::uint8_t*>(bytes), count)) {
      std::array<char, 4> code{};
      std::snprintf(code.data(), code.size(), "%%%02x", byte);
      *static_cast<std::string*>(to) += code.data();
    }
  };
  const Shape shape = samples.shape;
  stbi_write_png_to_func(append, &tag, shape.width, shape.height, shape.channels, pixels.data(), 0);
  return tag + "'>";
}

}  // namespace semisup::html
