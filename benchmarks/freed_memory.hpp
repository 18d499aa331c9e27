#pragma once

#include <malloc.h>

#include <cstdint>

/// As speed.py does for the peers, so that a second turn finds the first one's memory.
inline void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT32_MAX);
}
