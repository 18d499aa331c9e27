#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <semisup/core/result.hpp>
#include <semisup/io/inflater.hpp>
#include <string>
#include <system_error>
#include <vector>

namespace semisup {

/// A file read from start to end, gzipped or not.
class InputFile {
 public:
  static Result<InputFile> open(const std::filesystem::path& path) {
    Result<InputFile> file = open_part(path, 0, UINT64_MAX, false);
    if (file && file->starts_like_gzip()) file->unpack(Inflater::Wrapper::gzip);
    return file;
  }

  /// Some of a file's bytes, as they are or as a zlib stream.
  static Result<InputFile> open_part(const std::filesystem::path& path, std::int64_t offset,
                                     std::uint64_t length, bool is_zlib) {
    InputFile file;
    file.name_ = path.string();
    file.stream_.reset(std::fopen(file.name_.c_str(), "rb"));
    if (!file.stream_ || (offset > 0 && fseeko(file.stream_.get(), offset, SEEK_SET) != 0)) {
      return file.error("cannot be opened: ", std::generic_category().message(errno));
    }
    std::error_code no_size;
    const std::uint64_t size = file_size(path, no_size);
    file.size_ = no_size ? 0 : smaller(size, length);
    file.unread_ = length;
    if (is_zlib) file.unpack(Inflater::Wrapper::zlib);
    return file;
  }

  /// Appends up to `count` bytes to a vector or a string, and gives how many there were. Memory
  /// past what the file's size makes likely grows only as bytes arrive, so a header that claims too
  /// much costs nothing.
  Result<std::uint64_t> append_to(auto& bytes, std::uint64_t count) {
    constexpr std::uint64_t high_packing_ratio = 20;
    const std::uint64_t likely = inflater_ ? high_packing_ratio * size_ : size_;
    // Room is cleared before it is read into, so a step stays within the cache and the file.
    const auto step = clamped<std::uint64_t>(likely + 1, 4096, 1U << 18U);
    if (bytes.empty()) bytes.reserve(smaller(count, likely + step));
    std::uint64_t done = 0;
    while (done < count) {
      const std::size_t wanted = smaller(count - done, step);
      const std::size_t before = bytes.size();
      bytes.resize(before + wanted);
      const Result<std::size_t> got = read(bytes.data() + before, wanted);
      bytes.resize(before + (got ? *got : 0));
      SEMISUP_TRY(got);
      done += *got;
      if (*got < wanted) break;
    }
    return done;
  }

  /// Gives how many bytes there were.
  Result<std::size_t> read(void* to, std::size_t count) {
    const auto fetch = [this](std::span<std::uint8_t> out) { return read_stored(out); };
    const std::span out{static_cast<std::uint8_t*>(to), count};
    const std::size_t got = inflater_ ? inflater_->read(out, fetch) : fetch(out);
    if (std::ferror(stream_.get()) != 0) {
      return error("cannot be read: ", std::generic_category().message(errno));
    }
    if (!inflater_) return got;
    if (inflater_->state() == Inflater::State::cut_off)
      return error("is cut off inside its gzip data");
    if (inflater_->state() == Inflater::State::damaged) return error("has damaged gzip data");
    return got;
  }

  /// On the disk; 0 for a pipe.
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// The cause comes first, so that a long path cannot push it out of the message.
  template <class... Parts>
  [[nodiscard]] Error error(const Parts&... cause) const {
    return Error{ErrorCode::bad_file, "the file ", cause..., ": ", name_};
  }

 private:
  using Inflater = detail::Inflater;

  /// A pipe cannot be rewound, so the bytes are put back.
  bool starts_like_gzip() {
    const int first = std::getc(stream_.get());
    const int second = std::getc(stream_.get());
    std::ungetc(second, stream_.get());
    std::ungetc(first, stream_.get());
    return first == Inflater::gzip_magic[0] && second == Inflater::gzip_magic[1];
  }

  void unpack(Inflater::Wrapper wrapper) { inflater_ = std::make_unique<Inflater>(wrapper); }

  std::size_t read_stored(std::span<std::uint8_t> out) {
    const std::size_t got =
        std::fread(out.data(), 1, smaller<std::uint64_t>(out.size(), unread_), stream_.get());
    unread_ -= got;
    return got;
  }

  std::string name_;
  std::uint64_t size_{};
  std::uint64_t unread_{};
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, &std::fclose};
  std::unique_ptr<Inflater> inflater_;
};

}  // namespace semisup
