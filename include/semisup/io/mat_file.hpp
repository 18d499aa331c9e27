#pragma once

#include <map>
#include <semisup/io/input_file.hpp>
#include <semisup/io/limits.hpp>
#include <semisup/io/number_type.hpp>

// MATLAB's format 5: 128 bytes of header, then an element for each variable. An element is a type,
// a length and its bytes. matio is not used, because it reads a damaged variable without complaint.
namespace semisup::detail {

struct MatArray {
  /// False for complex numbers, text, cells and the like, whose values are not read.
  bool is_real{};
  bool is_uint8{};
  std::vector<std::uint32_t> sizes{};
  /// MATLAB may store whole numbers in a narrower type than the array's.
  NumberType type{};
  /// The first axis runs fastest. The file may have given fewer than `sizes` claim.
  std::vector<std::uint8_t> values{};
};

using MatArrays = std::map<std::string, MatArray, std::less<>>;

/// The elements inside one variable: flags, sizes, name and values.
class MatVariable {
 public:
  MatVariable(const std::filesystem::path& path, InputFile input)
      : path_{&path}, input_{std::move(input)} {}

  /// Adds the variable to `arrays` if it is the first with one of the `names`.
  Status read(std::span<const std::string_view> names, MatArrays& arrays) {
    constexpr std::uint32_t longest_header_element = 4096;
    skip(tag_bytes);
    const Element flags = next(longest_header_element);
    const Element sizes = next(longest_header_element);
    const std::string name{as_text(next(longest_header_element).bytes)};
    if (flags.bytes.size() >= 2 && std::ranges::count(names, name) > 0 && !arrays.contains(name)) {
      arrays[name] = read_array(flags, sizes);
    }
    // The checksum comes last.
    skip(UINT64_MAX);
    return status_;
  }

  static constexpr std::size_t tag_bytes = 8;

 private:
  struct Element {
    std::uint32_t type{};
    std::vector<std::uint8_t> bytes{};
  };

  MatArray read_array(const Element& flags, const Element& sizes) {
    static constexpr std::array<NumberType, 14> types{{{},
                                                       {'i', 1},
                                                       {'u', 1},
                                                       {'i', 2},
                                                       {'u', 2},
                                                       {'i', 4},
                                                       {'u', 4},
                                                       {'f', 4},
                                                       {},
                                                       {'f', 8},
                                                       {},
                                                       {},
                                                       {'i', 8},
                                                       {'u', 8}}};
    enum : std::uint8_t { double_class = 6, uint8_class = 9, uint64_class = 15, complex_flag = 8 };
    MatArray array;
    for (std::size_t at = 0; at + 4 <= sizes.bytes.size(); at += 4) {
      array.sizes.push_back(load<std::uint32_t>(&sizes.bytes[at]));
    }
    const std::uint8_t kind = flags.bytes[0];
    if (kind < double_class || kind > uint64_class || (flags.bytes[1] & complex_flag) != 0)
      return array;
    Element values = next(INT32_MAX);
    if (values.type < types.size()) array.type = types[values.type];
    array.is_real = array.type.bytes > 0;
    array.is_uint8 = kind == uint8_class && array.type.bytes == 1;
    array.values = std::move(values.bytes);
    return array;
  }

  /// An element of more than `most` bytes is left empty.
  Element next(std::uint32_t most) {
    std::vector<std::uint8_t> tag = take(tag_bytes);
    tag.resize(tag_bytes);
    // Up to four bytes may take the place of the length, which then shares a word with the type.
    if (const auto length = load<std::uint16_t>(&tag[2]); length > 0) {
      return {load<std::uint16_t>(tag.data()), {&tag[4], &tag[4] + smaller<int>(length, 4)}};
    }
    const auto length = load<std::uint32_t>(&tag[4]);
    Element element{load<std::uint32_t>(tag.data()), take(length <= most ? length : 0)};
    skip(round_up<std::uint64_t>(length, tag_bytes) - element.bytes.size());
    return element;
  }

  std::vector<std::uint8_t> take(std::uint64_t count) {
    std::vector<std::uint8_t> bytes;
    if (status_) status_ = check_fits_in_memory(*path_, count);
    if (status_ && !input_.append_to(bytes, count)) {
      status_ = file_error(*path_, 0, "a compressed variable is damaged");
    }
    return bytes;
  }

  void skip(std::uint64_t count) {
    for (std::size_t got = 1; count > 0 && got > 0; count -= got) {
      got = take(smaller<std::uint64_t>(count, 1U << 18U)).size();
    }
  }

  const std::filesystem::path* path_;
  InputFile input_;
  Status status_;
};

/// Reads the variables with these names, and checks that all others are whole.
inline Result<MatArrays> read_mat_file(const std::filesystem::path& path,
                                       std::span<const std::string_view> names) {
  constexpr std::int64_t header_bytes = 128;
  constexpr std::int64_t tag_bytes = MatVariable::tag_bytes;
  constexpr std::uint32_t compressed_type = 15;
  const auto bytes_at = [&](std::int64_t offset,
                            std::int64_t count) -> Result<std::vector<std::uint8_t>> {
    Result<InputFile> part = InputFile::open_part(path, offset, count, false);
    SEMISUP_TRY(part);
    std::vector<std::uint8_t> bytes;
    SEMISUP_TRY(part->append_to(bytes, count));
    return bytes;
  };
  const auto header = bytes_at(0, header_bytes);
  SEMISUP_TRY(header);
  if (header->size() < header_bytes || !as_text(*header).ends_with(std::string_view{"\0\1IM", 4})) {
    return file_error(path, 0, "this is not a MATLAB file such as save -v7 writes",
                      as_text(*header).starts_with("\x1F\x8B") ? "; is it gzipped?" : "");
  }
  MatArrays arrays;
  std::error_code ignored;
  const auto size = static_cast<std::int64_t>(file_size(path, ignored));
  for (std::int64_t start = header_bytes, end = 0;; start = end) {
    const auto tag = bytes_at(start, tag_bytes);
    SEMISUP_TRY(tag);
    if (tag->size() < tag_bytes) return arrays;
    end = start + tag_bytes + load<std::uint32_t>(&(*tag)[4]);
    if (end > size) return file_error(path, 0, "the file is cut off inside a variable");
    // A compressed element holds the variable's own tag.
    const bool is_compressed = load<std::uint32_t>(tag->data()) == compressed_type;
    if (is_compressed) start += tag_bytes;
    Result<InputFile> input = InputFile::open_part(path, start, end - start, is_compressed);
    SEMISUP_TRY(input);
    SEMISUP_TRY(MatVariable{path, std::move(*input)}.read(names, arrays));
  }
}

}  // namespace semisup::detail
