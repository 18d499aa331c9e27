#pragma once

#include <optional>
#include <semisup/io/limits.hpp>
#include <semisup/io/text/text_decoder.hpp>

namespace semisup::detail {

/// The lines of a file, or of a part that was cut from one, as UTF-8. Call next() until it fails,
/// then status().
class TextFile {
 public:
  /// See TextDecoder for `encoding`.
  static Result<TextFile> open(const std::filesystem::path& path, std::string encoding = {}) {
    Result<TextDecoder> decoder = TextDecoder::open(path, std::move(encoding));
    SEMISUP_TRY(decoder);
    TextFile file;
    file.path_ = path;
    file.decoder_ = std::move(*decoder);
    return file;
  }

  /// The line is valid until the next call.
  bool next(std::string_view& line) {
    line = whole_line();
    if (line.empty()) {
      if (status_) status_ = ending_;
      return false;
    }
    skip_line(line);
    line.remove_suffix(1);
    return is_utf8(line) || fail(line_, wrong_encoding);
  }

  /// Makes `part` a file of the next lines, with their numbers, for another thread to read. A
  /// failure to read comes as a last part with no lines.
  bool cut_part(TextFile& part) {
    if (!ending_ || (whole_line().empty() && ending_)) return false;
    const std::size_t end = text_.rfind('\n') + 1;
    part.path_ = path_;
    part.line_ = line_;
    part.start_ = std::exchange(start_, 0);
    part.status_ = {};
    part.ending_ = ending_;
    part.text_.swap(text_);
    text_.assign(part.text_, end);
    part.text_.resize(end);
    line_ += count_lines(part.unread());
    return true;
  }

  /// Moves one more line to the part last cut.
  bool lengthen(TextFile& part) {
    const std::string_view line = whole_line();
    part.ending_ = ending_;
    if (line.empty()) return false;
    part.text_ += line;
    skip_line(line);
    return true;
  }

  /// Of a part.
  [[nodiscard]] std::string_view unread() const { return std::string_view{text_}.substr(start_); }
  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] std::int64_t line() const { return line_; }
  [[nodiscard]] std::uint64_t file_bytes() const { return decoder_ ? decoder_->file_bytes() : 0; }

  /// An error on the line last read.
  template <class... Parts>
  [[nodiscard]] Error error(const Parts&... cause) const {
    return file_error(path_, line_, cause...);
  }

  /// Ends the reading with an error.
  bool fail(std::int64_t line, std::string_view cause) {
    if (status_) status_ = file_error(path_, line, cause);
    return false;
  }

 private:
  static constexpr std::string_view wrong_encoding =
      "the text is not in the expected encoding; save it as UTF-8, or name a table's encoding, as "
      "in --encoding windows-1252";

  /// Counters of one byte let the compiler compare a whole register at once.
  static std::int64_t count_lines(std::string_view text) {
    std::int64_t lines = 0;
    for (std::size_t first = 0; first < text.size(); first += 128) {
      std::uint8_t some = 0;
      for (const char letter : text.substr(first, 128)) some += letter == '\n' ? 1 : 0;
      lines += some;
    }
    return lines;
  }

  void skip_line(std::string_view line) {
    start_ += line.size();
    ++line_;
  }

  /// The next line with its '\n'; empty if there is none.
  std::string_view whole_line() {
    std::size_t end = unread().find('\n');
    while (end == std::string::npos) {
      const std::size_t searched = unread().size();
      if (!read_more()) return {};
      end = text_.find('\n', searched);
    }
    return unread().substr(0, end + 1);
  }

  /// Puts the unfinished line first in `text_`, and more text after it.
  bool read_more() {
    if (!decoder_ || !ending_) return false;
    text_.erase(0, std::exchange(start_, 0));
    const Result<TextDecoder::Outcome> outcome =
        text_.size() > max_line_bytes
            ? file_error(path_, line_ + 1, "the line is longer than 256 MiB")
            : decoder_->append_to(text_);
    if (!outcome) {
      ending_ = outcome.error();
    } else if (*outcome == TextDecoder::Outcome::undecodable) {
      ending_ = file_error(path_, line_ + 1, wrong_encoding);
    } else if (*outcome == TextDecoder::Outcome::ended && !text_.empty()) {
      text_ += '\n';
    }
    if (!ending_) text_.clear();
    return ending_ && (*outcome == TextDecoder::Outcome::more || !text_.empty());
  }

  std::filesystem::path path_;
  /// A part has none.
  std::optional<TextDecoder> decoder_;
  std::string text_;
  std::size_t start_{};
  std::int64_t line_{};
  Status status_;
  /// Why no line follows those in `text_`. It becomes the status once they are read.
  Status ending_;
};

}  // namespace semisup::detail
