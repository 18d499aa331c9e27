#pragma once

#include <semisup/optimizer/parameter.hpp>

namespace semisup {

/// Adam (Kingma and Ba 2015), with weight decay kept apart from the gradient as in AdamW.
struct Adam {
  using Kind = OptimizerKind;

  float learning_rate{3e-3F};
  /// The paper's beta_1.
  float momentum{0.9F};
  float weight_decay{0.01F};
  /// The paper's beta_2.
  float square_momentum{0.999F};
  float epsilon{1e-8F};

  static constexpr int state_slots = 2;

  struct Step;
  SEMISUP_HOST_DEVICE Step for_step(const UpdateContext& context) const;
  SEMISUP_HOST_DEVICE void operator()(const Parameter& weight, const UpdateContext& context) const;

  [[nodiscard]] constexpr Result<Adam> resolve(const Problem& /*problem*/) const {
    if (!is_positive(learning_rate)) return invalid_option("learning_rate must be above 0");
    if (!(momentum >= 0 && momentum < 1 && square_momentum >= 0 && square_momentum < 1))
      return invalid_option("momentum and square_momentum must be from 0 to below 1");
    if (!within(weight_decay, 0)) return invalid_option("weight_decay must be 0 or more");
    if (!is_positive(epsilon)) return invalid_option("epsilon must be above 0");
    return *this;
  }
};

struct Adam::Step {
  Adam options;
  /// Both averages start at zero; these undo that.
  float mean_scale;
  float square_scale;

  SEMISUP_HOST_DEVICE SEMISUP_INLINE void operator()(const Parameter& weight,
                                                     const UpdateContext& context) const {
    const float gradient = weight.gradient;
    const float mean = gradient + options.momentum * (weight.state(0) - gradient);
    const float square = options.square_momentum * weight.state(1) +
                         (1 - options.square_momentum) * gradient * gradient;
    weight.state(0) = without_tiny(mean);
    weight.state(1) = without_tiny(square);
    const float direction = mean_scale * mean / (sqrtf(square_scale * square) + options.epsilon);
    weight.value -= options.learning_rate * context.rate_factor *
                    (direction + options.weight_decay * weight.value);
  }
};

SEMISUP_HOST_DEVICE inline Adam::Step Adam::for_step(const UpdateContext& context) const {
  const auto steps = static_cast<float>(context.step + 1);
  return {*this, 1 / (1 - powf(momentum, steps)), 1 / (1 - powf(square_momentum, steps))};
}

SEMISUP_HOST_DEVICE inline void Adam::operator()(const Parameter& weight,
                                                 const UpdateContext& context) const {
  for_step(context)(weight, context);
}

}  // namespace semisup
