#pragma once

#include <matio.h>

#include <semisup/io/image_set.hpp>
#include <semisup/io/limits.hpp>
#include <semisup/io/mat_check.hpp>

// SVHN's cropped digits: a MATLAB file in which X is 32 x 32 x 3 x N bytes and y is N labels.
namespace semisup {

namespace detail {

using MatVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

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

/// Only the header of X has been read so far.
inline Result<std::size_t> count_svhn_images(const std::filesystem::path& path, const matvar_t& x,
                                             std::uint64_t most_bytes) {
  if (x.class_type != MAT_C_UINT8 || x.isComplex != 0 || x.dims == nullptr || x.rank < 3 ||
      x.rank > 4 || x.dims[0] != 32 || x.dims[1] != 32 || x.dims[2] != 3) {
    return file_error(path, 0, "X must be 32 x 32 x 3 x N unsigned bytes, as in SVHN");
  }
  const std::size_t rows = x.rank == 4 ? x.dims[3] : 1;
  if (rows == 0) return file_error(path, 0, "X holds no images");

  if (rows > smaller<std::uint64_t>(most_bytes, INT32_MAX) / svhn_shape.size()) {
    return file_error(path, 0, "X claims ", rows,
                      " images, more than the file can hold or than the limit of 2 GiB");
  }
  return rows;
}

template <class Stored>
bool read_mat_values(mat_t* file, matvar_t& variable, std::vector<int>& values) {
  std::vector<Stored> stored(values.size());
  if (Mat_VarReadDataLinear(file, &variable, stored.data(), 0, 1,
                            static_cast<int>(stored.size())) != 0)
    return false;
  std::ranges::transform(stored, values.begin(), [](Stored value) {
    const auto wide = static_cast<double>(value);
    return wide >= 0 && wide <= 10 && wide == std::floor(wide) ? static_cast<int>(wide) : -1;
  });
  return true;
}

inline Result<std::vector<int>> read_svhn_labels(const std::filesystem::path& path, mat_t* file,
                                                 matvar_t& y, std::size_t rows) {
  if (y.isComplex != 0 || y.dims == nullptr || y.rank != 2 || smaller(y.dims[0], y.dims[1]) != 1 ||
      larger(y.dims[0], y.dims[1]) != rows) {
    return file_error(path, 0, "y must hold one label for each of the ", rows, " images");
  }
  std::vector<int> labels(rows);
  const bool is_read =
      (y.class_type == MAT_C_DOUBLE && read_mat_values<double>(file, y, labels)) ||
      (y.class_type == MAT_C_UINT8 && read_mat_values<std::uint8_t>(file, y, labels)) ||
      (y.class_type == MAT_C_INT32 && read_mat_values<std::int32_t>(file, y, labels)) ||
      (y.class_type == MAT_C_INT64 && read_mat_values<std::int64_t>(file, y, labels));
  if (!is_read) return file_error(path, 0, "y is damaged, or is not double, uint8, int32 or int64");
  if (const auto bad = std::ranges::find(labels, -1); bad != labels.end()) {
    return file_error(path, 0, "the label of row ", bad - labels.begin(), " is not one of 0 to 10");
  }
  std::ranges::replace(labels, 10, 0);
  return labels;
}

}  // namespace detail

/// Reads one of SVHN's .mat files. Its label 10 is the digit 0.
inline Result<Images> read_svhn(const std::filesystem::path& path) {
  using namespace detail;
  SEMISUP_TRY(check_is_rereadable(path));
  const Result<std::uint64_t> most_bytes = check_mat_file(path);
  SEMISUP_TRY(most_bytes);
  const std::unique_ptr<mat_t, int (*)(mat_t*)> file{Mat_Open(path.c_str(), MAT_ACC_RDONLY),
                                                     &Mat_Close};
  if (!file) return file_error(path, 0, "matio cannot open the file; is it gzipped?");
  const MatVariable x{Mat_VarReadInfo(file.get(), "X"), &Mat_VarFree};
  const MatVariable y{Mat_VarReadInfo(file.get(), "y"), &Mat_VarFree};
  if (!x || !y)
    return file_error(path, 0, "the file is cut off, or lacks SVHN's variables X and y");
  const Result<std::size_t> rows = count_svhn_images(path, *x, *most_bytes);
  SEMISUP_TRY(rows);
  Result<std::vector<int>> labels = read_svhn_labels(path, file.get(), *y, *rows);
  SEMISUP_TRY(labels);
  constexpr auto image_bytes = static_cast<std::size_t>(svhn_shape.size());
  SEMISUP_TRY(check_fits_in_memory(path, *rows * image_bytes));
  Images images{svhn_shape, std::vector<std::uint8_t>(*rows * image_bytes), std::move(*labels)};
  if (Mat_VarReadDataLinear(file.get(), x.get(), images.pixels.data(), 0, 1,
                            static_cast<int>(images.pixels.size())) != 0) {
    return file_error(path, 0, "X is damaged or cut off");
  }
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
