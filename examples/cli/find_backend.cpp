#include "commands.hpp"

namespace cli {

Result<Backend> BackendChoice::find() const {
  const bool bf16 = precision == "bf16";
  if (name == "eigen") {
    if (bf16) return invalid_option("--precision bf16 needs --backend cudnn");
    return eigen_backend();
  }
#ifdef SEMISUP_CLI_CUDNN
  return cudnn_backend(bf16);
#else
  return invalid_option("this semisup was built without the cuDNN backend; see docs/gpu.md");
#endif
}

}  // namespace cli
