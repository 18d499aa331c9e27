#pragma once

#include <mutex>
#include <semisup/backend/cudnn/task_order.hpp>
#include <shared_mutex>

#include "errors.hpp"
#include "owned.hpp"

#if CUDART_VERSION < 13000
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_v2
#endif

namespace semisup::cudnn {

/// Records a stream's launches as a CUDA graph, and replays it.
class Recording {
 public:
  [[nodiscard]] bool is_open() const { return stream_ != nullptr; }

  /// Hold it around calls that wait for the whole device, which spoil any thread's open recording.
  static std::unique_lock<std::shared_mutex> keep_all_closed() { return std::unique_lock{gate()}; }

  Status open(cudaStream_t stream) {
    std::shared_lock passage{gate()};
    // Thread-local, so that another thread's fit may allocate in the meantime.
    SEMISUP_TRY(checked(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), what));
    passage_ = std::move(passage);
    stream_ = stream;
    order_ = {};
    last_nodes_.clear();
    return {};
  }

  /// The launches that follow wait only for the earlier tasks that they conflict with.
  Status begin(const Task& task) {
    if (!last_nodes_.empty()) {
      cudaStreamCaptureStatus status{};
      const cudaGraphNode_t* nodes = nullptr;
      const cudaGraphEdgeData* edges = nullptr;
      std::size_t count = 0;
      SEMISUP_TRY(checked(
          cudaStreamGetCaptureInfo(stream_, &status, nullptr, nullptr, &nodes, &edges, &count),
          what));
      last_nodes_.back().assign(nodes, nodes + count);
    }
    Nodes awaited;
    for (const std::size_t earlier : order_.add(task)) {
      awaited.insert(awaited.end(), last_nodes_[earlier].begin(), last_nodes_[earlier].end());
    }
    last_nodes_.emplace_back();
    if (last_nodes_.size() == 1) return {};
    return checked(
        cudaStreamUpdateCaptureDependencies(stream_, awaited.data(), nullptr, awaited.size(),
                                            cudaStreamSetCaptureDependencies),
        what);
  }

  /// Call it even after an error, since the stream is of no use until then.
  Status close() {
    Owned<cudaGraph_t, cudaGraphDestroy> graph;
    const cudaError_t ended =
        cudaStreamEndCapture(std::exchange(stream_, nullptr), graph.address());
    passage_.unlock();
    SEMISUP_TRY(checked(ended, what));
    // An epoch's step mostly has the shape of the last one's, and updating is the quicker.
    if (cudaGraphExecUpdateResultInfo reason{}; step_.get() != nullptr) {
      if (checked(cudaGraphExecUpdate(step_.get(), graph.get(), &reason), what)) return {};
    }
    return checked(cudaGraphInstantiate(step_.address(), graph.get(), 0), "prepare a step");
  }

  Status replay(cudaStream_t stream) const {
    return checked(cudaGraphLaunch(step_.get(), stream), "replay a step");
  }

 private:
  using Nodes = std::vector<cudaGraphNode_t>;
  static constexpr const char* what = "record a step";

  static std::shared_mutex& gate() {
    static std::shared_mutex mutex;
    return mutex;
  }

  std::shared_lock<std::shared_mutex> passage_;
  cudaStream_t stream_{};
  TaskOrder order_;
  /// Of each task.
  std::vector<Nodes> last_nodes_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> step_;
};

}  // namespace semisup::cudnn
