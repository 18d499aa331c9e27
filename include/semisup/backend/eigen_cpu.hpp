#pragma once

#include <semisup/backend/eigen/engine.hpp>
#include <semisup/core/kinds.hpp>

namespace semisup {

/// Trains on the processor with SIMD, and with threads when compiled with OpenMP.
struct EigenCpu {
  using Kind = BackendKind;
  using Engine = eigen::Engine;

  /// 0: as many as OpenMP would use. Set it to size an arena at compile time.
  int threads{0};

  [[nodiscard]] constexpr Result<Engine> make_engine() const {
    if (threads < 0 || threads > 1024) {
      return invalid_option("threads must be from 0 to 1024, not ", threads);
    }
#ifdef _OPENMP
    return Engine{threads > 0 ? threads : omp_get_max_threads()};
#else
    return Engine{1};
#endif
  }
};

}  // namespace semisup
