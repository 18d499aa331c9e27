#include "simulated_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <system_error>

namespace semisup::test {
namespace {

/// Start and size.
std::map<std::byte*, std::size_t> blocks;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error{errno, std::generic_category(), "simulated GPU memory"};
}

void protect(int access) {
  for (const auto& [start, bytes] : blocks) require(mprotect(start, bytes, access) == 0);
}

bool is_on_device(const std::byte* address) {
  return std::ranges::any_of(blocks, [&](const auto& block) {
    return std::less_equal{}(block.first, address) &&
           std::less{}(address, block.first + block.second);
  });
}

bool is_mapped(std::byte* address) {
  static const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  return msync(address - reinterpret_cast<std::uintptr_t>(address) % page, 1, MS_ASYNC) == 0;
}

}  // namespace

cudnn::Block allocate_hidden(std::uint64_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(start != MAP_FAILED);
  blocks[static_cast<std::byte*>(start)] = bytes;
  return {static_cast<std::byte*>(start),
          [](std::byte* block) { munmap(block, blocks.extract(block).mapped()); }};
}

void as_device(const std::function<void()>& work) {
  protect(PROT_READ | PROT_WRITE);
  work();
  protect(PROT_NONE);
}

bool holds_host_pointer(std::span<const std::byte> object) {
  for (; object.size() >= sizeof(void*); object = object.subspan(sizeof(void*))) {
    std::byte* word = nullptr;
    std::memcpy(static_cast<void*>(&word), object.data(), sizeof word);
    // Counts are small numbers, and a program that is not relocated has pages among them.
    const bool is_small = reinterpret_cast<std::uintptr_t>(word) < std::uintptr_t{1} << 32U;
    if (!is_small && !is_on_device(word) && is_mapped(word)) return true;
  }
  return false;
}

}  // namespace semisup::test
