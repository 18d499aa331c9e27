#include "checks.hpp"

#include <cstdio>

namespace semisup::test {

int run_checks(const std::vector<Check>& checks, std::span<char* const> arguments) {
  const std::vector<std::string> names(arguments.begin(), arguments.end());
  if (names == std::vector<std::string>{"--list"}) {
    for (const Check& check : checks) std::puts(check.name.c_str());
    return 0;
  }
  for (const std::string& name : names) {
    if (std::ranges::count(checks, name, &Check::name) > 0) continue;
    std::fprintf(stderr, "there is no check '%s'; try --list\n", name.c_str());
    return 2;
  }
  int status = 0;
  for (const Check& check : checks) {
    if (!names.empty() && std::ranges::count(names, check.name) == 0) continue;
    const std::string failures = check.failures();
    std::printf("%s %s%s\n", failures.empty() ? "passed" : "FAILED", check.name.c_str(),
                failures.c_str());
    std::fflush(stdout);
    if (!failures.empty()) status = 1;
  }
  return status;
}

std::string differences(const Trace& got, const Trace& expected, double tolerance,
                        double gradient_tolerance) {
  Findings findings{.context = "comparison"};
  if (!findings.succeeded(first_error(got, expected))) return findings.text;
  for (const auto& [name, reference] : *expected) {
    Values gap = got->at(name);
    for (Index k = 0; k < gap.count(); ++k) gap[k] -= reference[k];
    const double error = std::sqrt(dot(gap, gap) / dot(reference, reference));
    std::printf("  %.1e  %s\n", error, name.c_str());
    const double allowed = name.ends_with("gradient") ? gradient_tolerance : tolerance;
    if (!(error <= allowed)) findings.add(name + ": off by " + std::to_string(error));
  }
  return findings.text;
}

}  // namespace semisup::test
