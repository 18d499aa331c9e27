#pragma once

#include <semisup/core/clock.hpp>
#include <semisup/core/result.hpp>
#include <semisup/training/losses.hpp>

// The loss that holds an unlabeled row's prediction to a target.
namespace semisup::consistency {

enum class Distance : std::uint8_t { squared, kullback_leibler };

/// How, and how hard, predictions are pulled toward their targets.
struct Pull {
  Distance distance{};
  /// Beside the labeled loss. 0 is no pull.
  float weight{};
  /// The share of the steps over which the weight rises, since early targets are poor.
  float ramp_up{};
  /// Of the prediction's entropy, beside the distance.
  float entropy_weight{};

  [[nodiscard]] constexpr Result<Pull> checked() const {
    if (!is_positive(weight)) return invalid_option("the consistency weight must be above 0");
    if (!within(ramp_up, 0, 1)) return invalid_option("ramp_up must be from 0 to 1");
    if (!within(entropy_weight, 0)) return invalid_option("entropy_weight must be 0 or more");
    return *this;
  }
};

/// Adds a pull to another loss of the same rows. Targets are constants; a row of zeros is none.
template <class Base>
struct Agreement {
  Base base;
  Pull pull;
  MatrixView<float> targets;
  const Clock* clock;
  int steps;

  SEMISUP_HOST_DEVICE float operator()(int member, RowView<const float> log_probabilities,
                                       RowView<float> gradient) const {
    float loss = base(member, log_probabilities, gradient);
    if (pull.weight == 0) return loss;
    const float weight = pull.weight * ramp();
    for (int k = 0; k < gradient.size; ++k) {
      const float target = targets[member][k];
      const float logarithm = log_probabilities[k];
      const float probability = probability_of(logarithm);
      if (pull.distance == Distance::squared) {
        loss += weight * (probability - target) * (probability - target);
        gradient[k] += weight * 2 * (probability - target) * probability;
      } else if (target > 0) {
        loss += weight * target * (logf(target) - logarithm);
        gradient[k] -= weight * target;
      }
    }
    return loss + add_entropy(weight * pull.entropy_weight, log_probabilities, gradient);
  }

 private:
  /// The Gaussian curve of Laine and Aila.
  SEMISUP_HOST_DEVICE float ramp() const {
    const auto done = static_cast<float>(clock->step + 1);
    const float left = 1 - done / larger(pull.ramp_up * static_cast<float>(steps), done);
    return expf(-5 * left * left);
  }
};

struct NoLoss {
  SEMISUP_HOST_DEVICE float operator()(int /*member*/, RowView<const float> /*log_probabilities*/,
                                       RowView<float> /*gradient*/) const {
    return 0;
  }
};

}  // namespace semisup::consistency
