#pragma once

#include <semisup/io/table/csv_roles.hpp>
#include <semisup/io/table/npy_file.hpp>

// The file that labels the rows of a .npy array: another array, a table, or a label on each line.
namespace semisup::detail {

/// NaN gives nothing.
inline std::string label_of_number(double value) {
  if (std::isnan(value)) return {};
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), &digits.back(), value, std::chars_format::general, 16);
  return digits.data();
}

inline Status read_label_array(const std::filesystem::path& path, LabelColumn& labels) {
  Result<NpyFile> file = NpyFile::open(path);
  SEMISUP_TRY(file);
  if (file->columns() != 1) {
    return file->error("expected one label for each row, not ", file->columns(),
                       "; for one-hot rows, save their argmax");
  }
  const NpyType& type = file->type();
  std::unordered_map<std::uint64_t, Index> first_row_by_bits;
  const auto add_block = [&](const NpyBlock& block) -> Status {
    for (const double number : block.numbers) {
      const auto [entry, is_new] =
          first_row_by_bits.try_emplace(std::bit_cast<std::uint64_t>(number), labels.rows());
      if (is_new) {
        SEMISUP_TRY(labels.add(label_of_number(number), 0));
      } else {
        labels.repeat(entry->second);
      }
    }
    for (std::size_t at = 0; type.is_text() && at < block.bytes.size(); at += type.bytes) {
      const std::string text = type.text(&block.bytes[at]);
      if (!is_utf8(text))
        return file->error("the label of row ", labels.rows(), " is not valid Unicode");
      SEMISUP_TRY(labels.add(trimmed(text), 0));
    }
    return {};
  };
  Status added;
  SEMISUP_TRY(file->for_each_block(no_step, [&](const NpyBlock& block) {
    if (added) added = add_block(block);
  }));
  return added;
}

inline Status read_label_table(const CsvFile& file, const TableOptions& options,
                               LabelColumn& labels, Table& table) {
  table.notes.insert(table.notes.end(), file.notes().begin(), file.notes().end());
  const Result<ColumnRoles> roles = find_training_roles(file, ColumnFinder{file}, options, table);
  SEMISUP_TRY(roles);
  return file.for_each_row(
      [&](Cells cells, std::int64_t line) { return roles->collect(cells, line, labels, table); });
}

/// An empty line is a row with no label, unless it comes after the last row.
inline Status read_label_lines(const std::filesystem::path& path, const TableOptions& options,
                               Index rows, LabelColumn& labels) {
  Result<TextFile> file = TextFile::open(path, options.encoding);
  SEMISUP_TRY(file);
  for (std::string_view line; file->next(line);) {
    line = trimmed(line);
    if (line.size() > 1 && line.starts_with('"') && line.ends_with('"')) {
      line = trimmed(line.substr(1, line.size() - 2));
    }
    const bool is_header = file->line() == 1 && target_names(options).contains(folded(line));
    if (is_header || (line.empty() && labels.rows() >= rows)) continue;
    SEMISUP_TRY(labels.add(line, file->line()));
  }
  return file->status();
}

inline Status read_labels_into(const std::filesystem::path& path, const TableOptions& options,
                               Index rows, LabelColumn& labels, Table& table) {
  SEMISUP_TRY(check_is_rereadable(path));
  const bool is_array = is_npy(path);
  if (!is_array) {
    const Result<CsvFile> file = CsvFile::open(path, options.encoding, target_names(options));
    SEMISUP_TRY(file);
    if (file->names().size() > 1) return read_label_table(*file, options, labels, table);
  }
  if (options.id || options.group) {
    return file_error(path, 0, "--id and --group need a label file that is a table with columns");
  }
  return is_array ? read_label_array(path, labels) : read_label_lines(path, options, rows, labels);
}

inline Status read_npy_labels(const std::filesystem::path& path, const TableOptions& options,
                              Index rows, Table& table) {
  LabelColumn labels{path};
  SEMISUP_TRY(read_labels_into(path, options, rows, labels, table));
  if (labels.rows() != rows) {
    return file_error(path, 0, "there are labels for ", counted(labels.rows(), "row"),
                      ", but the array has ", rows, "; give each row a label or an empty line");
  }
  return labels.finish(options, table);
}

}  // namespace semisup::detail
