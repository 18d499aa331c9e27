#pragma once

#include <semisup/io/input_file.hpp>
#include <semisup/io/limits.hpp>
#include <semisup/io/number_type.hpp>
#include <semisup/io/pipeline.hpp>
#include <semisup/io/text/numbers.hpp>

// NumPy's format: a magic string, a version, the length of a Python dictionary that describes the
// array, that dictionary, then the values. xtensor's reader is not used, because it allocates what
// the header claims and takes neither gzip nor strings.
namespace semisup::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

inline bool is_npy(const std::filesystem::path& path) {
  Result<InputFile> file = InputFile::open(path);
  std::vector<std::uint8_t> start;
  return file && file->append_to(start, npy_magic.size()) && as_text(start) == npy_magic;
}

/// A dtype, such as "<f4". Its kind may also be 'S' or 'U', for strings of any length.
struct NpyType : NumberType {
  static std::optional<NpyType> parse(std::string_view name) {
    if (name.size() < 3 || name.find_first_of("<>|") != 0) return std::nullopt;
    const std::int64_t size = whole_number(name.substr(2)).value_or(0);
    if (size < 1 || size > 4096) return std::nullopt;
    const char kind = name[1];
    const NpyType type{
        {kind, static_cast<std::size_t>(kind == 'U' ? 4 * size : size), name[0] == '>'}};
    const bool is_integer = kind == 'i' || kind == 'u' || kind == 'b';
    const bool is_number =
        (is_integer || (kind == 'f' && size > 1)) && size <= 8 && std::has_single_bit(type.bytes);
    return is_number || type.is_text() ? std::optional{type} : std::nullopt;
  }

  [[nodiscard]] bool is_text() const { return kind == 'S' || kind == 'U'; }

  /// A string, which may not be valid UTF-8.
  [[nodiscard]] std::string text(const std::uint8_t* at) const {
    if (kind == 'S') return std::string{as_text({at, bytes})};
    std::string text;
    for (std::size_t k = 0; k < bytes; k += 4) {
      const auto code =
          is_big_endian ? load<std::int32_t, std::endian::big>(at + k) : load<std::int32_t>(at + k);
      std::array<std::uint8_t, 4> letter{};
      const auto length = utf8proc_encode_char(code, letter.data());
      text += as_text({letter.data(), static_cast<std::size_t>(length)});
    }
    return text;
  }
};

/// A run of an array's values, in the file's order.
struct NpyBlock {
  /// How many came before.
  Index first{};
  std::vector<std::uint8_t> bytes{};
  /// Unless the array holds text.
  std::vector<double> numbers{};
};

/// An array seen as a matrix: its first axis gives the rows, and the others the columns.
class NpyFile {
 public:
  static Result<NpyFile> open(const std::filesystem::path& path) {
    Result<InputFile> input = InputFile::open(path);
    SEMISUP_TRY(input);
    NpyFile file{path, std::move(*input)};
    const Result<std::string> dictionary = file.read_dictionary();
    SEMISUP_TRY(dictionary);
    SEMISUP_TRY(file.parse_dictionary(*dictionary));
    return file;
  }

  [[nodiscard]] const NpyType& type() const { return type_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] int axes() const { return axes_; }
  [[nodiscard]] bool is_column_major() const { return is_column_major_; }

  /// The row and column of the value that `count` others come before.
  [[nodiscard]] std::pair<Index, Index> place(Index count) const {
    if (is_column_major_) return {count % rows_, count / rows_};
    return {count / columns_, count % columns_};
  }

  /// Whether the file's size vouches for the values that its header claims.
  [[nodiscard]] bool is_large_enough() const {
    return input_.size() / type_.bytes >= static_cast<std::uint64_t>(rows_ * columns_);
  }

  /// Calls `work(block)` on any thread, then `keep(block)` in order; once per open().
  template <class Work, class Keep>
  Status for_each_block(const Work& work, const Keep& keep) {
    Index done = 0;
    Status read;
    const auto take = [&, this](NpyBlock& block) {
      if (!read || done == rows_ * columns_) return false;
      read = read_block(block, done);
      return static_cast<bool>(read);
    };
    const auto convert = [&, this](NpyBlock& block) {
      if (!type_.is_text()) type_.convert(block.bytes, block.numbers);
      work(block);
    };
    const Status kept =
        run_pipeline<NpyBlock>(input_.size(), take, convert, [&](const NpyBlock& block) {
          keep(block);
          return Status{};
        });
    SEMISUP_TRY(first_error(kept, read));
    std::string extra;
    SEMISUP_TRY(input_.append_to(extra, 1));
    if (extra.empty()) return {};
    return error("the file holds more than the one array that its header describes");
  }

  template <class... Parts>
  [[nodiscard]] Error error(const Parts&... cause) const {
    return file_error(path_, 0, cause...);
  }

 private:
  NpyFile(std::filesystem::path path, InputFile input)
      : path_{std::move(path)}, input_{std::move(input)} {}

  Status read_block(NpyBlock& block, Index& done) {
    // With its doubles, a block stays in the cache.
    const auto size = static_cast<Index>(type_.bytes);
    const Index count =
        smaller((Index{1} << 19U) / larger<Index>(size, 8), rows_ * columns_ - done);
    block.first = done;
    block.bytes.resize(static_cast<std::size_t>(count * size));
    const Result<std::size_t> got = input_.read(block.bytes.data(), block.bytes.size());
    SEMISUP_TRY(got);
    done += static_cast<Index>(*got) / size;
    if (*got == block.bytes.size()) return {};
    return error("the file is cut off after ", done, " of the ", rows_ * columns_,
                 " values that its header claims");
  }

  Result<std::string> read_dictionary() {
    const Error cut_off = error("the file is cut off in its header");
    std::vector<std::uint8_t> bytes;
    SEMISUP_TRY(input_.append_to(bytes, 10));
    if (bytes.size() < 10) return cut_off;
    const int version = bytes[6];
    if (!as_text(bytes).starts_with(npy_magic) || version < 1 || version > 3) {
      return error("this is not a .npy file of version 1 to 3");
    }
    if (version > 1) SEMISUP_TRY(input_.append_to(bytes, 2));
    bytes.resize(12);
    const auto length = load<std::uint32_t>(&bytes[8]);
    if (length > UINT16_MAX) return error("the header is longer than 64 KiB");
    bytes.clear();
    SEMISUP_TRY(input_.append_to(bytes, length));
    if (bytes.size() < length) return cut_off;
    return std::string{as_text(bytes)};
  }

  /// What follows the key and its colon.
  static std::string_view entry(std::string_view dictionary, std::string_view key) {
    const std::size_t colon = dictionary.find(':', dictionary.find(key));
    return colon == std::string_view::npos ? "" : trimmed(dictionary.substr(colon + 1));
  }

  Status parse_dictionary(std::string_view dictionary) {
    std::string_view name = entry(dictionary, "descr");
    if (take_prefix(name, "'") || take_prefix(name, "\""))
      name = name.substr(0, name.find_first_of("'\""));
    const std::optional<NpyType> type = NpyType::parse(name);
    if (!type) {
      return error("the array's type is ", in_quotes(name),
                   "; save numbers with astype(float), or labels with astype(str)");
    }
    type_ = *type;
    is_column_major_ = entry(dictionary, "fortran_order").starts_with("True");
    std::string_view shape = entry(dictionary, "shape");
    if (!take_prefix(shape, "(")) return error("the header gives no shape");
    for (; axes_ == 0 || !shape.starts_with(')'); ++axes_) {
      const std::int64_t size = whole_number(take_digits(shape)).value_or(0);
      if (size == 0) return error("the array has no rows or no columns");
      if (size > (axes_ == 0 ? max_file_rows : static_cast<Index>(max_file_columns) / columns_)) {
        return error("the header claims more than the limit of 2^30 rows or 2^20 columns");
      }
      (axes_ == 0 ? rows_ : columns_) *= size;
      take_prefix(shape, ",");
      shape = trimmed(shape);
    }
    if (is_column_major_ && axes_ > 2) {
      return error("an array with more than two axes must be in C order; use ascontiguousarray");
    }
    return {};
  }

  std::filesystem::path path_;
  InputFile input_;
  NpyType type_;
  bool is_column_major_{};
  Index rows_{1};
  Index columns_{1};
  int axes_{};
};

}  // namespace semisup::detail
