#pragma once

#include <semisup/io/table/csv.hpp>
#include <semisup/io/table/libsvm.hpp>
#include <semisup/io/table/npy.hpp>

namespace semisup {

namespace detail {

inline Result<TableFormat> find_table_format(const std::filesystem::path& path,
                                             const TableOptions& options) {
  SEMISUP_TRY(check_is_rereadable(path));
  if (is_npy(path)) return TableFormat::npy;
  Result<TextFile> file = TextFile::open(path, options.encoding);
  SEMISUP_TRY(file);
  const std::string extension =
      folded((path.extension() == ".gz" ? path.stem() : path).extension().string());
  const bool is_libsvm = extension == ".svm" || extension == ".libsvm" ||
                         extension == ".svmlight" || looks_like_libsvm(std::move(*file));
  return is_libsvm ? TableFormat::libsvm : TableFormat::csv;
}

inline std::string_view format_name(TableFormat format) {
  if (format == TableFormat::csv) return "CSV";
  return format == TableFormat::libsvm ? "LIBSVM" : ".npy";
}

/// An option that could have no effect is a mistake worth reporting.
inline Status check_table_options(const std::filesystem::path& path, TableFormat format,
                                  const TableOptions& options) {
  if (options.label_file && format != TableFormat::npy) {
    return file_error(path, 0, "--label-file goes with a .npy file, and this is ",
                      format_name(format));
  }
  const bool names_features = !(options.ignore.empty() && options.text.empty() &&
                                options.views.empty() && options.categories.empty());
  const bool names_roles = options.target || options.id || options.group;
  if (format != TableFormat::csv && (names_features || (names_roles && !options.label_file))) {
    return file_error(path, 0, "an option names a column, but a ", format_name(format),
                      " file has no column names");
  }
  return {};
}

/// An empty schema is made from the file.
inline Result<Table> read_table_with(const std::filesystem::path& path, const TableSchema& schema,
                                     const TableOptions& options) {
  const Result<TableFormat> format = find_table_format(path, options);
  SEMISUP_TRY(format);
  SEMISUP_TRY(check_table_options(path, *format, options));
  const bool is_new = schema.features == 0;
  if (!is_new && *format != schema.format) {
    return file_error(path, 0, "this is read as ", format_name(*format),
                      ", but the training data was ", format_name(schema.format));
  }
  // Built in place, because moving an Eigen 3.4 sparse matrix copies it.
  Result<Table> table;
  table->schema = schema;
  table->schema.format = *format;
  Status read;
  if (*format == TableFormat::libsvm) {
    read = read_libsvm(path, options, *table);
  } else if (*format == TableFormat::npy) {
    read = read_npy(path, options, *table);
  } else {
    read = is_new ? read_csv(path, options, *table) : read_csv_like(path, options, *table);
  }
  if (!read) table = read.error();
  return table;
}

}  // namespace detail

/// Reads a CSV, TSV, LIBSVM or .npy file, gzipped or not, by the rules in docs/data.md.
inline Result<Table> read_table(const std::filesystem::path& path,
                                const TableOptions& options = {}) {
  return detail::read_table_with(path, {}, options);
}

/// Reads more rows with the features and class numbers of an earlier table; new classes are
/// appended. Columns are matched by name, and the label column may be absent. The options that
/// choose features have no effect here.
inline Result<Table> read_table_like(const std::filesystem::path& path, const TableSchema& schema,
                                     const TableOptions& options = {}) {
  if (schema.features <= 0 || schema.features > max_sample_values || schema.first_index < 0 ||
      schema.first_index > 1) {
    return invalid_data("the schema is not that of a table that was read");
  }
  return detail::read_table_with(path, schema, options);
}

}  // namespace semisup
