#pragma once

#include <cstdint>

namespace semisup::test {

/// False where the C library's allocator cannot be watched.
bool counts_allocations();

/// Calls of malloc and its relatives so far, on all threads. `new` goes through them.
std::int64_t allocation_count();

}  // namespace semisup::test
