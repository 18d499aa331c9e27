#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <semisup/io/text/unicode.hpp>

// Numbers as programs and people write them.
namespace semisup::detail {

/// The whole text as a number, or NaN. This is the inner loop of the readers, where a call or an
/// optional would cost as much as the parsing.
[[gnu::flatten]] inline double number_or_nan(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* first = text.data();
  const char* end = first + text.size();
  double value = NAN;
  const fast_float::parse_options options{fast_float::chars_format::general, decimal_mark};
  const auto read = fast_float::from_chars_advanced(first, end, value, options);
  return read.ptr == end ? value : NAN;
}

/// The whole text as a number, which may be infinite.
inline std::optional<double> plain_number(std::string_view text, char decimal_mark = '.') {
  const double value = number_or_nan(text, decimal_mark);
  if (std::isnan(value)) return std::nullopt;
  return value;
}

/// The same bound as check_samples().
inline bool is_usable(double value) { return std::abs(value) <= 1e30; }

/// Also takes 12.0 and 1.2e+01, which is how NumPy saves integers by default.
inline std::optional<std::int64_t> whole_number(std::string_view text) {
  const char* first = text.data();
  const char* end = first + text.size();
  if (int small = 0;
      text.size() < 10 && !text.empty() && std::from_chars(first, end, small).ptr == end)
    return small;
  const std::optional<double> value = plain_number(text);
  if (!value || !(std::abs(*value) < 0x1p53) || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

/// What statistics programs, databases and spreadsheets write for a value that is not there.
inline bool means_missing(std::string_view folded_text) {
  static constexpr std::array<std::string_view, 17> marks{
      "",    "?",    "na",  "n/a",     "n.a.",    "nan",   "-nan",  "null",  "<na>",
      "\\n", "#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?"};
  return std::ranges::find(marks, folded_text) != marks.end();
}

struct Quantity {
  double value{};
  /// Such as "$", "%" or "kg"; empty for a bare number.
  std::string unit{};
};

inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline std::string_view take_currency(std::string_view& text) {
  std::string_view rest = text;
  if (rest.empty() || utf8proc_category(take_code_point(rest)) != UTF8PROC_CATEGORY_SC) return {};
  const std::string_view symbol = taken(text, rest);
  text = trimmed(rest);
  return symbol;
}

inline std::string_view take_digits(std::string_view& text) {
  const std::string_view digits{text.begin(), std::ranges::find_if_not(text, is_digit)};
  text.remove_prefix(digits.size());
  return digits;
}

/// Takes a number with no sign, whose thousands may be set apart.
inline std::optional<double> take_grouped_number(std::string_view& text, char decimal_mark) {
  std::string digits{take_digits(text)};
  if (!digits.empty() && digits.size() <= 3 && digits[0] != '0' && !text.empty()) {
    const char gap = text[0];
    const bool is_gap = gap == ' ' || gap == '\'' || gap == (decimal_mark == '.' ? ',' : '.');
    for (std::string_view rest = text; is_gap && take_prefix(rest, {&gap, 1}); text = rest) {
      const std::string_view group = take_digits(rest);
      if (group.size() != 3) break;
      digits += group;
    }
  }
  if (take_prefix(text, {&decimal_mark, 1})) digits.append(".").append(take_digits(text));
  return plain_number(digits);
}

/// A number as a spreadsheet shows it: 1,234.5, (12), 12-, $12, 12% or 12 kg.
inline std::optional<Quantity> formatted_number(std::string_view text, char decimal_mark) {
  if (const auto value = plain_number(text, decimal_mark)) return Quantity{*value};
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (bracketed) text = text.substr(1, text.size() - 2);
  const auto take_minus = [&] { return take_prefix(text, "-") || take_prefix(text, "\u2212"); };
  bool negative = bracketed || take_minus();
  std::string_view unit = take_currency(text);
  negative = negative || take_minus();
  const std::optional<double> size = take_grouped_number(text, decimal_mark);
  if (!size) return std::nullopt;
  negative = negative || (text == "-" && take_minus());
  if (unit.empty()) unit = take_currency(text);
  // A space must come before a word, or 3rd and 12b would be numbers.
  if (unit.empty() && (text == "%" || take_prefix(text, " "))) unit = take_token(text);
  if (!text.empty() || (!unit.empty() && is_digit(unit[0]))) return std::nullopt;
  return Quantity{negative ? -*size : *size, std::string{unit}};
}

}  // namespace semisup::detail
