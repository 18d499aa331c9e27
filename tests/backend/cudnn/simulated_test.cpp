#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checks.hpp"
#include "echo.hpp"
#include "simulated_gpu.hpp"

namespace semisup::test {
namespace {

/// The other checks rely on the simulation to notice these two mistakes.
std::string mixed_memory_failures() {
  Findings findings{.context = "the simulation"};
  auto engine = *Simulated{}.make_engine();
  const volatile std::byte* on_device = *engine.allocate(1);
  if (fork() == 0) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    _exit(static_cast<int>(*on_device));
  }
  int outcome = 0;
  wait(&outcome);
  if (outcome == 0) findings.add("the host could read the device's memory");
#if __has_builtin(__builtin_clear_padding)
  float on_host = 0;
  fill(engine, &on_host, 1, 1.F);
  if (engine.status()) findings.add("a rule could write the host's memory");
#endif
  return findings.text;
}

/// Replays run in other orders too, so this fails if a sum does not wait for its gradients.
std::string rank_sum_failures() {
  const auto trace_on = [](const auto& backend) -> Trace {
    ValueOf<Trace> trace;
    SEMISUP_TRY(add_fit(trace, "FixMatch", FixMatch{}, Budget{.steps = 8, .batch = 40}, Sgd{0.02F},
                        backend, Echo{}));
    return trace;
  };
  return differences(trace_on(Simulated{}), trace_on(EigenCpu{1}), 1e-2);
}

}  // namespace
}  // namespace semisup::test

int main(int count, char** arguments) {
  using namespace semisup::test;
  std::vector<Check> checks{{"mixed-memory", mixed_memory_failures},
                            {"rank-sums", rank_sum_failures}};
  add_checks(checks, "float32/", Simulated{});
  add_checks(checks, "bf16/", SimulatedBf16{});
  return run_checks(checks, {arguments + 1, arguments + count});
}
