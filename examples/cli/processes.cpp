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

/// Copies that cannot reach each other would each do the whole job, and write the same files.
Status check_none_left_out(Share joined) {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* copies = std::getenv(name);
    if (joined.ranks > 1 || copies == nullptr || std::strtol(copies, nullptr, 10) < 2) continue;
    return invalid_option(name, " says that ", copies,
                          " copies were started, but they cannot reach each other; ",
                          "build semisup with the launcher's MPI and give srun --mpi=pmix, or "
                          "unset it for separate jobs");
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Link>> Processes::open() const {
#ifdef SEMISUP_CLI_MPI
  if (place.ranks > 1) return Mpi{}.open();
#endif
  return std::unique_ptr<Link>{};
}

int run_processes(const std::function<Status(Processes)>& work, int (*report)(const Status&)) {
  const auto checked_work = [&](Processes processes) -> Status {
    SEMISUP_TRY(check_none_left_out(processes.place));
    return work(processes);
  };
#ifdef SEMISUP_CLI_MPI
  if (has_launcher()) {
    MpiSession session;
    const Processes processes{Mpi{}.share()};
    is_silent = !processes.is_first();
    const Status status = session.finish(checked_work(processes));
    return processes.is_first() ? report(status) : 0;
  }
#endif
  return report(checked_work({}));
}

}  // namespace cli
