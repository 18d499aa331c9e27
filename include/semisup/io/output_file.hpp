#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <semisup/io/text/messages.hpp>

namespace semisup {

namespace detail {

/// A pipe, a terminal or a device, which can be written to but must not be replaced.
inline bool is_stream(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_other(status(path, ignored));
}

inline Error write_error(const std::filesystem::path& path, int code) {
  return file_error(path, 0, "cannot be written: ", std::generic_category().message(code));
}

}  // namespace detail

/// A file that appears whole or not at all: it is written beside its place, and commit() renames
/// it.
class OutputFile {
 public:
  /// On Linux, the disk starts on a piece of this size at once, so commit() has less to wait for.
  static constexpr std::size_t large_piece = std::size_t{1} << 20U;

  static Result<OutputFile> create(const std::filesystem::path& path) {
    std::error_code failure;
    if (is_directory(path, failure)) return detail::write_error(path, EISDIR);
    if (!path.has_filename()) return detail::write_error(path, ENOENT);
    OutputFile file;
    file.path_ = path;
    if (detail::is_stream(path)) {
      file.stream_.reset(std::fopen(path.c_str(), "wb"));
    } else {
      // A symbolic link stays, and the file that it points to is replaced.
      file.place_ = weakly_canonical(path, failure);
      if (failure) return detail::write_error(path, failure.value());
      file.open_temporary();
    }
    if (!file.stream_) return detail::write_error(path, errno);
    return file;
  }

  /// A failure is kept for commit() to report.
  void write(std::string_view bytes) {
    if (failure_ != 0 || bytes.empty()) return;
    check(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size());
#ifdef SYNC_FILE_RANGE_WRITE
    if (temporary_ && bytes.size() >= large_piece) {
      sync_file_range(fileno(stream_.get()), 0, 0, SYNC_FILE_RANGE_WRITE);
    }
#endif
  }

  /// Without it, or if it fails, an earlier file stays as it was.
  Status commit() && {
    check(std::fflush(stream_.get()) == 0);
    if (temporary_) check(fsync(fileno(stream_.get())) == 0);
    check(std::fclose(stream_.release()) == 0);
    if (temporary_ && failure_ == 0) check(std::rename(temporary_->c_str(), place_.c_str()) == 0);
    temporary_.reset();
    if (failure_ != 0) return detail::write_error(path_, failure_);
    return {};
  }

 private:
  struct Remove {
    void operator()(const std::filesystem::path* path) const {
      unlink(path->c_str());
      delete path;
    }
  };

  void open_temporary() {
    for (int attempt = 0; !stream_; ++attempt) {
      const auto name =
          place_.parent_path() / detail::sentence(".semisup-", getpid(), "-", attempt);
      stream_.reset(std::fopen(name.c_str(), "wbx"));
      if (!stream_ && errno != EEXIST) return;
      if (stream_) temporary_.reset(new std::filesystem::path{name});
    }
    // A private file stays private when it is replaced.
    if (struct stat old{}; stat(place_.c_str(), &old) == 0) {
      fchmod(fileno(stream_.get()), old.st_mode & 0777U);
    }
  }

  void check(bool succeeded) {
    if (!succeeded && failure_ == 0) failure_ = errno;
  }

  std::filesystem::path path_;
  std::filesystem::path place_;
  std::unique_ptr<std::filesystem::path, Remove> temporary_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, &std::fclose};
  int failure_{};
};

/// Writes a whole file through an OutputFile.
inline Status write_file(const std::filesystem::path& path, std::string_view bytes) {
  Result<OutputFile> file = OutputFile::create(path);
  SEMISUP_TRY(file);
  file->write(bytes);
  return std::move(*file).commit();
}

/// Tells before a long run whether its result can be written. An input is refused under any name.
inline Status check_output(const std::filesystem::path& path, bool overwrite,
                           std::span<const std::filesystem::path> inputs = {}) {
  if (detail::is_stream(path)) return {};
  SEMISUP_TRY(OutputFile::create(path));
  std::error_code ignored;
  for (const std::filesystem::path& input : inputs) {
    if (equivalent(path, input, ignored)) {
      return detail::file_error(path, 0, "this is an input of the run; write to another file");
    }
  }
  if (!overwrite && exists(path, ignored)) {
    return detail::file_error(path, 0, "the file exists; give --overwrite to replace it");
  }
  return {};
}

}  // namespace semisup
