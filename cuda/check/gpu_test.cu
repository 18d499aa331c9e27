#include <cstdio>
#include <future>
#include <semisup/backend/cudnn.hpp>
#include <semisup/training/step_benchmark.hpp>

#include "backend/cudnn/checks.hpp"
#include "backend/cudnn/echo.hpp"

namespace {

/// Fits that start and end while others record their steps must give the bits of a lone fit.
std::string thread_failures() {
  using namespace semisup::test;
  const auto fit = [] { return saas_trace(semisup::CudnnBf16{}, saas_cases().front()); };
  const Trace alone = fit();
  std::vector<std::future<std::string>> threads;
  for (int thread = 0; thread < 6; ++thread) {
    threads.push_back(std::async(std::launch::async, [&] {
      std::string failures;
      for (int turn = 0; turn < 4; ++turn) failures += differences(fit(), alone, 0);
      return failures;
    }));
  }
  std::string failures;
  for (auto& thread : threads) failures += thread.get();
  return failures;
}

/// One GPU allows only one rank. That still starts NCCL, records its sums in a step, and ends it.
[[maybe_unused]] std::string nccl_failures() {
  using namespace semisup;
  test::Findings findings{.context = "NCCL"};
  test::EchoLink link{{}};
  auto bench =
      StepBenchmark<Cudnn::Engine>::make(SmallCnn{}, Cudnn{}, {28, 28, 1}, 12, Ranks{&link});
  auto alone = StepBenchmark<Cudnn::Engine>::make(SmallCnn{}, Cudnn{}, {28, 28, 1}, 12);
  if (!findings.succeeded(first_error(bench, alone))) return findings.text;
  for (int epoch = 0; epoch < 3; ++epoch) {
    const Result<double> loss = bench->run(5);
    const Result<double> expected = alone->run(5);
    if (findings.succeeded(first_error(loss, expected)) && *loss != *expected)
      findings.add("the loss differs from that without NCCL");
  }
  return findings.text;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace semisup;
  using namespace semisup::test;
  // Only a missing device is a skip: a library that fails to start on one is a failure.
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::printf("skipped: %s\n", Cudnn{}.make_engine().error().message());
    return 77;
  }
  std::vector<Check> checks;
  add_checks(checks, "float32/", Cudnn{});
  add_checks(checks, "bf16/", CudnnBf16{});
  // The shapes that are timed, which are too large to simulate.
  const NetworkCase timed{"resnet18-full", network_of<ResNet18{}>, {32, 32, 3}, 100};
  checks.push_back(network_check("float32/", Cudnn{}, timed));
  checks.push_back(network_check("bf16/", CudnnBf16{}, timed));
  const NetworkCase small{"small-cnn", network_of<SmallCnn{}>, {28, 28, 1}, 12};
  checks.push_back(network_check("untuned/", CudnnBf16{.tune = false}, small));
  const Cudnn fastest{.deterministic = false, .tune = false, .tensor_float = true};
  checks.push_back(
      {"tensor-float/convolutions", [=] { return convolution_failures(fastest, 5e-3); }});
  checks.push_back({"bf16/threads", thread_failures});
#ifdef SEMISUP_NCCL
  checks.push_back({"float32/nccl", nccl_failures});
#endif
  return run_checks(checks, {arguments + 1, arguments + count});
}
