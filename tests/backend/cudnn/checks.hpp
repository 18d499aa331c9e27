#pragma once

#include <functional>
#include <semisup/backend/cudnn/calls.hpp>

#include "../contract.hpp"
#include "traces.hpp"

// What the backend must pass, on a GPU and on the simulated one alike.
namespace semisup::test {

struct Check {
  std::string name;
  /// A line for each failure, or nothing.
  std::function<std::string()> failures;
};

/// Runs the checks that `arguments` name, or all; `--list` prints the names. Gives an exit status.
int run_checks(const std::vector<Check>& checks, std::span<char* const> arguments);

/// Prints each array's distance from the expected one, relative to that one's length. Arrays named
/// "... gradient" have a tolerance of their own.
std::string differences(const Trace& got, const Trace& expected, double tolerance,
                        double gradient_tolerance = 0);

struct Tolerances {
  double layer;
  double rule;
  double network;
  /// A rounding error that flips a ReLU or a pooling window reroutes a gradient.
  double network_gradient;
  double fit;
};

template <class Backend>
constexpr Tolerances tolerances_of() {
  constexpr bool wide = std::is_same_v<typename Backend::Engine::Activation, float>;
  return wide ? Tolerances{2e-4, 1e-3, 1e-3, 2e-2, 5e-2} : Tolerances{1.5e-2, 5e-3, 5e-2, 0.5, 0.4};
}

inline std::vector<NetworkCase> network_cases() {
  return {{"mlp", network_of<Mlp{64, 2, 0.25F}>, {1, 1, 37}, 25},
          {"small-cnn", network_of<SmallCnn{}>, {28, 28, 1}, 12},
          {"conv-large", network_of<ConvLarge{}>, {16, 16, 3}, 3},
          {"resnet18", network_of<ResNet18{8}>, {16, 16, 3}, 8}};
}

inline std::vector<SaasCase> saas_cases() {
  const Saas brief{
      .rounds = 2, .epochs_per_round = 2, .final_epochs = 2, .batch = 20, .start_steps = 30};
  Saas paper = brief;
  paper.evidence = Saas::Evidence::training;
  paper.alternate = true;
  return {{"saas", brief}, {"saas-alternating", paper}};
}

template <class Backend>
Check network_check(const std::string& prefix, const Backend& backend, const NetworkCase& given) {
  return {prefix + given.name, [=] {
            constexpr Tolerances within = tolerances_of<Backend>();
            return differences(network_trace(backend, given), cpu_network_trace(given),
                               within.network, within.network_gradient);
          }};
}

/// The same seed must give the same bits, wherever the data lies.
template <class Backend>
std::string repeatability_failures(const Backend& backend) {
  Backend pinning = backend;
  pinning.max_device_data_bytes = 0;
  const SaasCase given = saas_cases().front();
  const Trace first = saas_trace(backend, given);
  return differences(saas_trace(backend, given), first, 0) +
         differences(saas_trace(pinning, given), first, 0);
}

template <class Backend>
std::string error_failures(const Backend& backend) {
  Findings findings{.context = "errors"};
  const auto expect = [&](const auto& result, ErrorCode code, const std::string& cause) {
    const std::string message = result ? "success" : result.error().message();
    if (result || result.error().code() != code || message.find(cause) == std::string::npos) {
      findings.add("expected '" + cause + "', but got: " + message);
    }
  };
  auto engine = backend.make_engine();
  auto other = backend.make_engine();
  if (!findings.succeeded(first_error(engine, other))) return findings.text;

  expect(engine->allocate(std::uint64_t{1} << 44U), ErrorCode::out_of_memory, "GPU memory");
  const auto block = engine->allocate(sizeof(float));
  if (!findings.succeeded(block)) return findings.text;
  engine->repeat(3, [&] { fetch(*engine, reinterpret_cast<float*>(*block)); });
  expect(engine->status(), ErrorCode::backend, "cannot upload or download");

  other->reserve(ActivationSpec{{1024, 1024, 64}}, 32);
  expect(other->allocate(1), ErrorCode::invalid_option, "use a smaller batch");
  return findings.text;
}

template <class Backend>
void add_checks(std::vector<Check>& checks, const std::string& prefix, const Backend& backend) {
  constexpr Tolerances within = tolerances_of<Backend>();
  const auto add = [&](const char* name, std::function<std::string()> failures) {
    checks.push_back({prefix + name, std::move(failures)});
  };
  add("convolutions", [=] { return convolution_failures(backend, within.layer); });
  add("activations", [=] { return activation_failures(backend, within.layer); });
  add("learning", [=] { return learning_failures(backend); });
  add("rules", [=] { return differences(rule_trace(backend), cpu_rule_trace(), within.rule); });
  for (const NetworkCase& given : network_cases()) {
    checks.push_back(network_check(prefix, backend, given));
  }
  for (const SaasCase& given : saas_cases()) {
    add(given.name,
        [=] { return differences(saas_trace(backend, given), cpu_saas_trace(given), within.fit); });
  }
  add("consistency",
      [=] { return differences(consistency_trace(backend), cpu_consistency_trace(), within.fit); });
  add("repeatability", [=] { return repeatability_failures(backend); });
  add("errors", [=] { return error_failures(backend); });
}

}  // namespace semisup::test
