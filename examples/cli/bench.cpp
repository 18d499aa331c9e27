#include <sys/resource.h>

#include "commands.hpp"
#include "printing.hpp"

namespace cli {

Status run(const BenchCommand& command) {
  const Result<Backend> backend = command.backend.find();
  SEMISUP_TRY(backend);
  const Result<double> seconds = backend->time_step(command.timing);
  SEMISUP_TRY(seconds);
  if (!command.timing.processes.is_first()) return {};
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double rate = command.timing.batch / *seconds;
  if (command.json) {
    print_json({{"samples_per_second", rate},
                {"step_seconds", *seconds},
                {"peak_bytes", usage.ru_maxrss * 1024}});
  } else {
    std::println("{:.1f} samples per second, {:.3f} ms per step, {} MiB at peak", rate,
                 *seconds * 1000, usage.ru_maxrss / 1024);
  }
  return {};
}

}  // namespace cli
