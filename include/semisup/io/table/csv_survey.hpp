#pragma once

#include <semisup/io/table/csv_batch.hpp>
#include <semisup/io/table/csv_memo.hpp>
#include <semisup/io/table/csv_numbers.hpp>
#include <semisup/io/table/number_summary.hpp>
#include <semisup/numeric/parallel.hpp>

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

struct ColumnSurvey {
  NumberSummary numbers{};
  std::int64_t with_unit{};
  std::int64_t with_other_mark{};
  std::int64_t texts{};
  std::int64_t dates{};
  std::string first_unit{};
  /// How often each level or word occurs.
  std::unordered_map<std::string, std::int64_t> values{};

  /// Gives the cell's value if it is a plain and usable number, or else NaN.
  float add(std::string_view cell, const NumberStyle& style) {
    if (const double value = style.plain(cell); !std::isnan(value)) {
      numbers.add(value);
      return is_usable(value) ? static_cast<float>(value) : NAN;
    }
    const CellValue value = style.read(cell);
    if (value.kind == CellValue::Kind::number) {
      numbers.add(value.quantity.value);
      if (!value.quantity.unit.empty() && with_unit++ == 0) first_unit = value.quantity.unit;
    }
    if (value.kind == CellValue::Kind::other_decimal_mark) ++with_other_mark;
    if (value.kind == CellValue::Kind::text) ++(starts_with_date(cell) ? dates : texts);
    return NAN;
  }

  [[nodiscard]] std::int64_t filled() const {
    return numbers.count + with_other_mark + texts + dates;
  }
  /// A few words among numbers are mistakes to report, not a reason to make categories.
  [[nodiscard]] bool is_numeric() const { return numbers.count + with_other_mark >= texts + dates; }
  [[nodiscard]] bool is_dates() const { return 2 * dates > filled(); }
};

struct CsvSurvey {
  Index rows{};
  /// One for each candidate.
  std::vector<ColumnSurvey> columns{};
};

/// Threads take different columns, so each column still sees its cells in order.
inline void survey_batch(CsvBatch& batch, std::span<const Candidate> candidates,
                         const NumberStyle& style, CsvSurvey& survey, CsvMemo* memo) {
  if (batch.rows() == 0) return;
  const std::size_t width = batch.cells(0).size();
  std::vector<float> parsed(batch.rows() * width, NAN);
  const auto add_columns = [&](Range some) {
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      for (Index k = some.begin; k < some.end; ++k) {
        const std::size_t source = candidates[k].source;
        if (candidates[k].kind) continue;
        parsed[row * width + source] = survey.columns[k].add(batch.cells(row)[source], style);
      }
    }
  };
  for_each_block(std::ssize(candidates), add_columns,
                 larger<Index>(std::ssize(candidates) / 8, 16));
  for (std::size_t row = 0; memo != nullptr && row < batch.rows(); ++row) {
    parsed[row * width] = NAN;  // It may turn out to hold the ids.
    memo->add(batch.cells(row), ParsedCells{parsed}.subspan(row * width, width), batch.line(row));
  }
  batch.clear();
}

/// Counts the rows, and refuses those that are plainly not data. `memo` may be null.
inline Result<CsvSurvey> survey_rows(const CsvFile& file, std::span<const Candidate> candidates,
                                     const NumberStyle& style, CsvMemo* memo) {
  static constexpr std::array<std::string_view, 5> total_names{"total", "totals",
                                                               "total:", "grand total", "sum"};
  CsvSurvey survey{.columns = std::vector<ColumnSurvey>(candidates.size())};
  std::int64_t first_total_line = 0;
  std::int64_t last_line = 0;
  CsvBatch batch{file.names().size()};
  SEMISUP_TRY(file.for_each_row([&](Cells cells, std::int64_t line) -> Status {
    if (++survey.rows > max_file_rows) return file.error(line, "there are more than 2^30 rows");
    if (std::ranges::equal(cells, file.names()) && !plain_number(cells.back())) {
      return file.error(line, "the header is repeated here; remove this line");
    }
    last_line = line;
    if (first_total_line == 0 && contains(total_names, folded(cells[0]))) first_total_line = line;
    if (candidates.empty() && memo == nullptr) return {};
    if (!batch.has_room_for(cells)) survey_batch(batch, candidates, style, survey, memo);
    batch.add(cells, line);
    return {};
  }));
  survey_batch(batch, candidates, style, survey, memo);
  if (survey.rows == 0) return file.error(file.header_line(), "there are no rows below the header");
  if (first_total_line == last_line && survey.rows > 2) {
    return file.error(last_line, "the last row looks like a total, not a sample; remove it");
  }
  return survey;
}

/// Reads the file again, if any column has levels or words.
inline Status survey_values(const CsvFile& file, std::span<const Candidate> candidates,
                            CsvSurvey& survey) {
  std::vector<std::size_t> wanted;
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    const ColumnSurvey& column = survey.columns[k];
    if (candidates[k].kind || !(column.is_numeric() || column.is_dates())) wanted.push_back(k);
  }
  if (wanted.empty()) return {};
  return file.for_each_row([&](Cells cells, std::int64_t /*line*/) -> Status {
    for (const std::size_t k : wanted) {
      auto& values = survey.columns[k].values;
      const std::string_view cell = cells[candidates[k].source];
      if (candidates[k].kind == ColumnKind::text) {
        for_each_word(cell, [&](const std::string& word) { ++values[word]; });
      } else if (values.size() <= max_category_levels) {
        if (const std::string level = label_key(cell); !level.empty()) ++values[level];
      }
    }
    return {};
  });
}

}  // namespace semisup::detail
