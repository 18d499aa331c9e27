#pragma once

#include <semisup/io/table/npy_labels.hpp>
#include <semisup/io/table/number_summary.hpp>
#include <semisup/numeric/dense.hpp>

namespace semisup::detail {

struct NpySurvey {
  Index rows{};
  int axes{};
  std::vector<NumberSummary> columns{};
  /// The values as they are, unless the file's size does not vouch for them.
  std::optional<Matrix> values{};
};

/// Calls `body(row, column, width, numbers)` for rectangles that make up a block. Each is whole
/// rows, or a piece of one row or column.
void for_each_run(const NpyFile& file, const NpyBlock& block, const auto& body) {
  for (Index done = 0; done < std::ssize(block.numbers);) {
    const auto [row, column] = file.place(block.first + done);
    const Index left = std::ssize(block.numbers) - done;
    Index width = smaller(file.columns() - column, left);
    Index height = width == file.columns() ? left / width : 1;
    if (file.is_column_major()) {
      width = 1;
      height = smaller(file.rows() - row, left);
    }
    body(row, column, width,
         std::span{block.numbers.data() + done, static_cast<std::size_t>(width * height)});
    done += width * height;
  }
}

/// Stores `value(number, column)` for each number of a block.
void store_block(const NpyFile& file, const NpyBlock& block, Matrix& values, const auto& value) {
  for_each_run(file, block, [&](Index row, Index first, Index width, std::span<const double> run) {
    for (const double* from = run.data(); from != run.data() + run.size(); from += width) {
      float* to = row_of(values, row++) + first;
      for (Index at = 0; at < width; ++at) to[at] = static_cast<float>(value(from[at], first + at));
    }
  });
}

/// Names the first value that is too large, in a file known to have one.
inline Error find_unusable_value(const std::filesystem::path& path) {
  Result<NpyFile> file = NpyFile::open(path);
  SEMISUP_TRY(file);
  std::optional<Index> first;
  SEMISUP_TRY(file->for_each_block(no_step, [&](const NpyBlock& block) {
    const auto found = std::ranges::find_if(
        block.numbers, [](double value) { return !is_usable(value) && !std::isnan(value); });
    if (!first && found != block.numbers.end())
      first = block.first + (found - block.numbers.begin());
  }));
  const auto [row, column] = file->place(first.value_or(0));
  return file->error("row ", row, ", column ", column, " is infinite or beyond 1e30");
}

inline Status check_matrix_fits(const std::filesystem::path& path, const NpyFile& file) {
  return check_fits_in_memory(
      path, static_cast<std::uint64_t>(file.rows() * file.columns()) * sizeof(float));
}

inline Result<NpySurvey> survey_npy(const std::filesystem::path& path) {
  Result<NpyFile> file = NpyFile::open(path);
  SEMISUP_TRY(file);
  if (file->type().is_text())
    return file->error("the array holds text, but samples must be numbers");
  NpySurvey survey{file->rows(), file->axes()};
  std::optional<Matrix>& values = survey.values;
  if (file->is_large_enough() && check_matrix_fits(path, *file)) {
    values = large_matrix(file->rows(), file->columns());
  }
  NumberSummaries summaries;
  SEMISUP_TRY(file->for_each_block(
      [&](const NpyBlock& block) {
        if (values)
          store_block(*file, block, *values,
                      [](double number, Index /*column*/) { return number; });
      },
      [&](const NpyBlock& block) {
        for_each_run(*file, block, [&](Index /*row*/, Index column, Index width, auto run) {
          summaries.add(run, static_cast<std::size_t>(width), static_cast<std::size_t>(column));
        });
      }));
  while (std::ssize(survey.columns) < file->columns()) {
    const NumberSummary& column = survey.columns.emplace_back(summaries[survey.columns.size()]);
    if (column.count > 0 && !(is_usable(column.least) && is_usable(column.most))) {
      return find_unusable_value(path);
    }
  }
  return survey;
}

/// Reads the array again, with the gaps filled and the origins subtracted.
inline Status encode_npy(const std::filesystem::path& path, Index rows, Table& table) {
  const std::vector<ColumnSchema>& columns = table.schema.columns;
  Result<NpyFile> file = NpyFile::open(path);
  SEMISUP_TRY(file);
  if (file->rows() != rows || file->columns() != std::ssize(columns) || file->type().is_text()) {
    return file->error("the file changed while it was being read");
  }
  SEMISUP_TRY(check_matrix_fits(path, *file));
  Matrix& values = table.features.emplace<Matrix>(large_matrix(rows, file->columns()));
  const auto encoded = [&](double number, Index at) {
    const ColumnSchema& column = columns[static_cast<std::size_t>(at)];
    return (std::isnan(number) ? column.fill : number) - column.origin;
  };
  return file->for_each_block(
      [&](const NpyBlock& block) { store_block(*file, block, values, encoded); }, no_step);
}

/// If the table's schema has a width, the array must have it too, and labels are optional.
inline Status read_npy(const std::filesystem::path& path, const TableOptions& options,
                       Table& table) {
  TableSchema& schema = table.schema;
  Result<NpySurvey> survey = survey_npy(path);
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
  Index missing = 0;
  for (const NumberSummary& column : survey->columns) missing += survey->rows - column.count;
  if (missing > 0)
    table.notes.push_back(sentence("Used the training mean for ", counted(missing, "NaN"), "."));
  const auto is_shifted = [](const ColumnSchema& column) { return column.origin != 0; };
  if (std::optional<Matrix>& values = survey->values;
      values && missing == 0 && std::ranges::none_of(schema.columns, is_shifted)) {
    table.features = std::move(*values);
    return {};
  }
  survey->values.reset();
  return encode_npy(path, survey->rows, table);
}

}  // namespace semisup::detail
