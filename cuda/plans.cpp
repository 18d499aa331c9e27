// The one file that includes cudnn-frontend, which is slow to compile and needs exceptions.
#include "plans.hpp"

#include <cudnn_frontend.h>

#include <chrono>
#include <mutex>
#include <optional>

#include "recording.hpp"

namespace semisup::cudnn {
namespace {

namespace frontend = cudnn_frontend;
using frontend::graph::Graph;
using frontend::graph::Tensor_attributes;

Error failure(const ConvolutionCall& call, std::string_view what, std::string_view reason) {
  constexpr std::array passes{"input gradient", "weight gradient", "forward pass"};
  const ConvolutionSpec& spec = call.spec;
  const char* type = call.arithmetic.precision == Precision::float32 ? " float32" : " bf16";
  // clang-format off
  return Error{ErrorCode::backend, "cuDNN ", what, " the ",
               passes.at(static_cast<std::size_t>(call.result)), " of a ", spec.vertical.size, "x",
               spec.horizontal.size, type, " convolution from ", spec.input, " to ", spec.output(),
               " on ", call.rows, " rows: ", reason};
  // clang-format on
}

Status outcome(frontend::error_t status, const ConvolutionCall& call, std::string_view what) {
  if (status.is_good()) return {};
  return failure(call, what, status.get_message());
}

std::int64_t id_of(Role role) { return static_cast<std::int64_t>(role) + 1; }

Tensor_attributes& describe(Tensor_attributes& tensor, const ConvolutionCall& call, Role role) {
  const TensorLayout layout = call.layout(role);
  return tensor.set_uid(id_of(role))
      .set_dim({layout.sizes.begin(), layout.sizes.end()})
      .set_stride({layout.strides.begin(), layout.strides.end()});
}

template <class Attributes>
Attributes windows(const ConvolutionSpec& spec) {
  Attributes attributes;
  attributes.set_padding({spec.vertical.padding, spec.horizontal.padding})
      .set_stride({spec.vertical.stride, spec.horizontal.stride})
      .set_dilation({1, 1});
  return attributes;
}

/// One bare convolution: unlike a fused graph, it has engines for any number of channels.
Status describe(Graph& graph, const ConvolutionCall& call) {
  using namespace frontend::graph;
  using frontend::DataType_t;
  const bool wide = call.arithmetic.precision == Precision::float32;
  graph.set_io_data_type(wide ? DataType_t::FLOAT : DataType_t::BFLOAT16)
      .set_compute_data_type(DataType_t::FLOAT);
  const auto given = [&](Role role) {
    Tensor_attributes tensor;
    return graph.tensor(describe(tensor, call, role));
  };
  std::shared_ptr<Tensor_attributes> result;
  switch (call.result) {
    case Role::output:
      result = graph.conv_fprop(given(Role::input), given(Role::filter),
                                windows<Conv_fprop_attributes>(call.spec));
      break;
    case Role::input:
      result = graph.conv_dgrad(given(Role::output), given(Role::filter),
                                windows<Conv_dgrad_attributes>(call.spec));
      break;
    case Role::filter:
      result = graph.conv_wgrad(given(Role::output), given(Role::input),
                                windows<Conv_wgrad_attributes>(call.spec));
      break;
  }
  describe(*result, call, call.result).set_output(true);
  return outcome(graph.validate(), call, "rejects");
}

std::vector<frontend::NumericalNote_t> unwanted_notes(Arithmetic arithmetic) {
  using Note = frontend::NumericalNote_t;
  std::vector notes{Note::DOWN_CONVERT_INPUTS};
  if (arithmetic.deterministic) notes.push_back(Note::NONDETERMINISTIC);
  if (arithmetic.precision == Precision::float32 && !arithmetic.tensor_float) {
    notes.push_back(Note::TENSOR_CORE);
  }
  return notes;
}

/// Leaves the graph with cuDNN's ranking of the engines. Those we rule out will fail to build.
Status rank_engines(Graph& graph, cudnnHandle_t handle, const ConvolutionCall& call,
                    Index workspace_bytes) {
  SEMISUP_TRY(describe(graph, call));
  SEMISUP_TRY(outcome(graph.build_operation_graph(handle), call, "rejects"));
  SEMISUP_TRY(outcome(
      graph.create_execution_plans({frontend::HeurMode_t::A, frontend::HeurMode_t::FALLBACK}), call,
      "has no engine for"));
  graph.deselect_numeric_notes(unwanted_notes(call.arithmetic));
  graph.deselect_workspace_greater_than(workspace_bytes);
  return {};
}

Error no_engine(const ConvolutionCall& call) {
  return failure(call, "has no engine for",
                 "try another shape, `.deterministic = false` or `.tensor_float = true`");
}

/// The engine that won each tuning in this process, as a place in cuDNN's ranking. Later fits use
/// it too, which spares them the time and gives them the same bits.
struct Winner {
  int device;
  ConvolutionCall call;
  Index workspace_bytes;
  std::int64_t engine;
};

}  // namespace

class Plans::Plan {
 public:
  Plan(cudnnHandle_t handle, const ConvolutionCall& call) : handle_{handle}, call_{call} {}

  [[nodiscard]] const ConvolutionCall& call() const { return call_; }

  /// Trial runs overwrite the call's result, and nothing else.
  Status build(const ConvolutionTensors& tensors, Workspace workspace) {
    SEMISUP_TRY(rank_engines(graph_, handle_, call_, workspace.bytes));
    return call_.arithmetic.tune ? choose_once(tensors, workspace) : choose(tensors, workspace);
  }

  Status run(const ConvolutionTensors& tensors, Workspace workspace) const {
    return run_engine(engine_, tensors, workspace);
  }

 private:
  Status run_engine(std::int64_t engine, const ConvolutionTensors& tensors,
                    Workspace workspace) const {
    std::unordered_map<std::int64_t, void*> pointers{
        {id_of(Role::input), const_cast<void*>(tensors.input)},
        {id_of(Role::filter), const_cast<void*>(tensors.filter)},
        {id_of(Role::output), const_cast<void*>(tensors.output)}};
    return outcome(graph_.execute_plan_at_index(handle_, pointers, workspace.data, engine), call_,
                   "failed to run");
  }

  Status choose_once(const ConvolutionTensors& tensors, Workspace workspace) {
    static std::mutex mutex;
    static std::vector<Winner> winners;
    int device = 0;
    SEMISUP_TRY(checked(cudaGetDevice(&device), "name the device"));
    const std::scoped_lock lock{mutex};
    for (const Winner& winner : winners) {
      if (winner.device == device && winner.call == call_ &&
          winner.workspace_bytes == workspace.bytes) {
        engine_ = winner.engine;
        return outcome(graph_.build_plan_at_index(engine_), call_, "failed to plan");
      }
    }
    SEMISUP_TRY(choose(tensors, workspace));
    winners.push_back({device, call_, workspace.bytes, engine_});
    return {};
  }

  /// Takes the first engine in cuDNN's ranking that runs, or the fastest of the first few.
  Status choose(const ConvolutionTensors& tensors, Workspace workspace) {
    // Some engines compile their kernel when they are built.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{1};
    int wanted = 10;
    std::optional<float> best;
    for (std::int64_t engine = 0; engine < graph_.get_execution_plan_count(); ++engine) {
      if (graph_.build_plan_at_index(engine).is_bad()) continue;
      if (!run_engine(engine, tensors, workspace)) {
        static_cast<void>(cudaGetLastError());  // A launch that was refused harms no other.
        continue;
      }
      if (!call_.arithmetic.tune) {
        engine_ = engine;
        return {};
      }
      Result<float> time = milliseconds(engine, 1, tensors, workspace);
      // The last resorts in the ranking are very slow, and one run shows it.
      if (time && (!best || *time < 4 * *best)) time = milliseconds(engine, 10, tensors, workspace);
      SEMISUP_TRY(time);
      if (!best || *time < *best) {
        best = *time;
        engine_ = engine;
      }
      if (--wanted == 0 || std::chrono::steady_clock::now() > deadline) break;
    }
    if (best) return {};
    return no_engine(call_);
  }

  /// The mean of some runs. They are replayed, since launching one can take longer than it runs.
  Result<float> milliseconds(std::int64_t engine, int runs, const ConvolutionTensors& tensors,
                             Workspace workspace) const {
    constexpr const char* task = "time a convolution";
    cudaStream_t stream{};
    Owned<cudaEvent_t, cudaEventDestroy> start;
    Owned<cudaEvent_t, cudaEventDestroy> stop;
    SEMISUP_TRY(checked(cudnnGetStream(handle_, &stream), task));
    SEMISUP_TRY(checked(cudaEventCreate(start.address()), task));
    SEMISUP_TRY(checked(cudaEventCreate(stop.address()), task));
    Recording recording;
    Status queued = recording.open(stream);
    SEMISUP_TRY(queued);
    for (int done = 0; queued && done < runs; ++done) {
      queued = run_engine(engine, tensors, workspace);
    }
    SEMISUP_TRY(first_error(queued, recording.close()));
    SEMISUP_TRY(recording.replay(stream));  // The first replay also uploads the graph.
    SEMISUP_TRY(checked(cudaEventRecord(start.get(), stream), task));
    SEMISUP_TRY(recording.replay(stream));
    SEMISUP_TRY(checked(cudaEventRecord(stop.get(), stream), task));
    SEMISUP_TRY(checked(cudaEventSynchronize(stop.get()), task));
    float time = 0;
    SEMISUP_TRY(checked(cudaEventElapsedTime(&time, start.get(), stop.get()), task));
    return time / static_cast<float>(runs);
  }

  cudnnHandle_t handle_;
  ConvolutionCall call_;
  Graph graph_;
  std::int64_t engine_{};
};

Status plan_for_absent_device(std::string_view properties, const ConvolutionCall& call,
                              Index workspace_bytes) try {
  const auto device = std::make_shared<frontend::DeviceProperties>();
  SEMISUP_TRY(outcome(device->deserialize({properties.begin(), properties.end()}), call,
                      "cannot read the device's properties for"));
  Graph graph;
  graph.set_device_properties(device);
  SEMISUP_TRY(rank_engines(graph, nullptr, call, workspace_bytes));
  if (graph.build_plans().is_bad()) return no_engine(call);
  return {};
} catch (const std::exception& exception) {
  return failure(call, "failed to plan", exception.what());
}

Plans::Plans() = default;
Plans::~Plans() = default;

Status Plans::run(cudnnHandle_t handle, const ConvolutionCall& call,
                  const ConvolutionTensors& tensors, Workspace workspace, bool recording) try {
  for (const auto& plan : plans_) {
    if (plan->call() == call) return plan->run(tensors, workspace);
  }
  if (recording) return failure(call, "has no plan for", "the step differs from the one before it");
  auto plan = std::make_unique<Plan>(handle, call);
  SEMISUP_TRY(plan->build(tensors, workspace));
  return plans_.emplace_back(std::move(plan))->run(tensors, workspace);
} catch (const std::exception& exception) {
  return failure(call, "failed to plan", exception.what());
}

}  // namespace semisup::cudnn
