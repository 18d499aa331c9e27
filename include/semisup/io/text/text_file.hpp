#pragma once

#include <iconv.h>

#include <semisup/io/input_file.hpp>
#include <semisup/io/limits.hpp>
#include <semisup/io/text/messages.hpp>

namespace semisup::detail {

/// The lines of a file as UTF-8, whatever ends them. Call next() until it fails, then status().
class TextFile {
 public:
  /// `encoding` is a name that iconv knows. A byte-order mark overrules it; the default is UTF-8.
  static Result<TextFile> open(const std::filesystem::path& path, std::string encoding = {}) {
    Result<InputFile> input = InputFile::open(path);
    SEMISUP_TRY(input);
    TextFile file{path, std::move(*input)};
    SEMISUP_TRY(file.input_.append_to(file.raw_, 4));
    const std::string start{file.raw_.begin(), file.raw_.end()};
    if (start == "PK\3\4" || start == "\xD0\xCF\x11\xE0") {
      return file.error("this is a workbook or an archive such as .npz; save it as CSV or .npy");
    }
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) encoding = "UTF-16";
    if (start.starts_with("\xEF\xBB\xBF")) {
      file.raw_.erase(file.raw_.begin(), file.raw_.begin() + 3);
    } else if (!encoding.empty()) {
      iconv_t decoder = iconv_open("UTF-8", encoding.c_str());
      if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
        return file.error("the encoding ", in_quotes(encoding), " is unknown");
      }
      file.decoder_.reset(decoder);
    }
    return file;
  }

  /// The line is valid until the next call.
  bool next(std::string_view& line) {
    std::size_t end = text_.find('\n', start_);
    while (end == std::string::npos) {
      text_.erase(0, std::exchange(start_, 0));
      const std::size_t searched = text_.size();
      if (searched > max_line_bytes) return fail(line_ + 1, "the line is longer than 256 MiB");
      if (!read_more()) {
        if (!status_ || text_.empty()) return false;
        text_ += '\n';
      }
      end = text_.find('\n', searched);
    }
    line = std::string_view{text_}.substr(start_, end - start_);
    start_ = end + 1;
    ++line_;
    return is_utf8(line) || fail(line_, wrong_encoding);
  }

  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] std::int64_t line() const { return line_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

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

  TextFile(std::filesystem::path path, InputFile input)
      : path_{std::move(path)}, input_{std::move(input)} {}

  bool read_more() {
    const Result<std::uint64_t> count = input_.append_to(raw_, chunk_bytes_);
    chunk_bytes_ = smaller(2 * chunk_bytes_, 1U << 18U);
    if (!count) status_ = count.error();
    if (!count || raw_.empty()) return false;
    const std::size_t before = text_.size();
    if (decoder_) {
      decode();
      // Bytes that cannot be decoded stay in front, so the lines before them are counted first.
      if (text_.size() == before) return fail(line_ + 1, wrong_encoding);
    } else {
      text_ += as_text(raw_);
      raw_.clear();
    }
    unify_line_ends(before);
    return true;
  }

  void decode() {
    std::size_t unread = raw_.size();
    std::size_t room = 4 * unread;
    text_.resize(text_.size() + room);
    char* from = reinterpret_cast<char*>(raw_.data());
    char* to = text_.data() + text_.size() - room;
    iconv(decoder_.get(), &from, &unread, &to, &room);
    text_.resize(text_.size() - room);
    raw_.erase(raw_.begin(), raw_.end() - static_cast<std::ptrdiff_t>(unread));
  }

  void unify_line_ends(std::size_t from) {
    std::size_t to = from;
    while (from < text_.size()) {
      if (after_return_ && text_[from] == '\n') ++from;
      const std::size_t end = smaller(text_.find('\r', from), text_.size());
      if (to != from) std::memmove(&text_[to], &text_[from], end - from);
      to += end - from;
      after_return_ = end < text_.size();
      if (after_return_) text_[to++] = '\n';
      from = end + 1;
    }
    text_.resize(to);
  }

  std::filesystem::path path_;
  InputFile input_;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> decoder_{nullptr, &iconv_close};
  std::vector<std::uint8_t> raw_;
  std::string text_;
  /// It grows, so that a look at the first lines costs little.
  unsigned chunk_bytes_{256};
  std::size_t start_{};
  std::int64_t line_{};
  bool after_return_{};
  Status status_;
};

}  // namespace semisup::detail
