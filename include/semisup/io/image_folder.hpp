#pragma once

#include <semisup/io/images.hpp>
#include <semisup/io/picture.hpp>
#include <semisup/io/table/label_column.hpp>

namespace semisup {

struct ImageFolderOptions {
  /// What every picture is stretched to. Both 0: the pictures' own size if they share one of at
  /// most 64 x 64, or else 32 x 32.
  int height{};
  int width{};
  /// Folder names, with the meanings that they have in TableOptions.
  std::vector<std::string> unlabeled_values{};
  std::vector<std::string> class_values{};
};

/// A folder's pictures in the bytewise order of their ids, laid out as in Images.
struct ImageFolder {
  Shape shape{};
  std::vector<std::uint8_t> pixels{};
  /// Positions in `class_names`.
  std::vector<Label> labels{};
  std::vector<std::string> class_names{};
  /// Paths relative to the folder that was named.
  std::vector<std::string> ids{};
  std::vector<std::string> notes{};

  [[nodiscard]] int rows() const { return static_cast<int>(labels.size()); }

  [[nodiscard]] Samples samples() const& { return view(pixels, shape); }
  /// The view would outlive the pictures.
  Samples samples() const&& = delete;
};

struct ImageFolderSet {
  ImageFolder train;
  std::optional<ImageFolder> test{};
};

namespace detail {

/// Appends the relative paths of all files at any depth, except the hidden ones.
inline Status list_files(const std::filesystem::path& root, const std::string& prefix,
                         std::vector<std::string>& files) {
  // This also ends a loop of symbolic links.
  if (std::ranges::count(prefix, '/') > 16)
    return file_error(root / prefix, 0, "folders are nested more than 16 deep");
  std::error_code failure;
  for (std::filesystem::directory_iterator entry{root / prefix, failure};
       !failure && entry != end(entry); entry.increment(failure)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || name == "__MACOSX") continue;
    if (!is_utf8(name)) return file_error(entry->path(), 0, "the name is not UTF-8; rename it");
    std::error_code ignored;
    if (entry->is_directory(ignored)) {
      SEMISUP_TRY(list_files(root, prefix + name + "/", files));
    } else if (!entry->is_other(ignored)) {
      files.push_back(prefix + name);
    }
  }
  if (failure) return file_error(root / prefix, 0, "cannot be read: ", failure.message());
  return {};
}

inline Status list_pictures(const std::filesystem::path& root, ImageFolder& folder) {
  std::vector<std::string> files;
  SEMISUP_TRY(list_files(root, "", files));
  std::ranges::sort(files);
  std::vector<std::string> others;
  for (std::string& file : files) {
    const std::string type = folded(std::filesystem::path{file}.extension().string());
    const bool is_picture = type == ".png" || type == ".jpg" || type == ".jpeg";
    (is_picture ? folder.ids : others).push_back(std::move(file));
  }
  if (folder.ids.empty()) return file_error(root, 0, "the folder holds no PNG or JPEG files");
  if (!others.empty())
    folder.notes.push_back(sentence("Left out ", listed(others), ": not PNG or JPEG."));
  return {};
}

/// Removes and returns a path's first folder; a bare file name has none.
inline std::string_view take_folder(std::string_view& path) {
  const std::size_t slash = path.find('/');
  if (slash == std::string_view::npos) return {};
  const std::string_view name = path.substr(0, slash);
  path.remove_prefix(slash + 1);
  return name;
}

/// Sets the labels from the folders' names. Classes that the folder already has keep their numbers.
inline Status label_pictures(const std::filesystem::path& root, bool is_split,
                             const ImageFolderOptions& options, ImageFolder& folder) {
  LabelColumn labels{root};
  for (std::string_view path : folder.ids) {
    const std::string_view part = is_split ? take_folder(path) : "";
    const std::string_view name = take_folder(path);
    SEMISUP_TRY(
        labels.add(means_unlabeled(folded(part)) || means_unlabeled(folded(name)) ? "" : name, 0));
  }
  Table table{.schema{.class_names = folder.class_names}, .notes = folder.notes};
  SEMISUP_TRY(labels.finish(
      {.unlabeled_values = options.unlabeled_values, .class_values = options.class_values}, table));
  folder.labels = std::move(table.labels);
  folder.class_names = std::move(table.class_names);
  folder.notes = std::move(table.notes);
  return {};
}

/// Calls `Status body(row, picture)` on all threads, and returns the error of the first bad row.
template <class Body>
Status for_each_picture(const std::filesystem::path& root, std::span<const std::string> ids,
                        const Body& body) {
  Status status;
  std::size_t first_bad = ids.size();
  SEMISUP_OMP(parallel for schedule(dynamic, 8))
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const Result<Picture> picture = Picture::open(root / ids[row]);
    const Status done = picture ? body(row, *picture) : Status{picture.error()};
    if (done) continue;
    SEMISUP_OMP(critical(semisup_bad_picture))
    if (row < first_bad) {
      first_bad = row;
      status = done;
    }
  }
  return status;
}

inline Status choose_shape(const std::filesystem::path& root, const ImageFolderOptions& options,
                           ImageFolder& folder) {
  std::vector<Shape> shapes(folder.ids.size());
  SEMISUP_TRY(for_each_picture(root, folder.ids, [&](std::size_t row, const Picture& picture) {
    shapes[row] = picture.shape();
    return Status{};
  }));
  Shape& chosen = folder.shape;
  const auto has_chosen_size = [&](Shape shape) {
    return shape.height == chosen.height && shape.width == chosen.width;
  };
  chosen = shapes[0];
  if (options.height != 0 || options.width != 0) {
    chosen = {options.height, options.width};
  } else if (larger(chosen.height, chosen.width) > 64 ||
             !std::ranges::all_of(shapes, has_chosen_size)) {
    chosen = {32, 32};
  }
  chosen.channels = std::ranges::max(shapes, {}, &Shape::channels).channels;
  if (const auto resized = std::ssize(shapes) - std::ranges::count_if(shapes, has_chosen_size)) {
    folder.notes.push_back(sentence("Resized ", counted(resized, "picture"), " to ", chosen.height,
                                    "x", chosen.width, "; --image-size sets the size."));
  }
  return {};
}

inline Status decode_pictures(const std::filesystem::path& root, ImageFolder& folder) {
  const Shape shape = folder.shape;
  if (!is_supported(shape) || larger(shape.height, shape.width) > max_picture_side ||
      (shape.channels != 1 && shape.channels != 3)) {
    return invalid_option("pictures need sides of 1 to ", max_picture_side,
                          " and 1 or 3 channels, not ", shape);
  }
  const auto row_bytes = static_cast<std::size_t>(shape.size());
  SEMISUP_TRY(check_fits_in_memory(root, folder.ids.size() * row_bytes));
  folder.pixels.resize(folder.ids.size() * row_bytes);
  return for_each_picture(root, folder.ids, [&](std::size_t row, const Picture& picture) {
    return picture.decode(shape, &folder.pixels[row * row_bytes]);
  });
}

/// True if a folder named train holds folders of pictures, and so is no class.
inline bool is_split(std::span<const std::string> ids) {
  return std::ranges::any_of(ids, [](std::string_view path) {
    return folded(take_folder(path)) == "train" && !take_folder(path).empty();
  });
}

/// Keeps train/ and unlabeled/, and returns the ids in test/.
inline std::vector<std::string> take_test_part(ImageFolder& folder) {
  std::vector<std::string> test;
  std::vector<std::string> other_parts;
  for (const std::string& id : std::exchange(folder.ids, {})) {
    std::string_view path = id;
    const std::string part = folded(take_folder(path));
    if (part == "test") {
      test.push_back(id);
    } else if (part == "train" || part.empty() || means_unlabeled(part)) {
      folder.ids.push_back(id);
    } else if (!contains(other_parts, part)) {
      other_parts.push_back(part);
    }
  }
  if (!other_parts.empty()) {
    folder.notes.push_back(
        sentence("Left out ", listed(other_parts), ": not train, test or unlabeled."));
  }
  return test;
}

}  // namespace detail

/// Reads a folder that has a folder of PNG and JPEG files for each class. Pictures in unlabeled/ or
/// in no folder have no label. The class folders may also be inside train/ and test/.
inline Result<ImageFolderSet> read_image_folder(const std::filesystem::path& path,
                                                const ImageFolderOptions& options = {}) {
  ImageFolderSet set;
  SEMISUP_TRY(detail::list_pictures(path, set.train));
  const bool is_split = detail::is_split(set.train.ids);
  std::vector<std::string> test_ids;
  if (is_split) test_ids = detail::take_test_part(set.train);
  SEMISUP_TRY(detail::label_pictures(path, is_split, options, set.train));
  SEMISUP_TRY(detail::choose_shape(path, options, set.train));
  SEMISUP_TRY(detail::decode_pictures(path, set.train));
  if (test_ids.empty()) return set;
  ImageFolder& test = set.test.emplace(ImageFolder{
      .shape = set.train.shape, .class_names = set.train.class_names, .ids = std::move(test_ids)});
  SEMISUP_TRY(detail::label_pictures(path, is_split, options, test));
  SEMISUP_TRY(detail::decode_pictures(path, test));
  return set;
}

/// Reads all of a folder's pictures in the shape and with the class numbers of an earlier one; new
/// classes are appended. The options' size has no effect here.
inline Result<ImageFolder> read_image_folder_like(const std::filesystem::path& path, Shape shape,
                                                  std::span<const std::string> class_names,
                                                  const ImageFolderOptions& options = {}) {
  ImageFolder folder{.shape = shape, .class_names{class_names.begin(), class_names.end()}};
  SEMISUP_TRY(detail::list_pictures(path, folder));
  SEMISUP_TRY(detail::label_pictures(path, detail::is_split(folder.ids), options, folder));
  SEMISUP_TRY(detail::decode_pictures(path, folder));
  return folder;
}

}  // namespace semisup
