#pragma once

#include <semisup/io/table/csv_file.hpp>

namespace semisup::detail {

/// What one cell holds, in a file with a given decimal mark.
struct CellValue {
  enum class Kind : std::uint8_t { missing, number, other_decimal_mark, text };
  Kind kind{};
  Quantity quantity{};
};

/// The decimal mark of a file. When nothing has shown it, 1.234 is a fraction and 1,234 is refused.
struct NumberStyle {
  char mark{'.'};
  bool is_certain{};

  /// The quick way, for nearly all cells of a numeric column. NaN means: ask read().
  [[nodiscard]] double plain(std::string_view cell) const { return number_or_nan(cell, mark); }

  [[nodiscard]] CellValue read(std::string_view cell) const {
    const std::string text = folded(cell);
    if (means_missing(text) || text == "-" || text == "." || text == "none") return {};
    if (text[0] >= 'a' && text[0] <= 'z' && !text.starts_with("inf"))
      return {CellValue::Kind::text};
    std::optional<Quantity> number = formatted_number(text, mark);
    if (number && (is_certain || text.find(',') == std::string::npos)) {
      return {CellValue::Kind::number, std::move(*number)};
    }
    const bool is_number = number || formatted_number(text, mark == '.' ? ',' : '.');
    return {is_number ? CellValue::Kind::other_decimal_mark : CellValue::Kind::text};
  }
};

/// The first of these columns' cells in the first rows that passes the test; null if none does.
std::pair<const CsvFile::Record*, std::size_t> find_in_head(const CsvFile& file,
                                                            std::span<const std::size_t> columns,
                                                            const auto& test) {
  for (const CsvFile::Record& record : file.head()) {
    for (const std::size_t column : columns) {
      if (column < record.cells.size() && test(record.cells[column])) return {&record, column};
    }
  }
  return {};
}

/// Lets the first rows vote: 1.5 and 1,234.5 can be read in only one way, but 1.234 in two.
inline Result<NumberStyle> find_number_style(const CsvFile& file,
                                             std::span<const std::size_t> columns,
                                             std::optional<char> given_mark) {
  if (given_mark) {
    if (*given_mark == '.' || *given_mark == ',') return NumberStyle{*given_mark, true};
    return invalid_option("the decimal mark must be '.' or ','");
  }
  const auto is_number = [](const std::string& cell, char mark) {
    return plain_number(cell, mark) || formatted_number(folded(cell), mark);
  };
  const auto votes = [&](char mark, char other, int enough) {
    int count = 0;
    find_in_head(file, columns, [&](const std::string& cell) {
      return !is_number(cell, other) && is_number(cell, mark) && ++count == enough;
    });
    return count;
  };
  const int for_comma = votes(',', '.', INT32_MAX);
  const int for_point = votes('.', ',', larger(for_comma, 1));
  if (for_point + for_comma > 0) return NumberStyle{for_comma > for_point ? ',' : '.', true};
  // Semicolons are the sign of a country where a point may set thousands apart.
  const std::string_view doubtful = file.separator() == ';' ? ",." : ",";
  const auto [record, column] = find_in_head(file, columns, [&](const std::string& cell) {
    return folded(cell).find_first_of(doubtful) != std::string::npos && is_number(cell, '.');
  });
  if (record != nullptr) {
    return file.error(record->line, in_quotes(folded(record->cells[column])), " in column ",
                      in_quotes(file.names()[column]),
                      " may be a fraction or thousands; give --decimal-mark '.' or ','");
  }
  return NumberStyle{};
}

}  // namespace semisup::detail
