#pragma once

#include <semisup/io/images.hpp>
#include <semisup/io/input_file.hpp>
#include <semisup/io/number_type.hpp>

// The format of MNIST and its relatives: two zero bytes, a type, a count of dimensions, the sizes
// as big-endian 32-bit numbers, then the values.
namespace semisup {

namespace detail {

struct IdxArray {
  std::vector<int> sizes;
  std::vector<std::uint8_t> values;
};

inline Result<std::vector<int>> read_idx_sizes(InputFile& file) {
  std::vector<std::uint8_t> header;
  SEMISUP_TRY(file.append_to(header, 4));
  if (header.size() < 4)
    return file.error(header.empty() ? "is empty" : "is cut off in its header");
  if (header[0] != 0 || header[1] != 0 || header[2] < 0x08 || header[2] > 0x0E || header[3] == 0) {
    return file.error("is not in the IDX format");
  }
  if (header[2] != 0x08) return file.error("holds IDX values other than unsigned bytes");
  const std::size_t size_bytes = std::size_t{4} * header[3];
  SEMISUP_TRY(file.append_to(header, size_bytes));
  if (header.size() < 4 + size_bytes) return file.error("is cut off in its header");
  std::vector<int> sizes;
  std::uint64_t total = 1;
  for (std::size_t at = 4; at < header.size(); at += 4) {
    const std::uint64_t size = load<std::uint32_t, std::endian::big>(&header[at]);
    if (size == 0) return file.error("holds no values");
    if (size > INT32_MAX / 2 || size > max_image_bytes / total) {
      return file.error("claims more than the limit of 16 GiB or 2^30 rows");
    }
    total *= size;
    sizes.push_back(static_cast<int>(size));
  }
  return sizes;
}

inline Result<IdxArray> read_idx_array(const std::filesystem::path& path, std::string_view content,
                                       std::size_t least_sizes, std::size_t most_sizes) {
  Result<InputFile> file = InputFile::open(path);
  SEMISUP_TRY(file);
  const Result<std::vector<int>> sizes = read_idx_sizes(*file);
  SEMISUP_TRY(sizes);
  if (sizes->size() < least_sizes || sizes->size() > most_sizes) {
    return file->error("does not hold ", content, ", since its dimensions number ", sizes->size());
  }
  std::uint64_t total = 1;
  for (const int size : *sizes) total *= static_cast<std::uint64_t>(size);
  IdxArray array{*sizes, {}};
  // Reading past the end also checks a gzipped file's checksum.
  SEMISUP_TRY(file->append_to(array.values, total + 1));
  if (array.values.size() < total) {
    return file->error("is cut off, with ", array.values.size(), " of ", total, " values");
  }
  if (array.values.size() > total) return file->error("holds more values than its header says");
  return array;
}

}  // namespace detail

/// The images are rows x features, rows x height x width, or rows x height x width x channels.
inline Result<Images> read_idx(const std::filesystem::path& images_path,
                               const std::filesystem::path& labels_path) {
  auto images = detail::read_idx_array(images_path, "images", 2, 4);
  SEMISUP_TRY(images);
  const auto labels = detail::read_idx_array(labels_path, "labels", 1, 1);
  SEMISUP_TRY(labels);
  const std::vector<int>& sizes = images->sizes;
  if (sizes[0] != labels->sizes[0]) {
    return Error{ErrorCode::bad_file,  "there are ",     sizes[0],
                 " images but ",       labels->sizes[0], " labels in ",
                 images_path.string(), " and ",          labels_path.string()};
  }
  const Shape shape = sizes.size() == 2
                          ? Shape{1, 1, sizes[1]}
                          : Shape{sizes[1], sizes[2], sizes.size() == 4 ? sizes[3] : 1};
  return Images{shape, std::move(images->values), {labels->values.begin(), labels->values.end()}};
}

}  // namespace semisup
