#pragma once

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/optimizer/parameter.hpp>

#include "../support/checks.hpp"

namespace semisup::test {

/// Weights that an optimizer updates through the backend, as in training.
template <Optimizer P>
class OptimizerRig {
 public:
  Clock clock{};

  OptimizerRig(const P& policy, const Values& weights, int threads = 1)
      : rule_{required(policy.resolve({}))},
        engine_{threads},
        weights_(weights.begin(), weights.end()),
        state_(weights.size() * (RuleOf<P>::state_slots + 1)) {}

  [[nodiscard]] Values weights() const { return widened(weights_); }

  /// Gives the new weights.
  Values step(const Values& gradient) {
    const std::vector<float> narrow(gradient.begin(), gradient.end());
    engine_.for_each_element(gradient.count(),
                             UpdateWeights<RuleOf<P>>{rule_, weights_.data(), narrow.data(),
                                                      state_.data(), gradient.count(), &clock, 0});
    ++clock.step;
    return weights();
  }

  [[nodiscard]] bool kept_to_its_slots() const {
    return std::all_of(state_.end() - std::ssize(weights_), state_.end(),
                       [](float value) { return value == 0; });
  }

 private:
  RuleOf<P> rule_;
  EigenCpu::Engine engine_;
  std::vector<float> weights_;
  /// With a spare slot, which must stay zero.
  std::vector<float> state_;
};

/// What every optimizer must do: descend a bowl, use only the state it declares, treat a weight
/// alike on any thread, and stand still when the schedule says so.
template <Optimizer P>
void check_optimizer_contract(const P& policy) {
  const Values start = random_values(101, 1);
  OptimizerRig bowl{policy, start};
  for (int step = 0; step < 300; ++step) bowl.step(bowl.weights());
  const Values end = bowl.weights();
  BOOST_TEST(dot(end, end) < dot(start, start) / 100);
  BOOST_TEST(bowl.kept_to_its_slots());

  bowl.clock.rate_factor = 0;
  BOOST_TEST(near(bowl.step(start), end, 0));

  const Values many = random_values(200'003, 2);
  BOOST_TEST(
      near(OptimizerRig{policy, many, 3}.step(many), OptimizerRig{policy, many}.step(many), 1e-6));
}

}  // namespace semisup::test
