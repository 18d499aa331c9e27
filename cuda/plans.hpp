#pragma once

#include <cudnn.h>

#include <semisup/backend/cudnn/calls.hpp>
#include <semisup/core/result.hpp>
#include <vector>

namespace semisup::cudnn {

/// Builds a call's plan as a first run would, but for a device that cuDNN knows only from its
/// `properties` in JSON. This needs no GPU, and cuDNN 9.8 or later.
Status plan_for_absent_device(std::string_view properties, const ConvolutionCall& call,
                              Index workspace_bytes);

/// The execution plans of one cuDNN handle. Each is built on its call's first run.
class Plans {
 public:
  Plans();
  Plans(const Plans&) = delete;
  Plans& operator=(const Plans&) = delete;
  ~Plans();

  /// A new plan waits for the device, so it cannot be built while `recording`.
  Status run(cudnnHandle_t handle, const ConvolutionCall& call, const ConvolutionTensors& tensors,
             Workspace workspace, bool recording);

 private:
  class Plan;
  std::vector<std::unique_ptr<Plan>> plans_;
};

}  // namespace semisup::cudnn
