#pragma once

#include <charconv>
#include <semisup/io/text/unicode.hpp>
#include <vector>

// Any bytes as one line of valid UTF-8, which is all that a JSON header can hold.
namespace semisup::saved {

/// Writes %XX, as in a URL, for '%', control characters and bytes that are not UTF-8.
inline std::string escaped(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string line;
  while (!text.empty()) {
    const std::string_view before = text;
    if (const std::int32_t code = detail::take_code_point(text); code >= ' ' && code != '%') {
      line += detail::taken(before, text);
    } else {
      const auto byte = static_cast<unsigned char>(before.front());
      line += {'%', digits[byte / 16], digits[byte % 16]};
    }
  }
  return line;
}

inline std::string unescaped(std::string_view line) {
  std::string text;
  for (std::size_t at = 0; at < line.size(); ++at) {
    auto byte = static_cast<unsigned char>(line[at]);
    if (byte == '%' && at + 2 < line.size()) {
      std::from_chars(line.data() + at + 1, line.data() + at + 3, byte, 16);
      at += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

/// Removes and returns the first line, without its line feed.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() < text.size() ? line.size() + 1 : line.size());
  return line;
}

}  // namespace semisup::saved
