#pragma once

#include <semisup/core/math.hpp>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace semisup::eigen {

struct Range {
  Index begin{};
  Index end{};

  [[nodiscard]] constexpr int size() const { return static_cast<int>(end - begin); }
};

/// One thread's place among those that work on a kernel. Shares are fixed, never stolen, so sums
/// are taken in the same order every time.
struct Team {
  int member{0};
  int size{1};

  /// This thread's part of [0, count), cut at multiples of `grain`.
  [[nodiscard]] constexpr Range share(Index count, Index grain = 1) const {
    const Index units = ceil_div(count, grain);
    const auto edge = [&](int at) { return smaller(units * at / size * grain, count); };
    return {edge(member), edge(member + 1)};
  }

  void wait() const {
    if (size > 1) {
      SEMISUP_OMP(barrier)
    }
  }
};

/// The floats that a kernel needs beside its arguments.
struct ScratchSize {
  Index shared{};
  Index per_thread{};
};

/// The threads and scratch memory that kernels run on.
struct Workers {
  int threads{1};
  float* shared{};
  float* per_thread{};
  Index per_thread_stride{};

  [[nodiscard]] float* own(int member) const { return per_thread + member * per_thread_stride; }

  /// Calls `body(team)` on every thread, or on this one alone if the job, of about `cycles`
  /// processor cycles, is too short to pay for waking the others.
  template <class Body>
  void run([[maybe_unused]] double cycles, const Body& body) const {
#ifdef _OPENMP
    constexpr double shortest_shared_job = 20'000;
    if (threads > 1 && cycles >= shortest_shared_job) {
#pragma omp parallel num_threads(threads)
      call(body, Team{omp_get_thread_num(), omp_get_num_threads()});
      return;
    }
#endif
    call(body, Team{});
  }

 private:
  /// One copy of a kernel serves both ways to run it.
  template <class Body>
  SEMISUP_NOINLINE static void call(const Body& body, Team team) {
    body(team);
  }
};

}  // namespace semisup::eigen
