#pragma once

#include <stb_image.h>

#if __has_include(<stb_image_resize.h>)
#include <stb_image_resize.h>
#else
#include <stb_image_resize2.h>
#endif

#include <semisup/io/input_file.hpp>
#include <semisup/io/limits.hpp>

namespace semisup::detail {

/// A PNG or JPEG file, not yet decoded.
class Picture {
 public:
  static Result<Picture> open(const std::filesystem::path& path) {
    Result<InputFile> file = InputFile::open(path);
    SEMISUP_TRY(file);
    Picture picture;
    picture.path_ = path;
    SEMISUP_TRY(file->append_to(picture.bytes_, max_picture_bytes + 1));
    SEMISUP_TRY(picture.read_header());
    return picture;
  }

  /// It has 1 channel if it is gray, or else 3.
  [[nodiscard]] Shape shape() const { return {height_, width_, channels_ < 3 ? 1 : 3}; }

  /// Stretches it to `shape`, which has 1 or 3 channels. What is transparent becomes white.
  Status decode(Shape shape, std::uint8_t* out) const {
    // A PNG can name a transparent color without having an alpha channel.
    const bool has_alpha =
        is_png() && (channels_ % 2 == 0 || as_text(bytes_).find("tRNS") != std::string_view::npos);
    int width = 0;
    int height = 0;
    const std::unique_ptr<std::uint8_t, void (*)(void*)> pixels{
        stbi_load_from_memory(bytes_.data(), length(), &width, &height, nullptr,
                              shape.channels + (has_alpha ? 1 : 0)),
        &stbi_image_free};
    if (!pixels) return damaged();
    if (has_alpha) lay_on_white(pixels.get(), Index{width} * height, shape.channels);
    if (width == shape.width && height == shape.height) {
      std::copy_n(pixels.get(), shape.size(), out);
      return {};
    }
#if __has_include(<stb_image_resize.h>)
    const auto resize = &stbir_resize_uint8;
    const int layout = shape.channels;
#else
    const auto resize = &stbir_resize_uint8_linear;
    const stbir_pixel_layout layout = shape.channels == 1 ? STBIR_1CHANNEL : STBIR_RGB;
#endif
    if (resize(pixels.get(), width, height, 0, out, shape.width, shape.height, 0, layout))
      return {};
    return file_error(path_, 0, "there is not enough memory to resize the picture");
  }

 private:
  [[nodiscard]] int length() const { return static_cast<int>(bytes_.size()); }
  [[nodiscard]] bool is_png() const { return as_text(bytes_).starts_with("\x89PNG"); }
  [[nodiscard]] Error damaged() const {
    return file_error(path_, 0, "the picture is damaged, cut off or of a rare kind");
  }

  Status read_header() {
    if (bytes_.size() > max_picture_bytes)
      return file_error(path_, 0, "the file is over the limit of 1 GiB");
    // stb's decoders for other formats are left unused.
    if (!is_png() && !as_text(bytes_).starts_with("\xFF\xD8")) {
      return file_error(path_, 0, "this is not a PNG or JPEG picture");
    }
    if (stbi_info_from_memory(bytes_.data(), length(), &width_, &height_, &channels_) == 0)
      return damaged();
    // Deflate packs at most 1,032 bytes into one, and JPEG needs a bit for 8 x 8 pixels.
    const Index pixels_per_byte = is_png() ? 8 * 1032 : 8 * 64;
    if (shape().pixels() > smaller(max_picture_pixels, pixels_per_byte * length())) {
      return file_error(path_, 0, "the header claims ", width_, " x ", height_,
                        " pixels, more than the file can hold or than the limit of 2^28");
    }
    return {};
  }

  /// Drops the alpha channel in place.
  static void lay_on_white(std::uint8_t* pixels, Index count, int channels) {
    for (Index pixel = 0; pixel < count; ++pixel) {
      const std::uint8_t* from = pixels + pixel * (channels + 1);
      const int alpha = from[channels];
      for (int c = 0; c < channels; ++c) {
        pixels[pixel * channels + c] =
            static_cast<std::uint8_t>(255 - ((255 - from[c]) * alpha + 127) / 255);
      }
    }
  }

  std::filesystem::path path_;
  std::vector<std::uint8_t> bytes_;
  int width_{};
  int height_{};
  int channels_{};
};

}  // namespace semisup::detail
