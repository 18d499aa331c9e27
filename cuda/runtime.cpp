#include <semisup/backend/cudnn/runtime.hpp>

#include <cstring>

#include "errors.hpp"
#include "nccl.hpp"
#include "plans.hpp"
#include "recording.hpp"

namespace semisup::cudnn {
namespace {

cudaDataType_t data_type(Precision precision) {
  return precision == Precision::float32 ? CUDA_R_32F : CUDA_R_16BF;
}

cublasOperation_t operation(const Factor& factor) {
  return factor.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

Status find_device() {
  int count = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  if (code == cudaSuccess && count > 0) return {};
  return Error{ErrorCode::backend, "no CUDA device is available (",
               cudaGetErrorString(code == cudaSuccess ? cudaErrorNoDevice : code),
               "); check the driver with nvidia-smi, or use the CPU backend"};
}

}  // namespace

struct Runtime::State {
  /// First, so that it outlasts the handles: destroying one waits for the whole device.
  std::unique_lock<std::shared_mutex> closing;
  // Each of these uses those above it.
  Owned<cudaStream_t, cudaStreamDestroy> stream;
  Owned<cublasHandle_t, cublasDestroy> cublas;
  Owned<cudnnHandle_t, cudnnDestroy> cudnn;
  Plans plans;
  Nccl nccl;
  Recording recording;

  Status status;

  ~State() {
    if (recording.is_open()) static_cast<void>(recording.close());
    closing = Recording::keep_all_closed();
  }

  Status start() {
    SEMISUP_TRY(find_device());
    SEMISUP_TRY(checked(cudaStreamCreateWithFlags(stream.address(), cudaStreamNonBlocking),
                        "create a stream"));
    SEMISUP_TRY(checked(cublasCreate(cublas.address()), "start"));
    SEMISUP_TRY(checked(cublasSetStream(cublas.get(), stream.get()), "take the stream"));
    SEMISUP_TRY(
        checked(cublasSetMathMode(cublas.get(), CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
                "keep its sums in float32"));
    SEMISUP_TRY(checked(cudnnCreate(cudnn.address()), "start"));
    return checked(cudnnSetStream(cudnn.get(), stream.get()), "take the stream");
  }

  /// Runs `work` unless something has failed, and keeps its error.
  template <class Work>
  void attempt(const Work& work) {
    if (status) status = work();
  }

  Status wait() const { return checked(cudaStreamSynchronize(stream.get()), "finish its work"); }
};

Status Runtime::choose(int number) {
  int count = 0;
  SEMISUP_TRY(find_device());
  SEMISUP_TRY(checked(cudaGetDeviceCount(&count), "count the devices"));
  return checked(cudaSetDevice(number % count), "choose a device");
}

Result<Runtime> Runtime::open() {
  auto state = std::make_unique<State>();
  SEMISUP_TRY(state->start());
  return Runtime{std::move(state)};
}

Runtime::Runtime(std::unique_ptr<State> state) : state_{std::move(state)} {}
Runtime::Runtime(Runtime&&) noexcept = default;
Runtime& Runtime::operator=(Runtime&&) noexcept = default;
Runtime::~Runtime() = default;

Status Runtime::status() {
  if (!state_->recording.is_open()) state_->attempt([&] { return state_->wait(); });
  return state_->status;
}

void Runtime::fail(const Error& error) {
  state_->attempt([&] { return Status{error}; });
}

Result<Block> Runtime::allocate(std::uint64_t bytes, Place place) {
  SEMISUP_TRY(state_->status);
  const bool on_device = place == Place::device;
  void* data = nullptr;
  // With unified addressing, which all 64-bit systems have, kernels take the host's pointer.
  const Status taken = checked(
      on_device ? cudaMalloc(&data, bytes) : cudaHostAlloc(&data, bytes, cudaHostAllocMapped),
      "allocate memory");
  if (!taken && taken.error().code() == ErrorCode::out_of_memory) {
    return Error{ErrorCode::out_of_memory, "this run needs ", bytes >> 20U,
                 on_device ? " MiB of GPU memory, more than is free; use a smaller batch or model"
                           : " MiB of pinned host memory for its data, more than is available"};
  }
  SEMISUP_TRY(taken);
  if (!on_device) {
    std::memset(data, 0, bytes);
    return Block{static_cast<std::byte*>(data), [](std::byte* start) { cudaFreeHost(start); }};
  }
  Block block{static_cast<std::byte*>(data), [](std::byte* start) { cudaFree(start); }};
  SEMISUP_TRY(checked(cudaMemsetAsync(data, 0, bytes, state_->stream.get()), "clear memory"));
  return block;
}

std::uint64_t Runtime::free_bytes() {
  std::size_t available = 0;
  std::size_t total = 0;
  state_->attempt([&] { return checked(cudaMemGetInfo(&available, &total), "measure memory"); });
  return available;
}

void Runtime::copy(void* to, const void* from, std::size_t bytes) {
  state_->attempt([&]() -> Status {
    SEMISUP_TRY(checked(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, state_->stream.get()),
                        "copy memory"));
    return state_->wait();
  });
}

void Runtime::launch(const void* kernel, Index blocks, int threads, void** arguments) {
  state_->attempt([&] {
    return checked(
        cudaLaunchKernel(kernel, dim3{static_cast<unsigned>(blocks)},
                         dim3{static_cast<unsigned>(threads)}, arguments, 0, state_->stream.get()),
        "launch a kernel");
  });
}

void Runtime::convolve(const ConvolutionCall& call, const ConvolutionTensors& tensors,
                       Workspace workspace) {
  state_->attempt([&] {
    return state_->plans.run(state_->cudnn.get(), call, tensors, workspace,
                             state_->recording.is_open());
  });
}

void Runtime::multiply(const ProductCall& call, Workspace workspace) {
  state_->attempt([&]() -> Status {
    cublasHandle_t handle = state_->cublas.get();
    // Without one, cuBLAS would put allocations into a recording.
    SEMISUP_TRY(checked(
        cublasSetWorkspace(handle, workspace.data, static_cast<std::size_t>(workspace.bytes)),
        "take its workspace"));
    const Arithmetic arithmetic = call.arithmetic;
    const bool rounds_inputs =
        arithmetic.tensor_float && arithmetic.precision == Precision::float32;
    const cudaDataType_t type = data_type(arithmetic.precision);
    const float one = 1;
    const float kept = call.accumulate ? 1 : 0;
    return checked(
        cublasGemmEx(
            handle, operation(call.left), operation(call.right), call.rows, call.columns,
            call.depth, &one, call.left.data, type, call.left.column_stride, call.right.data, type,
            call.right.column_stride, &kept, call.out, data_type(call.out_precision), call.rows,
            rounds_inputs ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
        "multiply matrices");
  });
}

Status Runtime::join(Link& link) { return state_->nccl.join(link); }

void Runtime::sum(float* values, Index count) {
  state_->attempt([&] { return state_->nccl.sum(values, count, state_->stream.get()); });
}

void Runtime::record() {
  state_->attempt([&] { return state_->recording.open(state_->stream.get()); });
}

void Runtime::begin(const Task& task) {
  if (state_->recording.is_open()) state_->attempt([&] { return state_->recording.begin(task); });
}

void Runtime::replay(int count) {
  if (!state_->recording.is_open()) return;
  const Status recorded = state_->recording.close();
  state_->attempt([&]() -> Status {
    SEMISUP_TRY(recorded);
    for (int done = 0; done < count; ++done) {
      SEMISUP_TRY(state_->recording.replay(state_->stream.get()));
    }
    return state_->wait();
  });
}

}  // namespace semisup::cudnn
