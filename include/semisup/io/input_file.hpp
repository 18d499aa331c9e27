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
    gzbuffer(file.handle_.get(), chunk_bytes);
    return file;
  }

  /// Appends up to `count` bytes, and gives how many there were. Memory grows only as bytes
  /// arrive, so a header that claims too much costs nothing.
  Result<std::uint64_t> append_to(std::vector<std::uint8_t>& bytes, std::uint64_t count) {
    std::uint64_t done = 0;
    while (done < count) {
      const auto wanted = static_cast<unsigned>(smaller<std::uint64_t>(count - done, chunk_bytes));
      const std::size_t before = bytes.size();
      bytes.resize(before + wanted);
      const int got = gzread(handle_.get(), bytes.data() + before, wanted);
      bytes.resize(before + static_cast<std::size_t>(larger(got, 0)));
      SEMISUP_TRY(status());
      if (got == 0) break;
      done += static_cast<std::uint64_t>(got);
    }
    return done;
  }

  /// The cause comes first, so that a long path cannot push it out of the message.
  template <class... Parts>
  [[nodiscard]] Error error(const Parts&... cause) const {
    return Error{ErrorCode::bad_file, "the file ", cause..., ": ", name_};
  }

 private:
  static constexpr unsigned chunk_bytes = 1U << 18U;

  Status status() const {
    int code = Z_OK;
    gzerror(handle_.get(), &code);
    if (code == Z_OK) return {};
    if (code == Z_ERRNO) return error("cannot be read: ", std::generic_category().message(errno));
    return error(code == Z_BUF_ERROR ? "is cut off inside its gzip data" : "has damaged gzip data");
  }

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> handle_{nullptr, &gzclose};
};

}  // namespace semisup
