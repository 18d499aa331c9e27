// Times the default augmentation of a batch of 100 images.
#include <benchmark/benchmark.h>

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/data/augmentation.hpp>
#include <semisup/data/batch.hpp>
#include <semisup/numeric/list.hpp>

namespace {

using namespace semisup;

void augmentation(benchmark::State& state, Shape shape) {
  using Rule = StrongAugmentation::Rule;
  constexpr int images = 100;
  auto pixels = filled<std::uint8_t>(images * shape.size(), 0);
  for (RandomStream random{{}, 0}; std::uint8_t& pixel : pixels) pixel = random.below(256);
  auto statistics = filled(shape.channels, ChannelStatistics{});
  measure_channels(view(pixels, shape), statistics.data());
  const std::vector<int> members = counting(images);
  std::vector<Rule::Draw> draws(images);
  std::vector<float> batch(pixels.size());
  const Rule rule{{}, shape};
  auto engine = *EigenCpu{}.make_engine();
  Clock clock;
  for ([[maybe_unused]] auto iteration : state) {
    engine.for_each_row(images, 16, DrawAugmentation<Rule>{rule, draws.data(), &clock, 0});
    write_batch(engine, {view(pixels, shape), statistics.data(), {}}, members.data(), images, rule,
                draws.data(), batch.data());
    ++clock.step;
  }
}

}  // namespace

BENCHMARK_CAPTURE(augmentation, 28x28x1, {28, 28, 1})->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(augmentation, 96x96x3, {96, 96, 3})->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(augmentation, 17x23x24, {17, 23, 24})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
