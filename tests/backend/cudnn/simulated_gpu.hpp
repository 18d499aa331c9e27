#pragma once

#include <cuda_bf16.h>

#include <cstring>
#include <functional>
#include <semisup/backend/cudnn/backend.hpp>

#include "plain_libraries.hpp"
#include "simulated_memory.hpp"

namespace semisup::test {

/// Stands in for cudnn::Gpu, so that the engine and all its rules run on the host. Like a CUDA
/// graph, a recording keeps the arguments that it was made with.
class SimulatedGpu {
 public:
  static constexpr std::uint64_t memory_bytes = std::uint64_t{4} << 30U;

  static Status choose(int /*number*/) { return {}; }
  static Result<SimulatedGpu> open() { return SimulatedGpu{}; }

  [[nodiscard]] Status status() const { return status_; }
  void fail(const Error& error) { status_ = first_error(status_, Status{error}); }

  Result<cudnn::Block> allocate(std::uint64_t bytes, cudnn::Place /*place*/) const {
    SEMISUP_TRY(status_);
    if (bytes > memory_bytes) return Error{ErrorCode::out_of_memory, "too little GPU memory"};
    return allocate_hidden(bytes);
  }

  static std::uint64_t free_bytes() { return memory_bytes; }

  static void copy(void* to, const void* from, std::size_t bytes) {
    as_device([=] { std::memcpy(to, from, bytes); });
  }

  // Threads run last to first, so a rule that relies on the CPU's order fails.
  template <class Rule>
  void for_each_item(Index count, const Rule& rule) {
    check_arguments(rule);
    submit(count, [=] {
      const auto own = bound(rule);
      for (Index item = count - 1; item >= 0; --item) own(item);
    });
  }

  template <class Rule>
  void for_each_block(int blocks, const Rule& rule) {
    check_arguments(rule);
    submit(blocks, [=] {
      for (int block = blocks - 1; block >= 0; --block) {
        typename Rule::Shared shared;
        std::memset(&shared, 0xFF, sizeof shared);  // NaNs
        for (int thread = cudnn::block_threads; thread-- > 0;) rule.gather(block, thread, shared);
        for (int thread = cudnn::block_threads; thread-- > 0;) rule.finish(block, thread, shared);
      }
    });
  }

  void convolve(const cudnn::ConvolutionCall& call, const cudnn::ConvolutionTensors& tensors,
                cudnn::Workspace workspace) {
    for (const void* tensor : {tensors.input, tensors.filter, tensors.output}) {
      require(reinterpret_cast<std::uintptr_t>(tensor) % 16 == 0, "a tensor is misaligned");
    }
    check(workspace);
    submit(call.rows, [=] { plain_convolution(call, tensors); });
  }

  void multiply(const cudnn::ProductCall& call, cudnn::Workspace workspace) {
    require(call.left.column_stride >= (call.left.transposed ? call.depth : call.rows) &&
                call.right.column_stride >= (call.right.transposed ? call.columns : call.depth),
            "a leading dimension is too short");
    check(workspace);
    submit(call.rows, [=] { plain_product(call); });
  }

  Status join(Link& link) {
    link_ = &link;
    return {};
  }

  void sum(float* values, Index count) {
    submit(count, [=, link = link_] { Ranks{link}.sum(values, count); });
  }

  void record() { recording_ = true; }

  void begin(const cudnn::Task& task) {
    if (recording_) recorded_.push_back({order_.add(task), {}});
  }

  /// Takes turns with the two orders furthest from the recorded one, so that a task that leaves
  /// out one of its buffers gives a wrong result.
  void replay(int count) {
    recording_ = false;
    order_ = {};
    const auto step = std::exchange(recorded_, {});
    as_device([&] {
      for (int done = 0; status_ && done < count; ++done) run(step, done % 2 == 0);
    });
  }

 private:
  struct Recorded {
    std::vector<std::size_t> prerequisites;
    std::vector<std::function<void()>> launches;
  };

  /// Of the tasks that are ready, the last always goes first; or each waits until it is needed.
  static void run(const std::vector<Recorded>& step, bool eager) {
    std::vector<bool> ran(step.size());
    const auto has_run = [&](std::size_t task) -> bool { return ran[task]; };
    const std::function<void(std::size_t)> demand = [&](std::size_t task) {
      if (ran[task]) return;
      std::ranges::for_each(step[task].prerequisites, demand);
      for (const auto& launch : step[task].launches) launch();
      ran[task] = true;
    };
    for (std::size_t task = step.size(); task-- > 0;) {
      if (ran[task] || (eager && !std::ranges::all_of(step[task].prerequisites, has_run))) continue;
      demand(task);
      task = step.size();
    }
  }

  void require(bool met, const char* complaint) {
    if (!met) fail(Error{ErrorCode::backend, complaint});
  }

  template <class Rule>
  void check_arguments([[maybe_unused]] Rule rule) {
    static_assert(std::is_trivially_copyable_v<Rule>);
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&rule);
    require(!holds_host_pointer(std::as_bytes(std::span{&rule, 1})),
            "a rule points into the host's memory");
#endif
  }

  void check(cudnn::Workspace workspace) {
    require(workspace.bytes > 0 && reinterpret_cast<std::uintptr_t>(workspace.data) % 256 == 0,
            "the workspace is empty or misaligned");
  }

  void submit(Index size, std::function<void()> work) {
    require(size > 0, "a launch is empty");
    if (recording_) {
      recorded_.back().launches.push_back(std::move(work));
    } else if (status_) {
      as_device(work);
    }
  }

  Status status_;
  Link* link_{};
  bool recording_{};
  cudnn::TaskOrder order_;
  std::vector<Recorded> recorded_;
};

using Simulated = cudnn::Backend<SimulatedGpu, float>;
using SimulatedBf16 = cudnn::Backend<SimulatedGpu, __nv_bfloat16>;

}  // namespace semisup::test
