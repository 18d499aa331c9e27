#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>

#include <semisup/core/result.hpp>

// Turns each library's status into a Status. `task` follows "failed to".
namespace semisup::cudnn {

inline Error library_error(bool out_of_memory, const char* library, const char* task,
                           const char* reason) {
  return Error{out_of_memory ? ErrorCode::out_of_memory : ErrorCode::backend,
               library,
               " failed to ",
               task,
               ": ",
               reason};
}

inline Status checked(cudaError_t code, const char* task) {
  if (code == cudaSuccess) return {};
  // Otherwise the next library that looks would take this error for its own.
  static_cast<void>(cudaGetLastError());
  return library_error(code == cudaErrorMemoryAllocation, "CUDA", task, cudaGetErrorString(code));
}

inline Status checked(cublasStatus_t code, const char* task) {
  if (code == CUBLAS_STATUS_SUCCESS) return {};
  return library_error(code == CUBLAS_STATUS_ALLOC_FAILED, "cuBLAS", task,
                       cublasGetStatusString(code));
}

inline Status checked(cudnnStatus_t code, const char* task) {
  if (code == CUDNN_STATUS_SUCCESS) return {};
  return library_error(code == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, "cuDNN", task,
                       cudnnGetErrorString(code));
}

}  // namespace semisup::cudnn
