#pragma once

#include <semisup/backend/cudnn/calls.hpp>
#include <semisup/core/ranks.hpp>

namespace semisup::cudnn {

/// A stream on the current CUDA device, with its cuDNN and cuBLAS handles. It keeps the first
/// error and does nothing after it. The code is in cuda/, so that cudnn-frontend compiles once.
class Runtime {
 public:
  /// Makes the device with this number, counting round and round, the current one.
  static Status choose(int number);
  static Result<Runtime> open();

  Runtime(Runtime&&) noexcept;
  Runtime& operator=(Runtime&&) noexcept;
  ~Runtime();

  /// Waits for the work queued so far, unless it is being recorded.
  [[nodiscard]] Status status();
  void fail(const Error& error);

  /// Zero-filled. Running out of memory leaves the runtime usable.
  Result<Block> allocate(std::uint64_t bytes, Place place);
  std::uint64_t free_bytes();
  /// In any direction. It returns when the copy is done.
  void copy(void* to, const void* from, std::size_t bytes);

  void launch(const void* kernel, Index blocks, int threads, void** arguments);
  void convolve(const ConvolutionCall& call, const ConvolutionTensors& tensors,
                Workspace workspace);
  void multiply(const ProductCall& call, Workspace workspace);

  /// Starts NCCL among the ranks, which must each have a GPU of their own.
  Status join(Link& link);
  /// In place, across the ranks that were joined.
  void sum(float* values, Index count);

  /// Later calls are recorded in a CUDA graph and not run.
  void record();
  /// Says what the calls up to the next begin() use, so that a replay can overlap tasks.
  void begin(const Task& task);
  /// Ends the recording, runs it `count` times, and waits.
  void replay(int count);

 private:
  struct State;
  explicit Runtime(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace semisup::cudnn
