#pragma once

#include <cstdlib>
#include <memory>
#include <semisup/core/result.hpp>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace semisup {

/// Owns the heap memory behind an arena. The deleter is a pointer so that a program which never
/// allocates links no `free`.
class HostBlock {
 public:
  HostBlock() = default;

  /// Zero-filled.
  static Result<HostBlock> allocate(std::uint64_t bytes) {
    HostBlock block;
    if (bytes <= physical_bytes()) {
      block.data_ = {std::calloc(static_cast<std::size_t>(bytes), 1), &std::free};
    }
    if (!block.data_) return too_large(bytes);
    prefer_huge_pages(block.data(), static_cast<std::size_t>(bytes));
    return block;
  }

  /// For memory that is taken in other ways.
  static Status check_fits(std::uint64_t bytes) {
    return bytes <= physical_bytes() ? Status{} : too_large(bytes);
  }

  /// Call it before the memory is touched. Small pages cost a fault each, and overrun the TLB.
  static void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    if (bytes >= std::size_t{2} << 20U && std::align(page_bytes(), 1, start, bytes) != nullptr)
      madvise(start, bytes, MADV_HUGEPAGE);
#endif
  }

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_.get()); }

 private:
  static Error too_large(std::uint64_t bytes) {
    return Error{
        ErrorCode::out_of_memory, "this run needs ", bytes >> 20U,
        " MiB of memory, more than is available; use less data, or a smaller model or batch"};
  }

#ifdef __linux__
  // Linux grants more than it has and kills the process later.
  static std::uint64_t physical_bytes() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
  }

  static std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }
#else
  static std::uint64_t physical_bytes() { return SIZE_MAX; }
#endif

  std::unique_ptr<void, void (*)(void*)> data_{nullptr, nullptr};
};

}  // namespace semisup
