#pragma once

#include <semisup/io/image_set.hpp>
#include <semisup/io/mat_file.hpp>

// SVHN's cropped digits: a MATLAB file in which X is 32 x 32 x 3 x N bytes and y is N labels.
namespace semisup {

namespace detail {

inline constexpr Shape svhn_shape{32, 32, 3};

/// MATLAB's first axis runs fastest; ours runs slowest.
inline void reorder_svhn_image(std::span<std::uint8_t> image) {
  std::array<std::uint8_t, svhn_shape.size()> stored{};
  std::ranges::copy(image, stored.begin());
  for (std::size_t y = 0; y < 32; ++y) {
    for (std::size_t x = 0; x < 32; ++x) {
      for (std::size_t c = 0; c < 3; ++c) image[96 * y + 3 * x + c] = stored[y + 32 * x + 1024 * c];
    }
  }
}

inline Result<std::size_t> count_svhn_images(const std::filesystem::path& path, const MatArray& x) {
  const std::vector<std::uint32_t>& sizes = x.sizes;
  if (!x.is_uint8 || sizes.size() < 3 || sizes.size() > 4 || sizes[0] != 32 || sizes[1] != 32 ||
      sizes[2] != 3) {
    return file_error(path, 0, "X must be 32 x 32 x 3 x N unsigned bytes, as in SVHN");
  }
  const std::size_t rows = sizes.size() == 4 ? sizes[3] : 1;
  if (rows == 0) return file_error(path, 0, "X holds no images");
  if (rows > x.values.size() / svhn_shape.size()) {
    return file_error(path, 0, "X claims ", rows,
                      " images, more than the file can hold or than the limit of 2 GiB");
  }
  return rows;
}

inline Result<std::vector<int>> read_svhn_labels(const std::filesystem::path& path,
                                                 const MatArray& y, std::size_t rows) {
  if (y.sizes.size() != 2 || std::ranges::min(y.sizes) != 1 || std::ranges::max(y.sizes) != rows) {
    return file_error(path, 0, "y must hold one label for each of the ", rows, " images");
  }
  if (!y.is_real || y.values.size() != rows * y.type.bytes) {
    return file_error(path, 0, "y is damaged, or does not hold real numbers");
  }
  std::vector<double> numbers;
  y.type.convert(y.values, numbers);
  std::vector<int> labels;
  for (const double number : numbers) {
    if (!(number >= 0 && number <= 10) || number != std::floor(number)) {
      return file_error(path, 0, "the label of row ", labels.size(), " is not one of 0 to 10");
    }
    labels.push_back(static_cast<int>(number) % 10);
  }
  return labels;
}

}  // namespace detail

/// Reads one of SVHN's .mat files. Its label 10 is the digit 0.
inline Result<Images> read_svhn(const std::filesystem::path& path) {
  using namespace detail;
  SEMISUP_TRY(check_is_rereadable(path));
  static constexpr std::array<std::string_view, 2> names{"X", "y"};
  Result<MatArrays> arrays = read_mat_file(path, names);
  SEMISUP_TRY(arrays);
  if (arrays->size() < names.size()) {
    return file_error(path, 0, "the file is cut off, or lacks SVHN's variables X and y");
  }
  MatArray& x = (*arrays)["X"];
  const Result<std::size_t> rows = count_svhn_images(path, x);
  SEMISUP_TRY(rows);
  Result<std::vector<int>> labels = read_svhn_labels(path, (*arrays)["y"], *rows);
  SEMISUP_TRY(labels);
  constexpr auto image_bytes = static_cast<std::size_t>(svhn_shape.size());
  Images images{svhn_shape, std::move(x.values), std::move(*labels)};
  images.pixels.resize(*rows * image_bytes);
  SEMISUP_OMP(parallel for)
  for (std::size_t row = 0; row < *rows; ++row) {
    reorder_svhn_image(std::span{images.pixels}.subspan(row * image_bytes, image_bytes));
  }
  return images;
}

/// Reads one .mat file, or a folder's train_32x32.mat and, if it is there, test_32x32.mat.
inline Result<ImageSet> read_svhn_set(const std::filesystem::path& path) {
  std::error_code ignored;
  Result<Images> train = read_svhn(is_directory(path, ignored) ? path / "train_32x32.mat" : path);
  SEMISUP_TRY(train);
  if (!exists(path / "test_32x32.mat", ignored)) return ImageSet{std::move(*train)};
  Result<Images> test = read_svhn(path / "test_32x32.mat");
  SEMISUP_TRY(test);
  return ImageSet{std::move(*train), std::move(*test)};
}

}  // namespace semisup
