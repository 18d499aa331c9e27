#pragma once

#include <semisup/backend/eigen/team.hpp>
#include <vector>

// Loops over blocks of rows, on as many threads as OpenMP is set to use.
namespace semisup {

using eigen::Range;

/// Rows that a thread takes at a time: their intermediate values stay in its cache.
inline constexpr Index block_rows = 256;

/// Sets the calling thread's OpenMP thread count for as long as it lives. 0 leaves it alone.
class ThreadScope {
 public:
#ifdef _OPENMP
  explicit ThreadScope(int threads) {
    if (threads > 0) omp_set_num_threads(threads);
  }
  ~ThreadScope() { omp_set_num_threads(before_); }
  static int threads() { return omp_get_max_threads(); }
#else
  explicit ThreadScope(int /*threads*/) {}
  static int threads() { return 1; }
#endif
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;

 private:
  [[maybe_unused]] int before_{threads()};
};

/// Calls `body(range)` for independent blocks of [0, count), in any order.
template <class Body>
void for_each_block(Index count, const Body& body, Index block = block_rows) {
  // Even a region of one thread costs more than a small block.
  if (count <= block) {
    if (count > 0) body(Range{0, count});
    return;
  }
  SEMISUP_OMP(parallel for schedule(dynamic) if (count > 2 * block))
  for (Index first = 0; first < count; first += block) {
    body(Range{first, smaller(first + block, count)});
  }
}

/// Among how many threads for_each_share() divides `count`.
inline int share_count(Index count, Index block) {
  return count > 2 * block ? ThreadScope::threads() : 1;
}

/// Calls `body(part, range)` for one run of whole blocks on each thread. Shares are fixed, so the
/// same thread count gives the same bits.
template <class Body>
void for_each_share(Index count, Index block, const Body& body) {
  const int parts = share_count(count, block);
  if (parts == 1) return body(0, Range{0, count});
  SEMISUP_OMP(parallel for schedule(static))
  for (int part = 0; part < parts; ++part) body(part, eigen::Team{part, parts}.share(count, block));
}

/// Calls `body(range)` for the blocks of `whole` in order, on this thread.
template <class Body>
void in_blocks(Range whole, Index block, const Body& body) {
  for (Index first = whole.begin; first < whole.end; first += block)
    body(Range{first, smaller(first + block, whole.end)});
}

/// Calls `body(range, sum)` for blocks of [0, count), and adds up the threads' sums with `+=`.
template <class Sum, class Body>
Sum sum_blocks(Index count, const Sum& zero, const Body& body, Index block = block_rows) {
  const auto sum_of = [&](Range share) {
    Sum sum = zero;
    in_blocks(share, block, [&](Range range) { body(range, sum); });
    return sum;
  };
  const int parts = share_count(count, block);
  if (parts == 1) return sum_of({0, count});
  std::vector<Sum> sums(static_cast<std::size_t>(parts));
  for_each_share(count, block, [&](int part, Range share) { sums.data()[part] = sum_of(share); });
  for (std::size_t part = 1; part < sums.size(); ++part) sums[0] += sums[part];
  return std::move(sums[0]);
}

}  // namespace semisup
