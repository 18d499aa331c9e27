#pragma once

#include <algorithm>
#include <optional>
#include <semisup/io/cifar.hpp>
#include <semisup/io/idx.hpp>

namespace semisup {

struct ImageSet {
  Images train;
  std::optional<Images> test{};
};

namespace detail {

inline bool name_has(const std::filesystem::path& path, std::string_view part) {
  return path.filename().string().find(part) != std::string::npos;
}

inline std::filesystem::path without_gz(std::filesystem::path path) {
  return path.extension() == ".gz" ? path.replace_extension() : path;
}

inline bool is_idx_images(const std::filesystem::path& path) {
  return name_has(path, "images") && without_gz(path).string().ends_with("ubyte");
}

inline bool is_cifar_batch(const std::filesystem::path& path) {
  return without_gz(path).extension() == ".bin";
}

/// train-images-idx3-ubyte goes with train-labels-idx1-ubyte; either may be gzipped.
inline std::filesystem::path labels_beside(const std::filesystem::path& images) {
  std::string name = without_gz(images).filename().string();
  name.replace(name.rfind("images"), 6, "labels");
  if (const std::size_t at = name.rfind("idx"); at != std::string::npos)
    name.replace(at, 4, "idx1");
  std::error_code ignored;
  const std::filesystem::path plain = images.parent_path() / name;
  const std::filesystem::path zipped = images.parent_path() / (name + ".gz");
  return exists(plain, ignored) || !exists(zipped, ignored) ? plain : zipped;
}

inline Result<Images> read_image_files(std::span<const std::filesystem::path> files) {
  if (std::ranges::all_of(files, is_cifar_batch)) return read_cifar10(files);
  if (files.size() > 1) {
    return Error{ErrorCode::bad_file,
                 "the folder holds more than one data set; name one file, such as ",
                 files[0].string(), " or ", files[1].string()};
  }
  if (is_idx_images(files[0])) return read_idx(files[0], labels_beside(files[0]));
  return Error{ErrorCode::bad_file,
               "expected IDX images (*images*ubyte) or a CIFAR-10 batch (*.bin), not ",
               files[0].string()};
}

/// In bytewise order. A gzipped file gives way to its unpacked copy.
inline Result<std::vector<std::filesystem::path>> list_image_files(
    const std::filesystem::path& folder) {
  std::error_code failure;
  std::vector<std::filesystem::path> files;
  for (std::filesystem::directory_iterator entry{folder, failure}; !failure && entry != end(entry);
       entry.increment(failure)) {
    const std::filesystem::path& path = entry->path();
    const bool hidden = path.filename().string().starts_with('.');
    std::error_code ignored;
    if (hidden || entry->is_directory(ignored)) continue;
    if (is_idx_images(path) || is_cifar_batch(path)) files.push_back(path);
  }
  if (failure) return Error{ErrorCode::bad_file, failure.message(), ": ", folder.string()};
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files, {}, without_gz).begin(), files.end());
  return files;
}

}  // namespace detail

/// Reads a folder of IDX files or CIFAR-10 batches, or one such file. In a folder, files named
/// with "test" or "t10k" are the test part.
inline Result<ImageSet> read_image_set(const std::filesystem::path& path) {
  std::error_code failure;
  std::vector<std::filesystem::path> train{path};
  std::vector<std::filesystem::path> test;
  if (is_directory(path, failure)) {
    const auto files = detail::list_image_files(path);
    SEMISUP_TRY(files);
    train.clear();
    for (const std::filesystem::path& file : *files) {
      (detail::name_has(file, "test") || detail::name_has(file, "t10k") ? test : train)
          .push_back(file);
    }
    if (train.empty()) {
      return Error{ErrorCode::bad_file, "no IDX images or CIFAR-10 batches to train on in ",
                   path.string()};
    }
  } else if (failure) {
    return Error{ErrorCode::bad_file, failure.message(), ": ", path.string()};
  }
  Result<Images> images = detail::read_image_files(train);
  SEMISUP_TRY(images);
  if (test.empty()) return ImageSet{std::move(*images)};
  Result<Images> held_out = detail::read_image_files(test);
  SEMISUP_TRY(held_out);
  return ImageSet{std::move(*images), std::move(*held_out)};
}

}  // namespace semisup
