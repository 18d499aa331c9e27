#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <semisup/core/config.hpp>
#include <semisup/io/text/unicode.hpp>

// Numbers as programs and people write them.
namespace semisup::detail {

/// Appends the digits at `at` to `number`, and gives their end. Too many wrap around.
inline const char* read_digits(const char* at, const char* end, std::uint64_t& number) {
  for (; at != end && is_digit(*at); ++at) number = 10 * number + static_cast<unsigned>(*at - '0');
  return at;
}

/// A double holds any number of this many digits exactly.
inline constexpr std::size_t exact_digits = 15;

/// Of one to three digits, or else -1. A loop would be mispredicted in a table of pixels or counts.
SEMISUP_INLINE int small_number(std::string_view text) {
  static constexpr std::array<std::array<int, 2>, 4> weights{{{}, {0, 0}, {10, 0}, {100, 10}}};
  if (text.empty() || text.size() >= weights.size()) return -1;
  const char first = text.front();
  const char middle = text[text.size() / 2];
  const char last = text.back();
  if (!is_digit(first) || !is_digit(middle) || !is_digit(last)) return -1;
  const auto [first_weight, middle_weight] = weights[text.size()];
  return (first - '0') * first_weight + (middle - '0') * middle_weight + (last - '0');
}

[[gnu::flatten, gnu::noinline]] inline double any_number_or_nan(std::string_view text,
                                                                char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* first = text.data();
  const char* end = first + text.size();
  double value = NAN;
  const fast_float::parse_options options{fast_float::chars_format::general, decimal_mark};
  const auto read = fast_float::from_chars_advanced(first, end, value, options);
  return read.ptr == end ? value : NAN;
}

/// The whole text as a number, or NaN. This is the inner loop of the readers, so it takes short
/// decimals itself: one division of exact numbers rounds correctly, and the sign needs no branch.
SEMISUP_INLINE double number_or_nan(std::string_view text, char decimal_mark = '.') {
  static constexpr std::array<double, exact_digits> powers{
      1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  static constexpr std::array<double, 2> signs{1, -1};
  if (text.empty() || text.size() > exact_digits) return any_number_or_nan(text, decimal_mark);
  if (const int small = small_number(text); small >= 0) return small;
  const auto minus = static_cast<std::size_t>(text[0] == '-');
  const char* end = text.data() + text.size();
  std::uint64_t digits = 0;
  const char* mark = read_digits(text.data() + minus, end, digits);
  const auto value = [&] {
    return signs[minus] * static_cast<double>(static_cast<std::int64_t>(digits));
  };
  if (mark != text.data() + minus) {
    if (mark == end) return value();
    if (*mark == decimal_mark && read_digits(mark + 1, end, digits) == end) {
      return value() / powers[static_cast<std::size_t>(end - mark - 1)];
    }
  }
  return any_number_or_nan(text, decimal_mark);
}

/// The whole text as a number, which may be infinite.
inline std::optional<double> plain_number(std::string_view text, char decimal_mark = '.') {
  const double value = number_or_nan(text, decimal_mark);
  if (std::isnan(value)) return std::nullopt;
  return value;
}

/// The same bound as check_samples().
inline bool is_usable(double value) { return std::abs(value) <= 1e30; }

inline bool is_whole(double value) {
  return std::abs(value) < 0x1p53 && value == std::floor(value);
}

/// Also takes 12.0 and 1.2e+01, which is how NumPy saves integers by default.
inline std::optional<std::int64_t> whole_number(std::string_view text) {
  const double value = number_or_nan(text);
  if (!is_whole(value)) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

/// As whole_number(take_token(text)), but in one pass if the token is digits. NaN stands for none,
/// because an optional would cost as much as the parsing.
SEMISUP_INLINE double take_whole_number(std::string_view& text) {
  const char* first = text.data() + (text.starts_with(' ') ? 1 : 0);
  const char* end = text.data() + text.size();
  std::uint64_t digits = 0;
  const char* rest = read_digits(first, end, digits);
  const auto length = static_cast<std::size_t>(rest - first);
  if (length == 0 || length > exact_digits || (rest != end && !is_blank(*rest))) {
    const double value = number_or_nan(take_token(text));
    return is_whole(value) ? value : NAN;
  }
  text = {rest, end};
  return static_cast<double>(digits);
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
