#pragma once

#ifndef __CUDACC__
#error "semisup: compile the file that includes <semisup/backend/cudnn.hpp> with nvcc."
#endif

#include <cuda_bf16.h>

#include <semisup/backend/cudnn/backend.hpp>
#include <semisup/backend/cudnn/gpu.cuh>

namespace semisup {

/// Trains on an NVIDIA GPU in float32. Link with `semisup_cudnn_dep`; docs/gpu.md has the rest.
using Cudnn = cudnn::Backend<cudnn::Gpu, float>;

/// The same with bf16 activations. Weights, sums, losses and P stay float32.
using CudnnBf16 = cudnn::Backend<cudnn::Gpu, __nv_bfloat16>;

}  // namespace semisup
