#pragma once

#include <semisup/io/images.hpp>
#include <semisup/io/input_file.hpp>

namespace semisup {

/// Reads CIFAR-10's binary batches. A record is a label byte, then a red, a green and a blue plane.
inline Result<Images> read_cifar10(std::span<const std::filesystem::path> batches) {
  constexpr Shape shape{32, 32, 3};
  constexpr auto plane = static_cast<std::size_t>(shape.pixels());
  constexpr std::size_t record_bytes = 1 + 3 * plane;
  Images images{shape};
  std::uint64_t file_bytes = 0;
  for (const std::filesystem::path& path : batches) {
    std::error_code failure;
    if (const std::uint64_t bytes = file_size(path, failure); !failure) file_bytes += bytes;
  }
  images.pixels.reserve(smaller(file_bytes, max_image_bytes));
  for (const std::filesystem::path& path : batches) {
    Result<InputFile> file = InputFile::open(path);
    SEMISUP_TRY(file);
    std::vector<std::uint8_t> record;
    for (int number = 0;; ++number, record.clear()) {
      SEMISUP_TRY(file->append_to(record, record_bytes));
      if (record.empty() && number == 0) return file->error("is empty");
      if (record.empty()) break;
      if (record[0] > 9) {
        return file->error("is not a CIFAR-10 binary batch, since record ", number,
                           " has the label ", int{record[0]});
      }
      if (record.size() < record_bytes) return file->error("is cut off in record ", number);
      if (images.pixels.size() >= max_image_bytes)
        return file->error("is over the limit of 16 GiB");
      images.labels.push_back(record[0]);
      images.pixels.resize(images.pixels.size() + 3 * plane);
      std::uint8_t* out = images.pixels.data() + images.pixels.size() - 3 * plane;
      for (std::size_t pixel = 0; pixel < plane; ++pixel) {
        for (std::size_t c = 0; c < 3; ++c) out[3 * pixel + c] = record[1 + c * plane + pixel];
      }
    }
  }
  return images;
}

}  // namespace semisup
