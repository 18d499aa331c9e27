#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <semisup/io/text/messages.hpp>

// What the readers take at most. docs/data.md lists the same figures.
namespace semisup {

inline constexpr std::int64_t max_file_rows = INT32_MAX / 2;
inline constexpr std::size_t max_file_columns = std::size_t{1} << 20U;
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 28U;
inline constexpr std::size_t max_sparse_values = INT32_MAX;
inline constexpr std::size_t max_file_classes = 100'000;
inline constexpr std::size_t max_category_levels = 100'000;
/// For each text column; the most frequent words are kept.
inline constexpr std::size_t max_vocabulary = std::size_t{1} << 20U;
inline constexpr std::size_t max_picture_bytes = std::size_t{1} << 30U;
inline constexpr Index max_picture_pixels = Index{1} << 28U;
/// After resizing.
inline constexpr int max_picture_side = 4096;

namespace detail {

/// For the readers that go through a file more than once.
inline Status check_is_rereadable(const std::filesystem::path& path) {
  std::error_code failure;
  if (const auto kind = status(path, failure); failure || is_regular_file(kind)) return {};
  return file_error(path, 0, "this must be an ordinary file, not a folder or a pipe");
}

/// Refuses data that is larger than the machine's memory or the process's limit.
inline Status check_fits_in_memory(const std::filesystem::path& path, std::uint64_t bytes) {
  std::uint64_t memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    memory = smaller<std::uint64_t>(memory, limit.rlim_cur);
  }
  if (bytes <= memory) return {};
  return file_error(path, 0, "the data needs ", bytes >> 20U, " MiB of memory, but there are only ",
                    memory >> 20U);
}

}  // namespace detail

}  // namespace semisup
