#pragma once

#include <semisup/optimizer/parameter.hpp>

namespace semisup {

/// Stochastic gradient descent with momentum, in PyTorch's form.
struct Sgd {
  using Kind = OptimizerKind;

  float learning_rate{0.05F};
  float momentum{0.9F};
  float weight_decay{1e-3F};
  bool nesterov{true};

  static constexpr int state_slots = 1;

  SEMISUP_HOST_DEVICE SEMISUP_INLINE void operator()(const Parameter& weight,
                                                     const UpdateContext& context) const {
    const float gradient = weight.gradient + weight_decay * weight.value;
    const float velocity = momentum * weight.state(0) + gradient;
    weight.state(0) = without_tiny(velocity);
    const float look_ahead = nesterov ? 1 : 0;
    const float direction = velocity + look_ahead * (gradient + (momentum - 1) * velocity);
    weight.value -= learning_rate * context.rate_factor * direction;
  }

  /// The options are plain numbers, so the policy is its own rule.
  [[nodiscard]] constexpr Result<Sgd> resolve(const Problem& /*problem*/) const {
    if (!is_positive(learning_rate)) return invalid_option("learning_rate must be above 0");
    if (!(momentum >= 0 && momentum < 1))
      return invalid_option("momentum must be from 0 to below 1");
    if (!within(weight_decay, 0)) return invalid_option("weight_decay must be 0 or more");
    return *this;
  }
};

}  // namespace semisup
