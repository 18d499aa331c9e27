#pragma once

#include <zlib.h>

#include <cerrno>
#include <filesystem>
#include <memory>
#include <semisup/core/result.hpp>
#include <string>
#include <system_error>
#include <vector>

namespace semisup {

/// A file read from start to end, gzipped or not.
class InputFile {
 public:
  static Result<InputFile> open(const std::filesystem::path& path) {
    InputFile file;
    file.name_ = path.string();
    file.handle_.reset(gzopen(file.name_.c_str(), "rb"));
    if (!file.handle_)
      return file.error("cannot be opened: ", std::generic_category().message(errno));
    std::error_code no_size;
    const std::uint64_t size = file_size(path, no_size);
    file.size_ = no_size ? 0 : size;
    // A folder of small files would spend its time on clearing large buffers.
    file.chunk_ = static_cast<unsigned>(clamped<std::uint64_t>(size, 4096, 1U << 18U));
    gzbuffer(file.handle_.get(), file.chunk_ / 2);
    return file;
  }

  /// Appends up to `count` bytes, and gives how many there were. Memory past the file's size grows
  /// only as bytes arrive, so a header that claims too much costs nothing.
  Result<std::uint64_t> append_to(std::vector<std::uint8_t>& bytes, std::uint64_t count) {
    if (bytes.empty()) bytes.reserve(smaller(count, size_ + chunk_));
    std::uint64_t done = 0;
    while (done < count) {
      const auto wanted = static_cast<unsigned>(smaller<std::uint64_t>(count - done, chunk_));
      const std::size_t before = bytes.size();
      bytes.resize(before + wanted);
      const Result<std::size_t> got = read(bytes.data() + before, wanted);
      SEMISUP_TRY(got);
      bytes.resize(before + *got);
      if (*got == 0) break;
      done += *got;
    }
    return done;
  }

  /// Gives how many bytes there were.
  Result<std::size_t> read(void* to, std::size_t count) {
    const std::size_t got = gzfread(to, 1, count, handle_.get());
    SEMISUP_TRY(status());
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
  Status status() const {
    int code = Z_OK;
    gzerror(handle_.get(), &code);
    if (code == Z_OK) return {};
    if (code == Z_ERRNO) return error("cannot be read: ", std::generic_category().message(errno));
    return error(code == Z_BUF_ERROR ? "is cut off inside its gzip data" : "has damaged gzip data");
  }

  std::string name_;
  std::uint64_t size_{};
  unsigned chunk_{};
  std::unique_ptr<gzFile_s, int (*)(gzFile)> handle_{nullptr, &gzclose};
};

}  // namespace semisup
