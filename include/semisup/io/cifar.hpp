#pragma once

#include <semisup/io/images.hpp>
#include <semisup/io/input_file.hpp>

namespace semisup {

namespace detail {

inline constexpr Shape cifar_shape{32, 32, 3};
inline constexpr auto cifar_plane = static_cast<std::size_t>(cifar_shape.pixels());
/// A label byte, then a red, a green and a blue plane.
inline constexpr std::size_t cifar_record_bytes = 1 + 3 * cifar_plane;

inline void add_cifar_record(const std::uint8_t* record, Images& images) {
  std::array<std::uint8_t, 3 * cifar_plane> image{};
  for (std::size_t pixel = 0; pixel < cifar_plane; ++pixel) {
    for (std::size_t c = 0; c < 3; ++c) image[3 * pixel + c] = record[1 + c * cifar_plane + pixel];
  }
  images.labels.push_back(record[0]);
  images.pixels.insert(images.pixels.end(), image.begin(), image.end());
}

inline Status read_cifar_batch(InputFile& file, Images& images) {
  std::vector<std::uint8_t> records;
  for (int number = 0;; records.clear()) {
    SEMISUP_TRY(file.append_to(records, 64 * cifar_record_bytes));
    if (records.empty()) return number == 0 ? file.error("is empty") : Status{};
    for (std::size_t at = 0; at < records.size(); at += cifar_record_bytes, ++number) {
      if (records[at] > 9) {
        return file.error("is not a CIFAR-10 binary batch, since record ", number,
                          " has the label ", int{records[at]});
      }
      if (records.size() - at < cifar_record_bytes)
        return file.error("is cut off in record ", number);
      if (images.pixels.size() >= max_image_bytes) return file.error("is over the limit of 16 GiB");
      add_cifar_record(&records[at], images);
    }
  }
}

}  // namespace detail

/// Reads CIFAR-10's binary batches.
inline Result<Images> read_cifar10(std::span<const std::filesystem::path> batches) {
  Images images{detail::cifar_shape};
  for (const std::filesystem::path& path : batches) {
    Result<InputFile> file = InputFile::open(path);
    SEMISUP_TRY(file);
    // Batches are usually of one size. Nothing has vouched for it yet, hence the bound.
    if (images.pixels.empty()) {
      images.pixels.reserve(smaller<std::uint64_t>(file->size() * batches.size(), 1U << 28U));
    }
    SEMISUP_TRY(detail::read_cifar_batch(*file, images));
  }
  return images;
}

}  // namespace semisup
