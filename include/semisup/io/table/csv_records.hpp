#pragma once

#include <bit>
#include <ranges>
#include <semisup/io/text/text_file.hpp>

namespace semisup::detail {

/// Just past the quote that closes a cell, searching from inside it; npos if there is none.
inline std::size_t after_closing_quote(std::string_view text, std::size_t from) {
  std::size_t quote = text.find('"', from);
  while (quote != text.npos && text.substr(quote + 1).starts_with('"'))
    quote = text.find('"', quote + 2);
  return quote == text.npos ? quote : quote + 1;
}

/// Whether only blanks come before the first separator or line end.
inline bool is_cell_edge(const auto& letters, char separator) {
  for (const char letter : letters) {
    if (letter == separator || letter == '\n') return true;
    if (!is_blank(letter)) return false;
  }
  return true;
}

/// As TextFile::cut_part(), but the part does not end inside a quoted cell.
inline bool cut_records(TextFile& file, char separator, TextFile& part) {
  if (!file.cut_part(part)) return false;
  std::string_view text = part.unread();
  const std::size_t longest = text.size() + max_line_bytes;
  for (std::size_t at = text.find('"'); at != text.npos; at = text.find('"', at)) {
    if (!is_cell_edge(std::views::reverse(text.substr(0, at++)), separator)) continue;
    std::size_t end = after_closing_quote(text, at);
    while (end == text.npos) {
      const std::size_t searched = text.size();
      if (searched > longest || !file.lengthen(part)) return true;
      text = part.unread();
      end = after_closing_quote(text, searched);
    }
    if (is_cell_edge(text.substr(end), separator)) at = end;
  }
  return true;
}

/// Splits a part into records of trimmed cells, and skips the empty ones. Call next() until it
/// fails, then the part's status().
class CsvRecords {
 public:
  CsvRecords(TextFile& part, char separator) : file_{part}, separator_{separator} {}

  /// The cells are valid until the next call.
  bool next() {
    for (std::string_view text; file_.next(text);) {
      line_ = file_.line();
      cells_.clear();
      if (!(text.find('"') == npos ? split_plain(text) : split_quoted(text))) return false;
      if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
    }
    return false;
  }

  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  /// Where the record starts.
  [[nodiscard]] std::int64_t line() const { return line_; }

 private:
  static constexpr std::size_t npos = std::string_view::npos;

  bool too_wide() { return file_.fail(line_, "there are more than 2^20 columns"); }

  /// A bit for each separator among the first 64 bytes, found 8 bytes at a time.
  [[nodiscard]] std::uint64_t separator_bits(std::string_view text) const {
    constexpr std::uint64_t each_byte = 0x0101010101010101U;
    constexpr std::uint64_t low_bits = 0x7F * each_byte;
    std::uint64_t bits = 0;
    if (text.size() < 64 || std::endian::native != std::endian::little) {
      for (std::size_t at = 0; at < smaller<std::size_t>(text.size(), 64); ++at) {
        bits |= std::uint64_t{text[at] == separator_} << at;
      }
      return bits;
    }
    for (std::size_t at = 0; at < 64; at += 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, &text[at], 8);
      eight ^= each_byte * static_cast<std::uint8_t>(separator_);
      const std::uint64_t is_zero = ~(((eight & low_bits) + low_bits) | eight | low_bits) >> 7U;
      // The product gathers one bit from each byte in its top byte.
      bits |= is_zero * 0x0102040810204080U >> 56U << at;
    }
    return bits;
  }

  /// Cells are short and uneven, so a search for each separator would cost more than the cell.
  bool split_plain(std::string_view text) {
    std::size_t start = 0;
    for (std::size_t first = 0; first < text.size(); first += 64) {
      for (std::uint64_t bits = separator_bits(text.substr(first)); bits != 0; bits &= bits - 1) {
        const std::size_t end = first + static_cast<std::size_t>(std::countr_zero(bits));
        add_cell({text.data() + start, end - start});
        start = end + 1;
      }
      if (cells_.size() >= max_file_columns) return too_wide();
    }
    add_cell(text.substr(start));
    return true;
  }

  void add_cell(std::string_view text) {
    const std::string_view cell = trimmed(text);
    cells_.emplace_back(cell.data(), cell.size());
  }

  bool split_quoted(std::string_view text) {
    unquoted_.clear();
    ends_.clear();
    for (;; text.remove_prefix(1)) {
      if (ends_.size() == max_file_columns) return too_wide();
      if (!take_cell(text)) return false;
      ends_.push_back(unquoted_.size());
      if (text.empty()) break;
    }
    std::size_t start = 0;
    for (const std::size_t end : ends_) {
      add_cell(std::string_view{unquoted_}.substr(start, end - start));
      start = end;
    }
    return true;
  }

  /// Leaves `text` at the separator, or empty.
  bool take_cell(std::string_view& text) {
    skip_blanks(text);
    if (text.starts_with('"')) {
      const std::string_view as_written = text;
      const std::size_t start = unquoted_.size();
      const std::int64_t opened = file_.line();
      const bool closed = take_quoted(text);
      if (closed) skip_blanks(text);
      if (closed && (text.empty() || text[0] == separator_)) return true;
      if (!closed || file_.line() != opened) {
        return file_.fail(opened, "a quote opens a cell and is not closed at the cell's end");
      }
      // As in: "Good" is too strong. The quotes are part of the text.
      unquoted_.resize(start);
      text = as_written;
    }
    const std::string_view cell = text.substr(0, text.find(separator_));
    unquoted_ += cell;
    text.remove_prefix(cell.size());
    return true;
  }

  bool take_quoted(std::string_view& text) {
    text.remove_prefix(1);
    while (true) {
      const std::size_t quote = text.find('"');
      unquoted_ += text.substr(0, quote);
      if (quote == npos) {
        if (!file_.next(text)) return false;
        unquoted_ += '\n';
        continue;
      }
      text.remove_prefix(quote + 1);
      if (!text.starts_with('"')) return true;
      unquoted_ += '"';
      text.remove_prefix(1);
    }
  }

  void skip_blanks(std::string_view& text) const {
    while (!text.empty() && text[0] != separator_ && is_blank(text[0])) text.remove_prefix(1);
  }

  TextFile& file_;
  char separator_;
  std::int64_t line_{};
  std::vector<std::string_view> cells_;
  std::string unquoted_;
  std::vector<std::size_t> ends_;
};

}  // namespace semisup::detail
