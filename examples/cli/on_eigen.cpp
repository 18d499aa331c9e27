#include "run_on.hpp"

cli::Backend cli::eigen_backend() { return RunOn<EigenCpu>::table(); }
