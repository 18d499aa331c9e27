#pragma once

#include <semisup/core/clock.hpp>
#include <semisup/core/policy_set.hpp>

namespace semisup {

/// One weight, as an optimizer's rule sees it.
struct Parameter {
  float& value;
  float gradient;
  Index index;
  float* first_state;
  Index state_stride;

  /// The rule's own memory for this weight. It is zero whenever the weights are new.
  SEMISUP_HOST_DEVICE float& state(int slot) const { return first_state[slot * state_stride]; }
};

struct UpdateContext {
  /// The schedule's multiplier for the learning rate.
  float rate_factor;
  /// Counts from 0 in each round.
  int step;
  RandomKey noise;
};

template <class P>
concept Optimizer = OfKind<P, OptimizerKind> && Resolvable<P> &&
                    requires(const RuleOf<P> rule, Parameter weight, UpdateContext context) {
                      rule(weight, context);
                      { RuleOf<P>::state_slots } -> std::convertible_to<int>;
                    };

/// Runs an optimizer's rule over the flat buffers.
template <class Rule>
struct UpdateWeights {
  Rule rule;
  float* weights;
  const float* gradient;
  float* state;
  Index count;
  const Clock* clock;
  int view;

  /// What the rule reads of the clock, taken once for a whole run of weights.
  struct Bound {
    UpdateWeights update;
    UpdateContext context;

    SEMISUP_HOST_DEVICE SEMISUP_INLINE void operator()(Index index) const {
      update.rule(Parameter{update.weights[index], update.gradient[index], index,
                            update.state + index, update.count},
                  context);
    }
  };

  SEMISUP_HOST_DEVICE Bound bind() const {
    return {*this, {clock->rate_factor, clock->step, clock->key(Purpose::noise, view)}};
  }
};

}  // namespace semisup
