#pragma once

#include <utf8proc.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

// UTF-8 text: checking it, comparing it loosely and splitting it into words.
namespace semisup::detail {

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Control characters count, since fixed-width exports pad with NUL.
inline bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

inline std::string_view trimmed(std::string_view text) {
  // Most text has nothing to trim, and GCC vectorizes the loops, which makes them slow to enter.
  if (text.empty() || !(is_blank(text.front()) || is_blank(text.back()))) return text;
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns the first run of characters that are not blank.
inline std::string_view take_token(std::string_view& text) {
  text = trimmed(text);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(length);
  return token;
}

inline bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::uint64_t eight = 0; text.size() >= 8; text.remove_prefix(8), bits |= eight) {
    std::memcpy(&eight, text.data(), 8);
  }
  for (const char letter : text) bits |= static_cast<unsigned char>(letter);
  return (bits & 0x8080808080808080U) == 0;
}

/// Removes and returns the first code point of text that is not empty; a stray byte gives -1.
inline std::int32_t take_code_point(std::string_view& text) {
  std::int32_t code = -1;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &code);
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return code;
}

/// The start of `text` that was removed to leave `rest`.
inline std::string_view taken(std::string_view text, std::string_view rest) {
  return text.substr(0, text.size() - rest.size());
}

inline bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (!text.empty()) {
    if (take_code_point(text) < 0) return false;
  }
  return true;
}

/// The same for texts that differ only in case, spacing, width or the encoding of accents.
inline std::string folded(std::string_view text) {
  std::unique_ptr<std::uint8_t, void (*)(void*)> normalized{nullptr, &std::free};
  if (!is_ascii(text)) {
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                        UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    std::uint8_t* bytes = nullptr;
    const auto length = utf8proc_map(reinterpret_cast<const std::uint8_t*>(text.data()),
                                     std::ssize(text), &bytes, options);
    normalized.reset(bytes);
    if (length >= 0) text = {reinterpret_cast<char*>(bytes), static_cast<std::size_t>(length)};
  }
  std::string result;
  for (const char letter : trimmed(text)) {
    if (!is_blank(letter)) {
      result += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    } else if (result.back() != ' ') {
      result += ' ';
    }
  }
  return result;
}

/// Calls `body(word)` for each folded run of letters and digits. Chinese and Japanese put no spaces
/// between words, so each of their characters counts as one, and so does an emoji.
template <class Body>
void for_each_word(std::string_view text, const Body& body) {
  const std::string plain = folded(text);
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) body(word);
    word.clear();
  };
  for (std::string_view rest = plain; !rest.empty();) {
    const std::string_view before = rest;
    const std::int32_t code = take_code_point(rest);
    const utf8proc_category_t category = utf8proc_category(code);
    const bool in_word = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
    const bool alone =
        category == UTF8PROC_CATEGORY_SO || (in_word && code >= 0x3040 && code <= 0x9FFF);
    if (alone || !in_word) end_word();
    if (alone || in_word) word += taken(before, rest);
    if (alone) end_word();
  }
  end_word();
}

}  // namespace semisup::detail
