#include "processes.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "printing.hpp"

#ifdef SEMISUP_CLI_MPI
#include <semisup/communicator/mpi.hpp>
#endif

namespace cli {
namespace {

/// Open MPI, MPICH and Slurm's srun each set one of these. Starting MPI takes most of a second.
[[maybe_unused]] bool has_launcher() {
  constexpr std::array names{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
  return std::ranges::any_of(names, [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace

Result<std::unique_ptr<Link>> Processes::open() const {
#ifdef SEMISUP_CLI_MPI
  if (place.ranks > 1) return Mpi{}.open();
#endif
  return std::unique_ptr<Link>{};
}

int run_processes(const std::function<Status(Processes)>& work, int (*report)(const Status&)) {
#ifdef SEMISUP_CLI_MPI
  if (has_launcher()) {
    MpiSession session;
    const Processes processes{Mpi{}.share()};
    is_silent = !processes.is_first();
    const Status status = session.finish(work(processes));
    return processes.is_first() ? report(status) : 0;
  }
#endif
  return report(work({}));
}

}  // namespace cli
