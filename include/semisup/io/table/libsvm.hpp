#pragma once

#include <semisup/io/table/label_column.hpp>
#include <semisup/io/table/sparse_rows.hpp>
#include <semisup/io/text/text_file.hpp>

// A line is a label, then index:value pairs, then perhaps a comment after '#'.
namespace semisup::detail {

struct LibsvmRow {
  /// Empty if the line starts with a pair.
  std::string_view label{};
  std::vector<std::pair<std::int64_t, float>> pairs{};
};

inline std::string_view without_comment(std::string_view line) {
  return trimmed(line.substr(0, line.find('#')));
}

/// Reads the file's current line, and sorts its pairs.
inline Status parse_libsvm_row(const TextFile& file, std::string_view line, LibsvmRow& row) {
  row.pairs.clear();
  std::string_view rest = line;
  row.label = take_token(rest);
  if (row.label.find(':') != std::string_view::npos) {
    row.label = {};
    rest = line;
  }
  if (row.label.find(',') != std::string_view::npos) {
    return file.error("the row has several labels, ", in_quotes(row.label), "; it may have one");
  }
  while (!rest.empty()) {
    const std::string_view token = take_token(rest);
    if (token.starts_with("qid:")) continue;
    std::string_view after_index = token;
    const double index = number_or_nan(take_digits(after_index));
    const double value = take_prefix(after_index, ":") ? number_or_nan(after_index) : NAN;
    if (!is_whole(index) || std::isnan(value))
      return file.error("expected index:value, not ", in_quotes(token));
    if (index >= max_sample_values) {
      return file.error("the index ", static_cast<std::int64_t>(index), " is 2^27 or more");
    }
    if (!is_usable(value)) return file.error(in_quotes(token), " is infinite or beyond 1e30");
    row.pairs.emplace_back(static_cast<std::int64_t>(index), static_cast<float>(value));
  }
  if (!std::ranges::is_sorted(row.pairs)) std::ranges::sort(row.pairs);
  const auto twice =
      std::ranges::adjacent_find(row.pairs, {}, [](auto pair) { return pair.first; });
  if (twice != row.pairs.end()) return file.error("the index ", twice->first, " occurs twice");
  return {};
}

/// True if most of the first lines hold pairs and nothing else but a label.
inline bool looks_like_libsvm(TextFile file) {
  int with_pairs = 0;
  int others = 0;
  LibsvmRow row;
  for (std::string_view line; with_pairs + others < 9 && file.line() < 1000 && file.next(line);) {
    if (!parse_libsvm_row(file, without_comment(line), row)) {
      ++others;
    } else if (!row.pairs.empty()) {
      ++with_pairs;
    }
  }
  return with_pairs > others;
}

/// If the table's schema has a width, the rows get that width.
inline Status read_libsvm(const std::filesystem::path& path, const TableOptions& options,
                          Table& table) {
  Result<TextFile> file = TextFile::open(path, options.encoding);
  SEMISUP_TRY(file);
  TableSchema& schema = table.schema;
  const bool is_fixed = schema.features > 0;
  SparseRows rows;
  LabelColumn labels{path};
  LibsvmRow row;
  std::int64_t last_index = -1;
  std::int64_t unseen = 0;
  for (std::string_view line; file->next(line);) {
    line = without_comment(line);
    if (line.empty()) continue;
    SEMISUP_TRY(parse_libsvm_row(*file, line, row));
    SEMISUP_TRY(labels.add(row.label, file->line()));
    for (const auto& [index, value] : row.pairs) {
      if (index < schema.first_index) {
        if (is_fixed) return file->error("there is an index 0, but training counted from 1");
        schema.first_index = 0;
      }
      if (is_fixed && index - schema.first_index >= schema.features) {
        ++unseen;
      } else {
        rows.add(index, value);
      }
      last_index = larger(last_index, index);
    }
    SEMISUP_TRY(rows.end_row(path, file->line()));
  }
  SEMISUP_TRY(file->status());
  if (!is_fixed) schema.features = static_cast<int>(last_index + 1 - schema.first_index);
  if (labels.rows() == 0 || schema.features <= 0) {
    return file_error(path, 0, "the file has no index:value pairs");
  }
  for (int& column : rows.columns) column -= schema.first_index;
  schema.is_sparse = true;
  rows.copy_to(table.features.emplace<SparseMatrix>(), schema.features);
  if (unseen > 0) {
    table.notes.push_back(sentence("Left out ", counted(unseen, "value"),
                                   " of features that training did not have."));
  }
  return labels.finish(options, table);
}

}  // namespace semisup::detail
