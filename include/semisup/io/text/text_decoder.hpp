#pragma once

#include <iconv.h>

#include <semisup/io/input_file.hpp>
#include <semisup/io/text/messages.hpp>

namespace semisup::detail {

/// Gives a file's text as UTF-8 with '\n' for each line end, a chunk at a time.
class TextDecoder {
 public:
  enum class Outcome : std::uint8_t { more, ended, undecodable };

  /// `encoding` is a name that iconv knows. A byte-order mark overrules it; the default is UTF-8.
  static Result<TextDecoder> open(const std::filesystem::path& path, std::string encoding) {
    Result<InputFile> input = InputFile::open(path);
    SEMISUP_TRY(input);
    TextDecoder decoder{std::move(*input)};
    std::string& start = decoder.raw_;
    SEMISUP_TRY(decoder.input_.append_to(start, 4));
    if (start == "PK\3\4" || start == "\xD0\xCF\x11\xE0") {
      return file_error(path, 0,
                        "this is a workbook or an archive such as .npz; save it as CSV or .npy");
    }
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) encoding = "UTF-16";
    if (start.starts_with("\xEF\xBB\xBF")) {
      start.erase(0, 3);
    } else if (!encoding.empty()) {
      iconv_t converter = iconv_open("UTF-8", encoding.c_str());
      if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return file_error(path, 0, "the encoding ", in_quotes(encoding), " is unknown");
      }
      decoder.converter_.reset(converter);
    }
    return decoder;
  }

  Result<Outcome> append_to(std::string& text) {
    const std::size_t before = text.size();
    const std::size_t chunk = std::exchange(chunk_bytes_, smaller(2 * chunk_bytes_, 1U << 18U));
    if (converter_) {
      SEMISUP_TRY(input_.append_to(raw_, chunk));
      convert(text);
    } else {
      text += std::exchange(raw_, {});
      SEMISUP_TRY(input_.append_to(text, chunk));
    }
    // Bytes that cannot be decoded stay in front, so the lines before them come out first.
    if (text.size() == before) return raw_.empty() ? Outcome::ended : Outcome::undecodable;
    unify_line_ends(text, before);
    return Outcome::more;
  }

  [[nodiscard]] std::uint64_t file_bytes() const { return input_.size(); }

 private:
  explicit TextDecoder(InputFile input) : input_{std::move(input)} {}

  void convert(std::string& text) {
    std::size_t unread = raw_.size();
    std::size_t room = 4 * unread;
    text.resize(text.size() + room);
    char* from = raw_.data();
    char* to = text.data() + text.size() - room;
    iconv(converter_.get(), &from, &unread, &to, &room);
    text.resize(text.size() - room);
    raw_.erase(0, raw_.size() - unread);
  }

  void unify_line_ends(std::string& text, std::size_t from) {
    std::size_t to = from;
    while (from < text.size()) {
      if (after_return_ && text[from] == '\n') ++from;
      const std::size_t end = smaller(text.find('\r', from), text.size());
      if (to != from) std::memmove(&text[to], &text[from], end - from);
      to += end - from;
      after_return_ = end < text.size();
      if (after_return_) text[to++] = '\n';
      from = end + 1;
    }
    text.resize(to);
  }

  InputFile input_;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter_{nullptr,
                                                                               &iconv_close};
  std::string raw_;
  /// It grows, so that a look at the first lines costs little.
  unsigned chunk_bytes_{256};
  bool after_return_{};
};

}  // namespace semisup::detail
