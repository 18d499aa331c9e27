#pragma once

#include <semisup/io/image_set.hpp>
#include <semisup/io/text/unicode.hpp>

namespace semisup {

/// Each is named for its reader: read_table, read_image_set, read_image_folder or read_svhn_set.
enum class DataKind : std::uint8_t { table, image_set, image_folder, svhn_set };

/// Goes by names alone; the reader then says what is wrong with the data.
inline DataKind find_data_kind(const std::filesystem::path& path) {
  std::error_code ignored;
  if (is_directory(path, ignored)) {
    if (exists(path / "train_32x32.mat", ignored)) return DataKind::svhn_set;
    const auto files = detail::list_image_files(path);
    return files && files->empty() ? DataKind::image_folder : DataKind::image_set;
  }
  if (detail::folded(path.extension().string()) == ".mat") return DataKind::svhn_set;
  const bool is_image_set = detail::is_idx_images(path) || detail::is_cifar_batch(path);
  return is_image_set ? DataKind::image_set : DataKind::table;
}

}  // namespace semisup
