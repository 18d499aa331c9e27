// Times training steps for scripts/gpu-check, which cannot count on the command line's libraries.
#include <chrono>
#include <cstdio>
#include <map>
#include <semisup/backend/cudnn.hpp>
#include <semisup/model/networks.hpp>
#include <semisup/training/step_benchmark.hpp>
#include <string>

#include "support/any_network.hpp"

namespace {

using namespace semisup;

constexpr int batch = 100;

/// The median over groups of steps. Each group pays for its own recording, as an epoch does.
template <class Backend>
Result<double> step_seconds(const Backend& backend, test::AnyNetwork model, Shape shape) {
  constexpr int group = 100;
  auto bench = StepBenchmark<typename Backend::Engine>::make(model, backend, shape, batch);
  SEMISUP_TRY(bench);
  SEMISUP_TRY(bench->run(2));
  std::array<double, 3> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    SEMISUP_TRY(bench->run(group));
    time = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count() / group;
  }
  std::sort(times.begin(), times.end());
  return times[1];
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, test::AnyNetwork> models{{"mlp", test::network_of<Mlp{}>},
                                                       {"small-cnn", test::network_of<SmallCnn{}>},
                                                       {"resnet18", test::network_of<ResNet18{}>}};
  const std::vector<std::string> words(arguments + 1, arguments + count);
  Shape shape;
  if (words.size() != 3 || !models.contains(words[0]) ||
      std::sscanf(words[1].c_str(), "%dx%dx%d", &shape.height, &shape.width, &shape.channels) !=
          3 ||
      (words[2] != "float32" && words[2] != "bf16")) {
    std::fputs("usage: time_steps mlp|small-cnn|resnet18 HxWxC float32|bf16\n", stderr);
    return 2;
  }
  const test::AnyNetwork model = models.at(words[0]);
  const Result<double> seconds = words[2] == "bf16" ? step_seconds(CudnnBf16{}, model, shape)
                                                    : step_seconds(Cudnn{}, model, shape);
  if (!seconds) {
    std::fprintf(stderr, "%s\n", seconds.error().message());
    return 1;
  }
  std::printf("{\"samples_per_second\": %.1f}\n", batch / *seconds);
}
