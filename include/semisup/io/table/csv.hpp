#pragma once

#include <semisup/io/table/csv_encoder.hpp>
#include <semisup/io/table/csv_schema.hpp>

// A CSV file is read up to three times, so that memory holds little more than the result.
namespace semisup::detail {

/// Whether the survey's memo holds all that the schema and the roles read.
inline bool memo_serves(const CsvSurvey& survey, const TableSchema& schema,
                        const ColumnRoles& roles) {
  for (std::size_t at = 0; const ColumnSchema& column : schema.columns) {
    const bool takes_floats = is_bare_number(column) && column.origin == 0;
    if (!survey.has_text_of(roles.features[at++]) && !takes_floats) return false;
  }
  return survey.memo.is_whole() && (!roles.id || survey.has_text_of(*roles.id));
}

inline Status read_csv(const std::filesystem::path& path, const TableOptions& options,
                       Table& table) {
  const Result<CsvFile> file = CsvFile::open(path, options.encoding, target_names(options));
  SEMISUP_TRY(file);
  table.notes = file->notes();
  const ColumnFinder finder{*file};
  Result<ColumnRoles> roles = find_training_roles(*file, finder, options, table);
  SEMISUP_TRY(roles);
  const auto candidates = find_candidates(*file, finder, *roles, options, table.notes);
  SEMISUP_TRY(candidates);
  std::vector<std::size_t> may_be_numbers;
  for (const Candidate& candidate : *candidates) {
    if (!candidate.kind) may_be_numbers.push_back(candidate.source);
  }
  const auto style = find_number_style(*file, may_be_numbers, options.decimal_mark);
  SEMISUP_TRY(style);
  Result<CsvSurvey> survey = survey_rows(*file, may_be_numbers, *style);
  SEMISUP_TRY(survey);
  SEMISUP_TRY(survey_values(*file, *candidates, *survey));
  SEMISUP_TRY(plan_features(*file, *candidates, *survey, options, *roles, table));
  // Prediction finds columns by name, so each name must lead to one column.
  for (const ColumnSchema& column : table.schema.columns) SEMISUP_TRY(finder.find(column.name));
  if (const auto id = roles->id) table.schema.id = file->names()[*id];
  std::optional<CsvMemo> memo;
  if (memo_serves(*survey, table.schema, *roles)) memo = std::move(survey->memo);
  const Index rows = std::exchange(*survey, {}).rows;
  return encode_csv(*file, std::move(memo), *roles, *style, rows, options, table);
}

/// The table comes with its schema.
inline Status read_csv_like(const std::filesystem::path& path, TableOptions options, Table& table) {
  const TableSchema& schema = table.schema;
  Index features = 0;
  std::set<std::string> expected;
  for (const ColumnSchema& column : schema.columns) {
    features += column.features();
    expected.insert(folded(column.name));
  }
  if (features != schema.features)
    return invalid_data("the schema's columns do not match its width");
  const Result<CsvFile> file = CsvFile::open(path, options.encoding, expected);
  SEMISUP_TRY(file);
  table.notes = file->notes();
  const ColumnFinder finder{*file};
  if (!options.target && finder.has(schema.target)) options.target = schema.target;
  if (!options.id && finder.has(schema.id)) options.id = schema.id;
  Result<ColumnRoles> roles = find_roles(finder, options);
  SEMISUP_TRY(roles);
  std::vector<std::size_t> numbers;
  for (const ColumnSchema& column : schema.columns) {
    const Result<std::size_t> source = finder.find(column.name);
    SEMISUP_TRY(source);
    roles->features.push_back(*source);
    if (column.kind == ColumnKind::number) numbers.push_back(*source);
  }
  const auto style = find_number_style(*file, numbers, options.decimal_mark);
  SEMISUP_TRY(style);
  const Result<Index> rows = count_rows(*file);
  SEMISUP_TRY(rows);
  return encode_csv(*file, {}, *roles, *style, *rows, options, table);
}

}  // namespace semisup::detail
