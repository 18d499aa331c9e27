// A network, a projection, an optimizer and an observer written outside the library.
#include <cstdio>
#include <semisup/semisup.hpp>

using namespace semisup;

/// Commits each row of P to its best class.
struct Hardest {
  using Kind = ProjectionKind;

  SEMISUP_HOST_DEVICE void operator()(RowView<float> posterior) const {
    const int best = argmax(posterior);
    for (int k = 0; k < posterior.size; ++k) posterior[k] = k == best ? 1 : 0;
  }

  [[nodiscard]] constexpr Result<Hardest> resolve(const Problem& /*problem*/) const {
    return *this;
  }
};

/// Divides each gradient by the root of its recent mean square.
struct RmsProp {
  using Kind = OptimizerKind;
  static constexpr int state_slots = 1;

  float learning_rate{1e-3F};

  SEMISUP_HOST_DEVICE void operator()(const Parameter& weight, const UpdateContext& context) const {
    float& mean_square = weight.state(0);
    mean_square += 0.1F * (weight.gradient * weight.gradient - mean_square);
    weight.value -=
        learning_rate * context.rate_factor * weight.gradient / sqrtf(mean_square + 1e-8F);
  }

  [[nodiscard]] constexpr Result<RmsProp> resolve(const Problem& /*problem*/) const {
    if (!is_positive(learning_rate)) return invalid_option("learning_rate must be above 0");
    return *this;
  }
};

int main() {
  // Class 0 has stripes that run across, and class 1 stripes that run down.
  constexpr Shape shape{8, 8, 1};
  Matrix images = Matrix::Random(200, shape.size());
  for (int row = 0; row < 200; ++row) {
    for (int pixel = 0; pixel < 64; ++pixel) {
      images(row, pixel) += (row % 2 == 0 ? pixel / 8 : pixel) % 4 < 2 ? 2 : 0;
    }
  }
  std::vector<Label> labels{0, 1, 0, 1};
  labels.resize(200, unlabeled);

  const Sequential network{Convolution{8},  BatchNorm{},   Relu{},    MaxPool{},
                           Residual{16, 2}, AveragePool{}, Classify{}};
  const OnEpoch report{[](const Progress& progress) {
    if (progress.step == progress.steps)
      std::printf("loss %.3f\n", static_cast<double>(progress.loss));
  }};
  const Trainer trainer{Saas{.rounds = 2, .epochs_per_round = 50, .start_steps = 200},
                        network,
                        Hardest{},
                        RmsProp{},
                        WeakAugmentation{},
                        report};
  auto fit = trainer.fit({view(images, shape), labels}, {.seed = 1});
  if (!fit) {
    std::puts(fit.error().message());
    return 1;
  }
  int wrong = 0;
  for (std::size_t k = 0; k < fit->labels().size(); ++k) {
    wrong += fit->labels()[k] != fit->unlabeled_rows()[k] % 2 ? 1 : 0;
  }
  std::printf("%d wrong labels\n", wrong);
  return wrong == 0 ? 0 : 1;
}
