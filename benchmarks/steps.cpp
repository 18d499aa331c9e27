// Times whole training steps of the stock networks.
#include <benchmark/benchmark.h>

#include <semisup/semisup.hpp>
#include <semisup/training/step_benchmark.hpp>

namespace {

using namespace semisup;

template <class Model>
void step(benchmark::State& state, Model model, Shape shape, int batch) {
  auto bench = StepBenchmark<eigen::Engine>::make(model, EigenCpu{}, shape, batch);
  if (!bench) return state.SkipWithError(bench.error().message());
  benchmark::DoNotOptimize(bench->run(1));
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(bench->run(1));
  state.SetItemsProcessed(state.iterations() * batch);
}

void wall_time(benchmark::internal::Benchmark* timing) {
  timing->UseRealTime()->Unit(benchmark::kMillisecond);
}

}  // namespace

BENCHMARK_CAPTURE(step, resnet18, ResNet18{}, {32, 32, 3}, 100)->Apply(wall_time);
BENCHMARK_CAPTURE(step, conv_large, ConvLarge{}, {32, 32, 3}, 100)->Apply(wall_time);
BENCHMARK_CAPTURE(step, small_cnn, SmallCnn{}, {28, 28, 1}, 100)->Apply(wall_time);
BENCHMARK_CAPTURE(step, mlp, Mlp{}, {1, 1, 784}, 100)->Apply(wall_time);
BENCHMARK_CAPTURE(step, tiny_mlp, Mlp{.width = 64}, {1, 1, 64}, 25)->Apply(wall_time);

BENCHMARK_MAIN();
