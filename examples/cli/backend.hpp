#pragma once

#include "choices.hpp"

namespace cli {

/// The policies of one training, as the flags gave them.
struct Training {
  bool semi_supervised{true};
  Saas saas{};
  Supervised supervised{};
  AnyNetwork model{};
  /// Whether `optimizer` keeps its noise.
  bool langevin{false};
  Sgld optimizer{};
  AnySchedule schedule{};
  Sgd final_optimizer{};
  AnySchedule final_schedule{};
  AnyProjection projection{};
  PosteriorLoss loss{};
  StrongAugmentation augmentation{};
  OptionalZca whitening{};
  std::uint64_t seed{0};
  int threads{0};
  bool quiet{false};
};

struct Outcome {
  /// One list of labels for each set of samples that was asked about.
  std::vector<std::vector<int>> predictions;
  double seconds{};
};

struct Timing {
  AnyNetwork model{};
  Shape shape{};
  int batch{100};
  int threads{0};
  double seconds{3};
};

/// The commands as compiled for one backend; run_on.hpp fills it.
struct Backend {
  Result<Outcome> (*fit)(const Training&, const Dataset&, std::span<const Samples> to_predict);
  /// The median time of a step, in seconds.
  Result<double> (*time_step)(const Timing&);
};

Backend eigen_backend();
/// Defined only if SEMISUP_CLI_CUDNN is.
Backend cudnn_backend(bool bf16);

}  // namespace cli
