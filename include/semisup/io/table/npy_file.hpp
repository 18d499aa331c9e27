#pragma once

#include <bit>
#include <semisup/core/eigen.hpp>
#include <semisup/io/input_file.hpp>
#include <semisup/io/limits.hpp>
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

/// A dtype, such as "<f4".
struct NpyType {
  bool is_big_endian{};
  /// f, i, u or b for numbers; S or U for strings.
  char kind{};
  std::size_t bytes{};

  static std::optional<NpyType> parse(std::string_view name) {
    if (name.size() < 3 || name.find_first_of("<>|") != 0) return std::nullopt;
    const std::int64_t size = whole_number(name.substr(2)).value_or(0);
    if (size < 1 || size > 4096) return std::nullopt;
    const char kind = name[1];
    const NpyType type{name[0] == '>', kind,
                       static_cast<std::size_t>(kind == 'U' ? 4 * size : size)};
    const bool is_integer = kind == 'i' || kind == 'u' || kind == 'b';
    const bool is_number =
        (is_integer || (kind == 'f' && size > 1)) && size <= 8 && std::has_single_bit(type.bytes);
    return is_number || type.is_text() ? std::optional{type} : std::nullopt;
  }

  [[nodiscard]] bool is_text() const { return kind == 'S' || kind == 'U'; }

  template <class Stored>
  [[nodiscard]] Stored load(const std::uint8_t* at) const {
    std::array<std::uint8_t, sizeof(Stored)> copy{};
    std::memcpy(copy.data(), at, copy.size());
    if (is_big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(copy);
    return std::bit_cast<Stored>(copy);
  }

  [[nodiscard]] double number(const std::uint8_t* at) const {
    switch (bytes) {
      case 1:
        return integer<std::uint8_t>(at);
      case 2:
        if (kind != 'f') return integer<std::uint16_t>(at);
        return static_cast<double>(Eigen::numext::bit_cast<Eigen::half>(load<std::uint16_t>(at)));
      case 4:
        return kind == 'f' ? load<float>(at) : integer<std::uint32_t>(at);
      default:
        return kind == 'f' ? load<double>(at) : integer<std::uint64_t>(at);
    }
  }

  /// A string or a number as text, which may not be valid UTF-8. NaN gives nothing.
  [[nodiscard]] std::string text(const std::uint8_t* at) const {
    if (kind == 'S') return std::string{as_text({at, bytes})};
    if (kind == 'U') {
      std::string text;
      for (std::size_t k = 0; k < bytes; k += 4) {
        std::array<std::uint8_t, 4> letter{};
        const auto length = utf8proc_encode_char(load<std::int32_t>(at + k), letter.data());
        text += as_text({letter.data(), static_cast<std::size_t>(length)});
      }
      return text;
    }
    const double value = number(at);
    if (std::isnan(value)) return {};
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), &digits.back(), value, std::chars_format::general, 16);
    return digits.data();
  }

 private:
  template <class Unsigned>
  double integer(const std::uint8_t* at) const {
    return kind == 'i' ? static_cast<double>(load<std::make_signed_t<Unsigned>>(at))
                       : static_cast<double>(load<Unsigned>(at));
  }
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

  /// Whether the values lie as they do in a Matrix, and the file's size vouches for them.
  [[nodiscard]] bool holds_matrix() const {
    return type_.kind == 'f' && type_.bytes == sizeof(float) && !is_column_major_ &&
           type_.is_big_endian == (std::endian::native == std::endian::big) &&
           input_.size() > sizeof(float) * static_cast<std::uint64_t>(rows_ * columns_);
  }

  /// Only if holds_matrix(). Tells whether the rows were all there.
  bool read_rows(float* to, Index count) {
    const auto bytes = sizeof(float) * static_cast<std::size_t>(count * columns_);
    const Result<std::size_t> got = input_.read(to, bytes);
    return got && *got == bytes;
  }

  bool is_at_end() {
    char extra = 0;
    const Result<std::size_t> got = input_.read(&extra, 1);
    return got && *got == 0;
  }

  /// Calls `body(row, column, bytes)` for each value in the file's order, once per open().
  template <class Body>
  Status for_each_value(const Body& body) {
    const auto total = static_cast<std::uint64_t>(rows_ * columns_);
    const std::uint64_t per_chunk = (1U << 18U) / type_.bytes;
    Index row = 0;
    Index column = 0;
    Index& fast = is_column_major_ ? row : column;
    Index& slow = is_column_major_ ? column : row;
    const Index fast_end = is_column_major_ ? rows_ : columns_;
    std::vector<std::uint8_t> chunk;
    for (std::uint64_t done = 0; done < total; done += per_chunk, chunk.clear()) {
      const std::uint64_t wanted = smaller(per_chunk, total - done) * type_.bytes;
      SEMISUP_TRY(input_.append_to(chunk, wanted));
      if (chunk.size() < wanted) {
        return error("the file is cut off after ", done + chunk.size() / type_.bytes, " of the ",
                     total, " values that its header claims");
      }
      for (std::size_t at = 0; at < chunk.size(); at += type_.bytes) {
        body(row, column, &chunk[at]);
        if (++fast == fast_end) {
          fast = 0;
          ++slow;
        }
      }
    }
    SEMISUP_TRY(input_.append_to(chunk, 1));
    if (!chunk.empty())
      return error("the file holds more than the one array that its header describes");
    return {};
  }

  template <class... Parts>
  [[nodiscard]] Error error(const Parts&... cause) const {
    return file_error(path_, 0, cause...);
  }

 private:
  NpyFile(std::filesystem::path path, InputFile input)
      : path_{std::move(path)}, input_{std::move(input)} {}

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
    const auto length = NpyType{}.load<std::uint32_t>(&bytes[8]);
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
