#pragma once

#include <semisup/backend/cudnn/runtime.hpp>
#include <semisup/backend/rules.hpp>

// The backend's only device-only code: two kernels that run rules.
namespace semisup::cudnn {

template <class Rule>
__global__ void __launch_bounds__(block_threads) run_items(Index count, const Rule rule) {
  const auto own = bound(rule);
  const Index step = Index{gridDim.x} * blockDim.x;
  for (Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x; item < count; item += step) {
    own(item);
  }
}

template <class Rule>
__global__ void __launch_bounds__(block_threads) run_blocks(const Rule rule) {
  __shared__ typename Rule::Shared shared;
  rule.gather(static_cast<int>(blockIdx.x), static_cast<int>(threadIdx.x), shared);
  __syncthreads();
  rule.finish(static_cast<int>(blockIdx.x), static_cast<int>(threadIdx.x), shared);
}

class Gpu : public Runtime {
 public:
  static Result<Gpu> open() {
    Result<Runtime> runtime = Runtime::open();
    SEMISUP_TRY(runtime);
    return Gpu{std::move(*runtime)};
  }

  template <class Rule>
  void for_each_item(Index count, Rule rule) {
    // A few items are often long ones, so they go in single warps to many multiprocessors.
    const int threads = count < 16384 ? 32 : block_threads;
    void* arguments[] = {&count, &rule};
    launch(reinterpret_cast<const void*>(&run_items<Rule>),
           smaller(ceil_div<Index>(count, threads), most_blocks), threads, arguments);
  }

  template <class Rule>
  void for_each_block(int blocks, Rule rule) {
    void* arguments[] = {&rule};
    launch(reinterpret_cast<const void*>(&run_blocks<Rule>), blocks, block_threads, arguments);
  }

 private:
  /// Several times what the largest GPUs hold at once.
  static constexpr Index most_blocks = 8192;

  explicit Gpu(Runtime runtime) : Runtime{std::move(runtime)} {}
};

}  // namespace semisup::cudnn
