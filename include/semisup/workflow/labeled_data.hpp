#pragma once

#include <semisup/io/data_kind.hpp>
#include <semisup/io/image_folder.hpp>
#include <semisup/io/svhn.hpp>
#include <semisup/io/table.hpp>
#include <semisup/numeric/owned_samples.hpp>
#include <semisup/workflow/read_options.hpp>

// One form for the data of every reader.
namespace semisup {

struct LabeledData {
  OwnedSamples samples{};
  /// Positions in `class_names`.
  std::vector<Label> labels{};
  std::vector<std::string> class_names{};
  /// One for each row, or empty.
  std::vector<std::string> ids{};
  std::vector<std::string> groups{};
  std::vector<int> views{};
  /// For a table.
  std::optional<TableSchema> schema{};
  std::vector<std::string> notes{};

  [[nodiscard]] int rows() const { return static_cast<int>(labels.size()); }
};

struct DataFiles {
  LabeledData train;
  /// A folder's own test part.
  std::optional<LabeledData> test{};
};

namespace detail {

inline ImageFolderOptions for_folder(const ReadOptions& options) {
  return {options.image_height, options.image_width, options.table.unlabeled_values,
          options.table.class_values};
}

inline Result<LabeledData> labeled_data(Result<Table> read, std::optional<Shape> shape) {
  SEMISUP_TRY(read);
  const auto table = std::make_shared<Table>(std::move(*read));
  Samples samples = table->samples();
  if (shape && *shape != samples.shape) {
    const Shape given = samples.shape;
    samples = reshaped(samples, *shape);
    if (samples.defect != nullptr) {
      return invalid_data("cannot read rows of ", given, " values as ", *shape, ": ",
                          samples.defect);
    }
  }
  return LabeledData{
      {samples, table},         std::move(table->labels), std::move(table->class_names),
      std::move(table->ids),    std::move(table->groups), std::move(table->views),
      std::move(table->schema), std::move(table->notes)};
}

inline LabeledData labeled_data(ImageFolder read) {
  const auto pixels = std::make_shared<std::vector<std::uint8_t>>(std::move(read.pixels));
  return {.samples = {view(*pixels, read.shape), pixels},
          .labels = std::move(read.labels),
          .class_names = std::move(read.class_names),
          .ids = std::move(read.ids),
          .notes = std::move(read.notes)};
}

/// These files number their classes, so a number is its own name. `names` are the classes so far.
inline LabeledData labeled_data(Images read, std::vector<std::string> names = {}) {
  ImageFolder folder{read.shape, std::move(read.pixels)};
  std::map<int, int> positions;
  for (const int number : read.labels) positions[number] = 0;
  for (auto& [number, position] : positions) {
    const std::string name = std::to_string(number);
    position = static_cast<int>(std::ranges::find(names, name) - names.begin());
    if (position == std::ssize(names)) names.push_back(name);
  }
  for (const int number : read.labels) folder.labels.emplace_back(positions[number]);
  folder.class_names = std::move(names);
  return labeled_data(std::move(folder));
}

inline Status check_applies(const std::filesystem::path& path, DataKind kind,
                            const ReadOptions& options) {
  const TableOptions& table = options.table;
  const bool for_tables = table.target || table.id || table.group || table.label_file ||
                          table.decimal_mark || options.row_shape ||
                          !(table.ignore.empty() && table.text.empty() && table.views.empty() &&
                            table.categories.empty() && table.encoding.empty());
  if (for_tables && kind != DataKind::table)
    return file_error(path, 0, "an option is for tables, but these are images");
  if (options.image_height != 0 && kind != DataKind::image_folder) {
    return file_error(path, 0, "--image-size is for a folder of PNG and JPEG files");
  }
  const bool names_labels = !(table.unlabeled_values.empty() && table.class_values.empty());
  if (names_labels && kind != DataKind::table && kind != DataKind::image_folder) {
    return file_error(
        path, 0,
        "every row of this format has a class; choose the labeled ones with --labeled-rows");
  }
  return {};
}

inline Result<ImageSet> read_numbered_images(const std::filesystem::path& path, DataKind kind) {
  return kind == DataKind::svhn_set ? read_svhn_set(path) : read_image_set(path);
}

}  // namespace detail

/// Reads any of the formats in docs/data.md.
inline Result<DataFiles> read_data(const std::filesystem::path& path,
                                   const ReadOptions& options = {}) {
  const DataKind kind = find_data_kind(path);
  SEMISUP_TRY(detail::check_applies(path, kind, options));
  DataFiles files;
  if (kind == DataKind::table) {
    Result<LabeledData> table =
        detail::labeled_data(read_table(path, options.table), options.row_shape);
    SEMISUP_TRY(table);
    files.train = std::move(*table);
  } else if (kind == DataKind::image_folder) {
    Result<ImageFolderSet> set = read_image_folder(path, detail::for_folder(options));
    SEMISUP_TRY(set);
    files.train = detail::labeled_data(std::move(set->train));
    if (auto& test = set->test) files.test = detail::labeled_data(std::move(*test));
  } else {
    Result<ImageSet> set = detail::read_numbered_images(path, kind);
    SEMISUP_TRY(set);
    files.train = detail::labeled_data(std::move(set->train));
    if (auto& test = set->test)
      files.test = detail::labeled_data(std::move(*test), files.train.class_names);
  }
  return files;
}

/// What is needed to read more rows as a model's training rows were read.
struct DataForm {
  Shape shape{};
  std::vector<std::string> class_names{};
  std::optional<TableSchema> schema{};
};

/// Reads rows to test on or to predict. Known classes keep their numbers. Of a folder of IDX files,
/// CIFAR-10 batches or SVHN files, it reads the test part if there is one.
inline Result<LabeledData> read_data_like(const std::filesystem::path& path, const DataForm& form,
                                          const ReadOptions& options = {}) {
  const DataKind kind = find_data_kind(path);
  std::error_code failure;
  static_cast<void>(status(path, failure));
  if (failure) return detail::file_error(path, 0, failure.message());
  if (form.schema.has_value() != (kind == DataKind::table)) {
    return detail::file_error(
        path, 0,
        form.schema ? "these are images, but the training data was a table"
                    : "this is read as a table, but the model has no table's columns");
  }
  if (form.schema) {
    return detail::labeled_data(read_table_like(path, *form.schema, options.table),
                                form.shape.is_flat() ? std::nullopt : std::optional{form.shape});
  }
  if (kind == DataKind::image_folder) {
    Result<ImageFolder> folder =
        read_image_folder_like(path, form.shape, form.class_names, detail::for_folder(options));
    SEMISUP_TRY(folder);
    return detail::labeled_data(std::move(*folder));
  }
  Result<ImageSet> set = detail::read_numbered_images(path, kind);
  SEMISUP_TRY(set);
  auto& [train, test] = *set;
  return detail::labeled_data(std::move(test).value_or(std::move(train)), form.class_names);
}

}  // namespace semisup
