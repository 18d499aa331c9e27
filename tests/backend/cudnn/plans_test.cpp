// The real cuDNN builds plans for GPUs that are only described to it.
#include "../../../cuda/plans.hpp"

#include <cstdio>
#include <semisup/backend/cudnn/scratch.hpp>

#include "checks.hpp"

namespace semisup::test {
namespace {

using cudnn::Arithmetic;
using cudnn::Precision;
using cudnn::Role;

/// cuDNN's form of a device's properties. The limits here are the same on both GPUs.
std::string properties_with(const std::string& own) {
  return "{" + own + R"(, "driverVer": 13000, "cudaDeviceId": 0, "pciDeviceId": 0,
      "isTccDriver": 0, "supportCoopLaunch": 1, "totalGlobalMem": 85000000000, "warpSize": 32,
      "maxThreadsPerBlock": 1024, "maxThreadsPerSM": 2048, "maxCtasPerSM": 32,
      "maxBlockSize": [1024, 1024, 64], "maxGridSize": [2147483647, 65535, 65535],
      "regsPerBlock": 65536, "maxRegistersPerSM": 65536,
      "maxSharedMemoryPerBlock": 49152, "reservedSharedMemoryPerBlock": 1024})";
}

const std::string a100 = properties_with(R"("deviceName": "A100", "deviceVer": 800,
    "multiProcessorCount": 108, "maxSharedMemoryPerBlockOptin": 166912, "l2CacheSize": 41943040,
    "smClockRateKHz": 1410000, "memClockRateKHz": 1593000)");
const std::string h100 = properties_with(R"("deviceName": "H100", "deviceVer": 900,
    "multiProcessorCount": 132, "maxSharedMemoryPerBlockOptin": 232448, "l2CacheSize": 52428800,
    "smClockRateKHz": 1980000, "memClockRateKHz": 2619000)");

/// The contract's convolutions, and those of the networks on whole batches and on one row.
std::vector<ConvolutionCase> all_convolutions() {
  std::vector<ConvolutionCase> cases = convolution_cases();
  std::vector<NetworkCase> networks = network_cases();
  for (const int rows : {1, 100}) {
    networks.push_back({"small-cnn", network_of<SmallCnn{}>, {28, 28, 1}, rows});
    networks.push_back({"conv-large", network_of<ConvLarge{}>, {32, 32, 3}, rows});
    networks.push_back({"resnet18", network_of<ResNet18{}>, {32, 32, 3}, rows});
  }
  for (const NetworkCase& given : networks) {
    const auto blueprint = make_blueprint({given.shape, 10, given.rows}, false, given.model);
    for (const Placed& step : blueprint->steps()) {
      const auto is_same = [&](const ConvolutionCase& other) {
        return other.spec == step.convolution && other.rows == given.rows;
      };
      if (step.type != Operation::Type::convolution || std::ranges::any_of(cases, is_same))
        continue;
      cases.push_back({given.name, step.convolution, given.rows});
    }
  }
  std::erase_if(cases, [](const ConvolutionCase& given) { return given.spec.is_dense(); });
  return cases;
}

/// Each pass needs an engine that obeys the options and fits the workspace that a run reserves.
std::string missing_engines(const std::string& device) {
  Findings findings;
  for (const ConvolutionCase& given : all_convolutions()) {
    findings.context = given.name;
    cudnn::ScratchSize scratch;
    scratch.reserve(given.spec, given.rows);
    for (const Precision precision : {Precision::float32, Precision::bfloat16}) {
      for (const Role result : {Role::output, Role::input, Role::filter}) {
        const Arithmetic strictest{.precision = precision, .deterministic = true};
        findings.succeeded(cudnn::plan_for_absent_device(
            device, {given.spec, given.rows, result, strictest}, scratch.workspace_bytes));
      }
    }
  }
  return findings.text;
}

std::string message_failures() {
  Findings findings{.context = "messages"};
  const auto expect = [&](int window, Index workspace_bytes, const std::string& start) {
    const ConvolutionSpec spec{{4, 4, 8}, 8, {window}, {window}};
    const Status status =
        cudnn::plan_for_absent_device(h100, {spec, 2, Role::output}, workspace_bytes);
    const std::string message = status ? "success" : status.error().message();
    if (!message.starts_with(start)) findings.add("expected '" + start + "', but got: " + message);
  };
  expect(3, -1,
         "cuDNN has no engine for the forward pass of a 3x3 float32 convolution from 4x4x8 to "
         "2x2x8 on 2 rows");
  expect(7, 1 << 20, "cuDNN rejects the forward pass of a 7x7");
  return findings.text;
}

}  // namespace
}  // namespace semisup::test

int main(int count, char** arguments) {
  using namespace semisup::test;
  if (cudnnGetVersion() < 90800) {
    std::puts("skipped: planning without a device needs cuDNN 9.8");
    return 77;
  }
  return run_checks({{"a100", [] { return missing_engines(a100); }},
                     {"h100", [] { return missing_engines(h100); }},
                     {"messages", message_failures}},
                    {arguments + 1, arguments + count});
}
