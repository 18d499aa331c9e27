#pragma once

#include <semisup/core/result.hpp>

namespace board {

/// The program. Its error is printed, and makes the exit status 1.
semisup::Status run();

void write(const char* text);

/// Text and integers, as one line. An Error joins them with no heap, which printf would need.
template <class... Parts>
void print(const Parts&... parts) {
  write(semisup::Error{{}, parts..., "\n"}.message());
}

}  // namespace board
