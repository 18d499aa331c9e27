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

/// A dead unit's state would decay into subnormal numbers, which are slow.
SEMISUP_HOST_DEVICE SEMISUP_INLINE float without_tiny(float state) {
  return fabsf(state) < 1e-30F ? 0 : state;
}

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
  template <class StepRule>
  struct Bound {
    UpdateWeights update;
    UpdateContext context;
    StepRule rule;

    SEMISUP_HOST_DEVICE SEMISUP_INLINE void operator()(Index index) const {
      rule(Parameter{update.weights[index], update.gradient[index], index, update.state + index,
                     update.count},
           context);
    }
  };

  /// A rule may have `for_step(context)`, which works out what all weights share.
  SEMISUP_HOST_DEVICE auto bind() const {
    const UpdateContext context{clock->rate_factor, clock->step, clock->key(Purpose::noise, view)};
    if constexpr (requires { rule.for_step(context); }) {
      return Bound<decltype(rule.for_step(context))>{*this, context, rule.for_step(context)};
    } else {
      return Bound<Rule>{*this, context, rule};
    }
  }
};

/// A rule that stands for one of several may have `visit(body)`, so that the choice is made here
/// and not for each weight.
template <class Engine, class Rule>
void update_weights(Engine& engine, const UpdateWeights<Rule>& update) {
  const auto run = [&]<class Chosen>(const Chosen& rule) {
    engine.for_each_element(
        update.count, UpdateWeights<Chosen>{rule, update.weights, update.gradient, update.state,
                                            update.count, update.clock, update.view});
  };
  if constexpr (requires { update.rule.visit(run); }) {
    update.rule.visit(run);
  } else {
    run(update.rule);
  }
}

}  // namespace semisup
