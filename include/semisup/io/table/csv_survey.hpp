#pragma once

#include <semisup/io/table/csv_census.hpp>
#include <semisup/io/table/csv_memo.hpp>
#include <semisup/io/table/csv_numbers.hpp>
#include <semisup/io/table/csv_roles.hpp>
#include <semisup/io/table/number_summary.hpp>

// What the columns of a CSV file hold, gathered before any of them becomes a feature.
namespace semisup::detail {

/// As 2024-01-31 or 31/1/24, whatever follows.
inline bool starts_with_date(std::string_view text) {
  if (const std::size_t first = take_digits(text).size(); first == 0 || first > 4) return false;
  for (const std::string_view gap : {"-", "/", "."}) {
    if (!take_prefix(text, gap)) continue;
    const std::size_t middle = take_digits(text).size();
    return middle >= 1 && middle <= 2 && take_prefix(text, gap) && !take_digits(text).empty();
  }
  return false;
}

/// What a column holds besides plain numbers.
struct OtherCells {
  std::int64_t with_unit{};
  std::int64_t with_other_mark{};
  std::int64_t texts{};
  std::int64_t dates{};
  std::string first_unit{};

  /// Gives the cell's number, or NaN.
  double add(std::string_view cell, const NumberStyle& style) {
    const auto [kind, quantity] = style.read(cell);
    if (kind == CellValue::Kind::other_decimal_mark) ++with_other_mark;
    if (kind == CellValue::Kind::text) ++(starts_with_date(cell) ? dates : texts);
    if (kind != CellValue::Kind::number) return NAN;
    if (!quantity.unit.empty() && with_unit++ == 0) first_unit = quantity.unit;
    return quantity.value;
  }

  void add(const OtherCells& later) {
    if (with_unit == 0) first_unit = later.first_unit;
    with_unit += later.with_unit;
    with_other_mark += later.with_other_mark;
    texts += later.texts;
    dates += later.dates;
  }
};

struct ColumnSurvey : OtherCells {
  NumberSummary numbers{};
  /// Whether the memo has a float in place of some of its text.
  bool has_floats{};
  /// How often each level or word occurs.
  std::unordered_map<std::string, std::int64_t> values{};

  [[nodiscard]] std::int64_t filled() const {
    return numbers.count + with_other_mark + texts + dates;
  }
  /// A few words among numbers are mistakes to report, not a reason to make categories.
  [[nodiscard]] bool is_numeric() const { return numbers.count + with_other_mark >= texts + dates; }
  [[nodiscard]] bool is_dates() const { return 2 * dates > filled(); }
};

struct CsvSurvey {
  Index rows{};
  /// One for each of the file's columns.
  std::vector<ColumnSurvey> columns{};
  CsvMemo memo{};

  [[nodiscard]] bool has_text_of(std::size_t column) const {
    return memo.is_whole() && !columns[column].has_floats;
  }
};

/// One thread's survey of some rows.
struct SurveyBatch {
  struct Column {
    bool may_be_number{};
    bool has_floats{};
  };

  RowCensus census{};
  CsvBatch rows{};
  /// For each cell; NaN where there is none. They are summed in the file's order.
  std::vector<double> numbers{};
  std::vector<Column> columns{};
  std::vector<OtherCells> others{};

  void start(std::size_t width, std::span<const std::size_t> may_be_numbers) {
    columns.resize(width);
    others.resize(width);
    for (const std::size_t column : may_be_numbers) columns[column].may_be_number = true;
  }

  void add(Cells cells, std::int64_t line, NumberStyle style) {
    numbers.resize(numbers.size() + cells.size(), NAN);
    const std::span row = std::span{numbers}.last(cells.size());
    rows.add(cells, line, [&, this](std::size_t column, std::string_view cell) {
      if (!columns[column].may_be_number) return NAN;
      const double plain = style.plain(cell);
      row[column] = std::isnan(plain) ? others[column].add(cell, style) : plain;
      // The first column may turn out to hold the ids.
      if (!is_usable(plain) || column == 0) return NAN;
      columns[column].has_floats = true;
      return static_cast<float>(plain);
    });
  }

  void empty_into(CsvSurvey& survey, NumberSummaries& summaries) {
    if (numbers.empty()) return;
    summaries.add(numbers, columns.size());
    for (std::size_t column = 0; column < columns.size(); ++column) {
      survey.columns[column].add(std::exchange(others[column], {}));
      survey.columns[column].has_floats |= columns[column].has_floats;
    }
    survey.memo.add(rows);
    rows.clear();
    numbers.clear();
  }
};

inline Result<CsvSurvey> survey_rows(const CsvFile& file,
                                     std::span<const std::size_t> may_be_numbers,
                                     NumberStyle style) {
  CsvSurvey survey{.columns = std::vector<ColumnSurvey>(file.names().size())};
  RowCensus census;
  NumberSummaries summaries;
  SEMISUP_TRY(file.for_each_batch<SurveyBatch>(
      [&](SurveyBatch& batch, Cells cells, std::int64_t line) {
        if (batch.columns.empty()) batch.start(cells.size(), may_be_numbers);
        batch.add(cells, line, style);
        return batch.census.add(file, cells, line);
      },
      [&](SurveyBatch& batch) {
        batch.empty_into(survey, summaries);
        return census.take(file, batch.census);
      }));
  const Result<Index> rows = census.finish(file);
  SEMISUP_TRY(rows);
  survey.rows = *rows;
  for (const std::size_t column : may_be_numbers)
    survey.columns[column].numbers = summaries[column];
  return survey;
}

/// Counts levels and words. It reads the file again only if the memo lacks their text.
inline Status survey_values(const CsvFile& file, std::span<const Candidate> candidates,
                            CsvSurvey& survey) {
  std::vector<Candidate> wanted;
  bool is_in_memo = true;
  for (const Candidate& candidate : candidates) {
    const ColumnSurvey& column = survey.columns[candidate.source];
    if (!candidate.kind && (column.is_numeric() || column.is_dates())) continue;
    wanted.push_back(candidate);
    is_in_memo = is_in_memo && survey.has_text_of(candidate.source);
  }
  if (wanted.empty()) return {};
  const auto count_values = [&](Cells cells, const auto&... /*rest*/) -> Status {
    for (const Candidate& candidate : wanted) {
      auto& values = survey.columns[candidate.source].values;
      const std::string_view cell = cells[candidate.source];
      if (candidate.kind == ColumnKind::text) {
        for_each_word(cell, [&](const std::string& word) { ++values[word]; });
      } else if (values.size() <= max_category_levels) {
        if (const std::string level = label_key(cell); !level.empty()) ++values[level];
      }
    }
    return {};
  };
  return is_in_memo ? survey.memo.for_each_row(count_values) : file.for_each_row(count_values);
}

}  // namespace semisup::detail
