#pragma once

#include <atomic>
#include <mutex>
#include <semisup/core/result.hpp>

namespace semisup::detail {

inline constexpr auto no_step = [](const auto& /*block*/) {};

/// Sends a file through three steps, a block at a time. Each thread has a `Block` of its own.
///   `bool take(block)`    reads the next one, if there is one; one thread at a time.
///   `work(block)`         runs on all threads at once.
///   `Status keep(block)`  runs in the file's order, up to the first error, which is returned.
/// So the result does not depend on the number of threads.
template <class Block, class Take, class Work, class Keep>
Status run_pipeline(std::uint64_t file_bytes, const Take& take, const Work& work,
                    const Keep& keep) {
  [[maybe_unused]] const bool is_worth_threads = file_bytes > 1U << 18U;
  std::mutex taking;
  unsigned taken = 0;
  std::atomic<unsigned> kept = 0;
  std::atomic<bool> has_failed = false;
  Status status;
  SEMISUP_OMP(parallel if (is_worth_threads))
  for (Block block; !has_failed;) {
    std::unique_lock lock{taking};
    if (!take(block)) break;
    const unsigned turn = taken++;
    lock.unlock();
    work(block);
    for (unsigned now = kept; now != turn; now = kept) kept.wait(now);
    if (status) status = keep(block);
    has_failed = !status;
    ++kept;
    kept.notify_all();
  }
  return status;
}

}  // namespace semisup::detail
