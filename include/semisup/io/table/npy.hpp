#pragma once

#include <semisup/io/table/npy_labels.hpp>
#include <semisup/io/table/number_summary.hpp>
#include <semisup/numeric/dense.hpp>

namespace semisup::detail {

struct NpySurvey {
  Index rows{};
  int axes{};
  std::vector<NumberSummary> columns{};
  /// The values, if they are known to need no change under a schema made from `columns`.
  std::optional<Matrix> values{};
};

/// One quick pass for the usual array: floats with none missing. Whatever else it finds, it leaves
/// to the two passes that can say what is wrong.
inline std::optional<NpySurvey> read_plain_npy(const std::filesystem::path& path) {
  Result<NpyFile> file = NpyFile::open(path);
  if (!file || !file->holds_matrix()) return std::nullopt;
  const Index rows = file->rows();
  const Index width = file->columns();
  if (!check_fits_in_memory(path, sizeof(float) * rows * width)) return std::nullopt;
  Matrix values = large_matrix(rows, width);
  Eigen::ArrayXf least = Eigen::ArrayXf::Constant(width, largest_float);
  Eigen::ArrayXf most = -least;
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(width);
  const Index block = ceil_div(Index{1} << 16U, width);
  for (Index first = 0; first < rows; first += block) {
    const Index end = smaller(first + block, rows);
    if (!file->read_rows(row_of(values, first), end - first)) return std::nullopt;
    for (Index row = first; row < end; ++row) {
      const auto own = Eigen::ArrayXf::Map(row_of(values, row), width);
      least = least.min(own);
      most = most.max(own);
      sums += own.cast<double>();
    }
  }
  if (!file->is_at_end()) return std::nullopt;
  NpySurvey survey{rows, file->axes(), {}, std::move(values)};
  for (Index at = 0; at < width; ++at) {
    const NumberSummary column{rows, least[at], most[at], sums[at], false};
    const bool usable =
        is_usable(column.least) && is_usable(column.most) && !std::isnan(column.sum);
    if (!usable || column.origin() != 0) return std::nullopt;
    survey.columns.push_back(column);
  }
  return survey;
}

/// Reads the whole array and keeps none of it, which also proves the header before any allocation.
inline Result<NpySurvey> survey_npy(const std::filesystem::path& path) {
  Result<NpyFile> file = NpyFile::open(path);
  SEMISUP_TRY(file);
  const NpyType type = file->type();
  if (type.is_text()) return file->error("the array holds text, but samples must be numbers");
  NpySurvey survey{file->rows(), file->axes()};
  Status usable;
  SEMISUP_TRY(file->for_each_value([&](Index row, Index column, const std::uint8_t* bytes) {
    if (row == 0) survey.columns.emplace_back();
    const double value = type.number(bytes);
    if (is_usable(value)) {
      survey.columns[static_cast<std::size_t>(column)].add(value);
    } else if (usable && !std::isnan(value)) {
      usable = file->error("row ", row, ", column ", column, " is infinite or beyond 1e30");
    }
  }));
  SEMISUP_TRY(usable);
  return survey;
}

inline Status encode_npy(const std::filesystem::path& path, Index rows, Table& table) {
  const std::vector<ColumnSchema>& columns = table.schema.columns;
  Result<NpyFile> file = NpyFile::open(path);
  SEMISUP_TRY(file);
  const NpyType type = file->type();
  if (file->rows() != rows || file->columns() != std::ssize(columns) || type.is_text()) {
    return file->error("the file changed while it was being read");
  }
  SEMISUP_TRY(check_fits_in_memory(
      path, static_cast<std::uint64_t>(rows) * columns.size() * sizeof(float)));
  Matrix& values = table.features.emplace<Matrix>(large_matrix(rows, file->columns()));
  std::int64_t missing = 0;
  SEMISUP_TRY(file->for_each_value([&](Index row, Index at, const std::uint8_t* bytes) {
    const ColumnSchema& column = columns[static_cast<std::size_t>(at)];
    const double value = type.number(bytes);
    missing += std::isnan(value) ? 1 : 0;
    values(row, at) = static_cast<float>((std::isnan(value) ? column.fill : value) - column.origin);
  }));
  if (missing > 0)
    table.notes.push_back(sentence("Used the training mean for ", counted(missing, "NaN"), "."));
  return {};
}

/// If the table's schema has a width, the array must have it too, and labels are optional.
inline Status read_npy(const std::filesystem::path& path, const TableOptions& options,
                       Table& table) {
  TableSchema& schema = table.schema;
  std::optional<NpySurvey> plain = read_plain_npy(path);
  Result<NpySurvey> survey = plain ? std::move(*plain) : survey_npy(path);
  SEMISUP_TRY(survey);
  const auto width = static_cast<int>(survey->columns.size());
  if (schema.features == 0) {
    if (!options.label_file)
      return file_error(path, 0, "an array holds no labels; give them with --label-file");
    schema.features = width;
    for (const NumberSummary& column : survey->columns) {
      schema.columns.push_back({.origin = column.origin(), .fill = column.mean()});
    }
  } else if (width != schema.features) {
    return file_error(path, 0, "a row has ", counted(width, "value"), ", but in training it had ",
                      schema.features);
  }
  if (survey->axes > 2) {
    table.notes.push_back(
        sentence("Each sample's ", survey->axes - 1, " axes are read as one row."));
  }
  if (options.label_file) {
    SEMISUP_TRY(read_npy_labels(*options.label_file, options, survey->rows, table));
  } else {
    table.labels.resize(static_cast<std::size_t>(survey->rows));
    table.class_names = schema.class_names;
  }
  const auto is_shifted = [](const ColumnSchema& column) { return column.origin != 0; };
  if (std::optional<Matrix>& values = survey->values;
      values && std::ranges::none_of(schema.columns, is_shifted)) {
    table.features = std::move(*values);
    return {};
  }
  survey->values.reset();
  return encode_npy(path, survey->rows, table);
}

}  // namespace semisup::detail
