#pragma once

#include <semisup/optimizer/sgd.hpp>

namespace semisup {

/// Stochastic gradient Langevin dynamics: Sgd, plus Gaussian noise on every update. The noise lets
/// a large batch explore like a small one.
struct Sgld {
  using Kind = OptimizerKind;

  float learning_rate{Sgd{}.learning_rate};
  float momentum{Sgd{}.momentum};
  float weight_decay{Sgd{}.weight_decay};
  bool nesterov{Sgd{}.nesterov};
  /// The noise's variance is this times the scheduled learning rate.
  float temperature{1e-5F};

  struct Rule {
    static constexpr int state_slots = Sgd::state_slots;

    Sgd descent;
    float temperature;

    SEMISUP_HOST_DEVICE SEMISUP_INLINE void operator()(const Parameter& weight,
                                                       const UpdateContext& context) const {
      const float variance = temperature * descent.learning_rate * context.rate_factor;
      descent(weight, context);
      weight.value += sqrtf(variance) * context.noise.normal(weight.index);
    }
  };

  [[nodiscard]] constexpr Result<Rule> resolve(const Problem& problem) const {
    const Sgd descent{learning_rate, momentum, weight_decay, nesterov};
    SEMISUP_TRY(descent.resolve(problem));
    if (!within(temperature, 0)) return invalid_option("temperature must be 0 or more");
    return Rule{descent, temperature};
  }
};

}  // namespace semisup
