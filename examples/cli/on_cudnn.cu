#include <semisup/backend/cudnn.hpp>

#include "run_on.hpp"

cli::Backend cli::cudnn_backend(bool bf16) {
  return bf16 ? RunOn<CudnnBf16>::table() : RunOn<Cudnn>::table();
}
