#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checks.hpp"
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

}  // namespace
}  // namespace semisup::test

int main(int count, char** arguments) {
  using namespace semisup::test;
  std::vector<Check> checks{{"mixed-memory", mixed_memory_failures}};
  add_checks(checks, "float32/", Simulated{});
  add_checks(checks, "bf16/", SimulatedBf16{});
  return run_checks(checks, {arguments + 1, arguments + count});
}
