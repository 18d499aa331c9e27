// What this machine can do at best, on all its threads.
#include <benchmark/benchmark.h>

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/numeric/list.hpp>
#include <semisup/numeric/parallel.hpp>

namespace {

using namespace semisup;
using namespace semisup::eigen;

void peak_multiply_add(benchmark::State& state) {
  constexpr int chains = 12;
  constexpr int turns = 1 << 20;
  const Workers workers{ThreadScope::threads()};
  for ([[maybe_unused]] auto iteration : state) {
    workers.run(turns, [](Team /*team*/) {
      float seed = 0.5F;
      benchmark::DoNotOptimize(seed);
      const Lanes factor = splat(seed);
      Lanes sums[chains];
      SEMISUP_UNROLL
      for (int k = 0; k < chains; ++k) sums[k] = splat(seed * static_cast<float>(k));
      for (int turn = 0; turn < turns; ++turn) {
        SEMISUP_UNROLL
        for (Lanes& sum : sums) sum = mul_add(sum, factor, factor);
      }
      Lanes total{};
      SEMISUP_UNROLL
      for (const Lanes& sum : sums) total += sum;
      benchmark::DoNotOptimize(total);
    });
  }
  state.counters["flops"] = {2.0 * lane_count * chains * turns * workers.threads,
                             benchmark::Counter::kIsIterationInvariantRate};
}

/// In place, over more than a cache holds.
void peak_memory(benchmark::State& state) {
  std::vector<float> values = filled(Index{1} << 26U, 1.F);
  const Engine engine{ThreadScope::threads()};
  for ([[maybe_unused]] auto iteration : state)
    engine.for_each_element(std::ssize(values), Scale{values.data(), values.data(), -1});
  state.counters["bytes"] = {2.0 * sizeof(float) * static_cast<double>(values.size()),
                             benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace

BENCHMARK(peak_multiply_add)->UseRealTime();
BENCHMARK(peak_memory)->UseRealTime();
