#pragma once

#include <semisup/io/input_file.hpp>
#include <semisup/io/text/messages.hpp>

// matio reads a cut-off or damaged variable without complaint, so the file is checked first. After
// 128 bytes of header, each variable is a type, a length and its bytes, which may be compressed.
namespace semisup::detail {

/// Goes through one variable, and gives its length when unpacked.
inline Result<std::uint64_t> measure_mat_variable(const std::filesystem::path& path,
                                                  InputFile& file, std::uint64_t length,
                                                  bool is_compressed) {
  const Error damaged = file_error(path, 0, "a compressed variable is damaged");
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) return damaged;
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup{&stream, &inflateEnd};
  std::vector<std::uint8_t> chunk;
  std::vector<std::uint8_t> discarded(1U << 16U);
  int state = Z_OK;
  for (std::uint64_t left = length; left > 0; left -= chunk.size()) {
    chunk.clear();
    SEMISUP_TRY(file.append_to(chunk, smaller<std::uint64_t>(left, 1U << 18U)));
    if (chunk.empty()) return file_error(path, 0, "the file is cut off inside a variable");
    stream.next_in = chunk.data();
    stream.avail_in = static_cast<uInt>(chunk.size());
    while (is_compressed && state == Z_OK && stream.avail_in > 0) {
      stream.next_out = discarded.data();
      stream.avail_out = static_cast<uInt>(discarded.size());
      state = inflate(&stream, Z_NO_FLUSH);
    }
  }
  if (!is_compressed) return length;
  if (state != Z_STREAM_END) return damaged;
  return std::uint64_t{stream.total_out};
}

/// Checks that all variables are whole, and gives the unpacked length of the longest.
inline Result<std::uint64_t> check_mat_file(const std::filesystem::path& path) {
  constexpr std::uint32_t compressed_type = 15;
  Result<InputFile> file = InputFile::open(path);
  SEMISUP_TRY(file);
  std::vector<std::uint8_t> bytes;
  SEMISUP_TRY(file->append_to(bytes, 128));
  if (bytes.size() < 128 || !as_text(bytes).ends_with(std::string_view{"\0\1IM", 4})) {
    return file_error(path, 0, "this is not a MATLAB file such as save -v7 writes");
  }
  const auto word = [&](std::size_t at) {
    std::uint32_t value = 0;
    for (std::size_t k = 4; k-- > 0;) value = value << 8U | bytes[at + k];
    return value;
  };
  for (std::uint64_t longest = 0;;) {
    bytes.clear();
    SEMISUP_TRY(file->append_to(bytes, 8));
    if (bytes.size() < 8) return longest;
    const auto length = measure_mat_variable(path, *file, word(4), word(0) == compressed_type);
    SEMISUP_TRY(length);
    longest = larger(longest, *length);
  }
}

}  // namespace semisup::detail
