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

/// Lets the first rows vote: 1.5 and 1,234.5 can be read in only one way, but 1.234 in two.
inline Result<NumberStyle> find_number_style(const CsvFile& file,
                                             std::span<const std::size_t> columns,
                                             std::optional<char> given_mark) {
  if (given_mark) {
    if (*given_mark == '.' || *given_mark == ',') return NumberStyle{*given_mark, true};
    return invalid_option("the decimal mark must be '.' or ','");
  }
  int for_point = 0;
  int for_comma = 0;
  std::optional<Error> doubt;
  for (const CsvFile::Record& record : file.head()) {
    for (const std::size_t column : columns) {
      if (column >= record.cells.size()) continue;
      const std::string cell = folded(record.cells[column]);
      const auto with_point = formatted_number(cell, '.');
      const auto with_comma = formatted_number(cell, ',');
      for_point += with_point && !with_comma ? 1 : 0;
      for_comma += with_comma && !with_point ? 1 : 0;
      // Semicolons are the sign of a country where a point may set thousands apart.
      const bool is_doubtful =
          cell.find_first_of(file.separator() == ';' ? ",." : ",") != cell.npos;
      if (!doubt && with_point && with_comma && is_doubtful) {
        doubt =
            file.error(record.line, in_quotes(cell), " in column ", in_quotes(file.names()[column]),
                       " may be a fraction or thousands; give --decimal-mark '.' or ','");
      }
    }
  }
  if (for_point + for_comma > 0) return NumberStyle{for_comma > for_point ? ',' : '.', true};
  if (doubt) return *doubt;
  return NumberStyle{};
}

}  // namespace semisup::detail
