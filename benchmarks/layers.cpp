// Times each kind of layer kernel alone, forward and backward, at batch 100.
#include <benchmark/benchmark.h>

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/training/step_benchmark.hpp>

namespace {

using namespace semisup;

constexpr int rows = 100;

struct Tensors {
  float* input;
  float* output;
  float* input_gradient;
  float* weights;
  float* weight_gradient;
  float* statistics;
};

/// Calls `pass(engine, tensors)` in the timed loop. `reserve(engine)` claims its scratch.
template <class Spec, class Reserve, class Pass>
void time_pass(benchmark::State& state, const Spec& spec, Index weights, const Reserve& reserve,
               const Pass& pass) {
  Resources<eigen::Engine> resources{*EigenCpu{}.make_engine()};
  const Index inputs = rows * spec.input.size();
  const Index outputs = rows * spec.output().size();
  const auto tensors = provide(resources, OwnArena{}, [&](Memory memory) {
    reserve(resources.engine);
    const auto take = [&](Index count) { return memory.device.take<float>(count); };
    return Tensors{take(inputs),  take(outputs), take(inputs),
                   take(weights), take(weights), take(2 * weights)};
  });
  if (!tensors) return state.SkipWithError(tensors.error().message());
  for (const auto& [values, count] :
       {std::pair{tensors->input, inputs}, std::pair{tensors->output, outputs},
        std::pair{tensors->weights, weights}}) {
    resources.engine.for_each_row(count, 1, detail::DrawInputs<float>{values});
  }
  pass(resources.engine, *tensors);
  for ([[maybe_unused]] auto iteration : state) pass(resources.engine, *tensors);
}

void convolution(benchmark::State& state, Shape input, int channels, Window window) {
  const ConvolutionSpec spec{input, channels, window, window};
  const bool backward = state.range(0) != 0;
  time_pass(
      state, spec, spec.weight_count(),
      [&](eigen::Engine& engine) { engine.reserve(spec, rows, true); },
      [&](eigen::Engine& engine, const Tensors& at) {
        if (backward) {
          engine.backward(
              spec,
              {rows, at.input, at.weights, at.output, {at.input_gradient}, {at.weight_gradient}});
        } else {
          engine.forward(spec, {rows, at.input, at.weights, nullptr, nullptr, at.output});
        }
      });
  // Winograd's form multiplies 36 times for a tile of 4 x 4 outputs, in place of 144.
  const Shape out = spec.output();
  const Index products = eigen::WinogradKernel::suits(spec)
                             ? Index{4} * ceil_div(out.height, 4) * ceil_div(out.width, 4)
                             : out.pixels();
  const auto flops =
      static_cast<double>((backward ? 4 : 2) * rows * products * spec.weight_count());
  state.counters["flops"] = {flops, benchmark::Counter::kIsIterationInvariantRate};
}

void norm_relu(benchmark::State& state, Shape input, int pool) {
  const ActivationSpec spec{input, true, 0, pool, pool};
  const Index weights = Index{2} * input.channels;
  bool has_statistics = false;
  time_pass(
      state, spec, weights, [&](eigen::Engine& engine) { engine.reserve(spec, rows); },
      [&](eigen::Engine& engine, const Tensors& at) {
        const NormBuffers norm{at.weights, at.statistics, at.statistics + weights};
        if (std::exchange(has_statistics, true) && state.range(0) != 0) {
          engine.backward(spec, {rows,
                                 NormMode::update,
                                 norm,
                                 at.input,
                                 at.output,
                                 {at.input_gradient},
                                 {at.weight_gradient}});
        } else {
          engine.forward(spec, {rows, NormMode::update, norm, at.input, at.output});
        }
      });
  // One pass for the sums, and one that writes.
  const Index values = state.range(0) != 0 ? 3 * input.size() + 2 * spec.output().size()
                                           : 2 * input.size() + spec.output().size();
  state.counters["bytes"] = {static_cast<double>(sizeof(float) * rows * values),
                             benchmark::Counter::kIsIterationInvariantRate};
}

void both_passes(benchmark::internal::Benchmark* timing) {
  timing->ArgName("backward")->DenseRange(0, 1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

constexpr Window same{3, 1, 1};

}  // namespace

BENCHMARK_CAPTURE(convolution, 28x28x1_to_16, {28, 28, 1}, 16, same)->Apply(both_passes);
BENCHMARK_CAPTURE(convolution, 14x14x16_to_32, {14, 14, 16}, 32, same)->Apply(both_passes);
BENCHMARK_CAPTURE(convolution, 32x32x64_to_64, {32, 32, 64}, 64, same)->Apply(both_passes);
BENCHMARK_CAPTURE(convolution, 16x16x128_to_128, {16, 16, 128}, 128, same)->Apply(both_passes);
BENCHMARK_CAPTURE(convolution, 8x8x256_to_256, {8, 8, 256}, 256, same)->Apply(both_passes);
BENCHMARK_CAPTURE(convolution, 4x4x512_to_512, {4, 4, 512}, 512, same)->Apply(both_passes);
BENCHMARK_CAPTURE(convolution, 32x32x64_to_128_stride2, {32, 32, 64}, 128, {3, 2, 1})
    ->Apply(both_passes);
BENCHMARK_CAPTURE(convolution, 8x8x256_to_512_stride2, {8, 8, 256}, 512, {3, 2, 1})
    ->Apply(both_passes);
BENCHMARK_CAPTURE(convolution, dense_784_to_256, {1, 1, 784}, 256, {})->Apply(both_passes);
BENCHMARK_CAPTURE(norm_relu, 32x32x64, {32, 32, 64}, 1)->Apply(both_passes);
BENCHMARK_CAPTURE(norm_relu, 32x32x128_pooled, {32, 32, 128}, 2)->Apply(both_passes);
