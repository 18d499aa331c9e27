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

/// Calls `body(range, sum)` for blocks of [0, count), and adds up the threads' sums with `+=`.
/// Shares are fixed, so the same thread count gives the same bits.
template <class Sum, class Body>
Sum sum_blocks(Index count, const Sum& zero, const Body& body, Index block = block_rows) {
  if (count > 0 && count <= block) {
    Sum sum = zero;
    body(Range{0, count}, sum);
    return sum;
  }
  const int parts = count > 2 * block ? ThreadScope::threads() : 1;
  std::vector<Sum> sums(static_cast<std::size_t>(parts));
  SEMISUP_OMP(parallel for schedule(static) if (parts > 1))
  for (int part = 0; part < parts; ++part) {
    const Range share = eigen::Team{part, parts}.share(count, block);
    Sum sum = zero;
    for (Index first = share.begin; first < share.end; first += block) {
      body(Range{first, smaller(first + block, share.end)}, sum);
    }
    sums.data()[part] = std::move(sum);
  }
  for (std::size_t part = 1; part < sums.size(); ++part) sums[0] += sums[part];
  return std::move(sums[0]);
}

}  // namespace semisup
