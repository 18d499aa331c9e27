#pragma once

#include <semisup/io/table/csv_survey.hpp>

// Decides from a survey which columns become features, and how.
namespace semisup::detail {

inline bool is_named_like_id(const std::string& name) {
  static constexpr std::array<std::string_view, 8> whole{"id",  "index", "idx", "row",
                                                         "uid", "uuid",  "#",   "unnamed: 0"};
  const std::string key = folded(name);
  const bool is_camel_case = (name.ends_with("Id") || name.ends_with("ID")) && name.size() > 2 &&
                             name[name.size() - 3] >= 'a';
  return contains(whole, key) || is_camel_case || key.starts_with("id_") || key.ends_with("_id") ||
         key.ends_with(" id") || key.ends_with("-id") || key.ends_with(".id");
}

struct Omission {
  std::string_view reason;
  bool can_be_id{};
};

/// Why a column would do harm or nothing as a feature. An id does harm because files are often
/// sorted by class.
inline std::optional<Omission> omission_of(const std::string& name, const Candidate& candidate,
                                           const ColumnSurvey& column, Index rows) {
  constexpr Index few = 20;
  const auto levels = std::ssize(column.values);
  if (candidate.kind ? levels == 0 : column.filled() == 0) return Omission{"empty"};
  if (candidate.kind == ColumnKind::text) return std::nullopt;
  if (column.values.size() > max_category_levels) {
    return Omission{"too many different values; for free text, use --text", true};
  }
  if (candidate.kind) return std::nullopt;
  if (column.is_dates()) return Omission{"dates, which are used only if given as numbers"};
  if (column.is_numeric()) {
    if (candidate.view || !column.numbers.all_whole) return std::nullopt;
    if (column.numbers.count == rows && column.numbers.is_consecutive() &&
        (rows >= few || is_named_like_id(name) || name == CsvFile::default_name(0))) {
      return Omission{"a row number", true};
    }
    if (!is_named_like_id(name)) return std::nullopt;
    return Omission{"named like an id; to use it, rename it or give --categories", true};
  }
  if (levels == 1 && column.filled() == rows) return Omission{"the same text in every row"};
  if (2 * levels > column.filled() && (levels > few || (levels == column.filled() && levels > 3))) {
    return Omission{"most values differ, as ids do; for free text, use --text", true};
  }
  return std::nullopt;
}

/// The most frequent values, in bytewise order.
inline std::vector<std::string> kept_values(const ColumnSurvey& column) {
  std::vector<std::pair<std::int64_t, std::string_view>> ranked;
  ranked.reserve(column.values.size());
  for (const auto& [value, count] : column.values) ranked.emplace_back(-count, value);
  std::ranges::sort(ranked);
  std::vector<std::string> values(smaller(ranked.size(), max_vocabulary));
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = ranked[k].second;
  std::ranges::sort(values);
  return values;
}

inline ColumnSchema describe_column(const std::string& name, const Candidate& candidate,
                                    const ColumnSurvey& column) {
  if (candidate.kind || !column.is_numeric()) {
    return {.name = name,
            .kind = candidate.kind.value_or(ColumnKind::category),
            .values = kept_values(column)};
  }
  return {.name = name,
          .origin = column.numbers.origin(),
          .fill = column.numbers.mean(),
          .unit = 2 * column.with_unit > column.numbers.count ? column.first_unit : ""};
}

/// Numbers, then categories, then each text; the ranks may have gaps.
inline std::size_t block_rank(const Candidate& candidate, ColumnKind kind) {
  if (candidate.view) return static_cast<std::size_t>(*candidate.view);
  return kind == ColumnKind::text ? 2 + candidate.source : static_cast<std::size_t>(kind);
}

/// Sets the schema's width, and whether its rows are sparse.
inline Status measure_schema(const CsvFile& file, Table& table) {
  constexpr Index most_dense_levels = 256;
  TableSchema& schema = table.schema;
  Index features = 0;
  Index levels = 0;
  std::vector<std::string> categories;
  for (const ColumnSchema& column : schema.columns) {
    features += column.features();
    levels += std::ssize(column.values);
    schema.is_sparse |= column.kind == ColumnKind::text || levels > most_dense_levels;
    if (column.kind == ColumnKind::category) categories.push_back(column.name);
    if (column.values.size() == max_vocabulary) {
      table.notes.push_back(
          sentence("Kept the 2^20 most frequent words of ", in_quotes(column.name), "."));
    }
  }
  if (features > max_sample_values) return file.error(0, "there are more than 2^27 features");
  schema.features = static_cast<int>(features);
  if (!categories.empty()) {
    table.notes.push_back(sentence("Read as categories: ", listed(categories), "."));
  }
  return {};
}

/// Fills in the table's schema and the roles' features, and may find an id column.
inline Status plan_features(const CsvFile& file, std::span<const Candidate> candidates,
                            const CsvSurvey& survey, const TableOptions& options,
                            ColumnRoles& roles, Table& table) {
  std::map<std::size_t, std::vector<std::pair<std::size_t, ColumnSchema>>> blocks;
  std::map<std::string_view, std::vector<std::string>> omitted;
  for (const Candidate& candidate : candidates) {
    const ColumnSurvey& found = survey.columns[candidate.source];
    const std::string& name = file.names()[candidate.source];
    if (const auto omission = omission_of(name, candidate, found, survey.rows)) {
      omitted[omission->reason].push_back(name);
      const bool is_id = candidate.source == 0 || is_named_like_id(name);
      if (!roles.id && omission->can_be_id && is_id) roles.id = candidate.source;
      continue;
    }
    ColumnSchema column = describe_column(name, candidate, found);
    const std::size_t rank = block_rank(candidate, column.kind);
    blocks[rank].emplace_back(candidate.source, std::move(column));
  }
  std::string left_out;
  for (const auto& [reason, names] : omitted) {
    table.notes.push_back(sentence("Left out ", listed(names), ": ", reason, "."));
    left_out += " " + table.notes.back();
  }
  for (std::size_t view = 0; view < options.views.size(); ++view) {
    if (blocks.contains(view)) continue;
    return file.error(file.header_line(), "no feature column starts with ",
                      in_quotes(options.views[view]), "; the columns are ", listed(file.names()));
  }
  if (blocks.empty()) return file.error(0, "no column is left to learn from.", left_out);
  for (int block = 0; auto& [rank, columns] : blocks) {
    for (auto& [source, column] : columns) {
      column.block = block;
      roles.features.push_back(source);
      table.schema.columns.push_back(std::move(column));
    }
    ++block;
  }
  return measure_schema(file, table);
}

}  // namespace semisup::detail
