#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(custom_policy_tests)

/// Puts all of a row on its best class, and notes the round.
struct Harden {
  using Kind = ProjectionKind;
  int* last_round;

  void operator()(RowView<float> row, int round) const {
    const int best = argmax(row);
    for (int k = 0; k < row.size; ++k) row[k] = k == best ? 1 : 0;
    *last_round = round;
  }

  constexpr Result<Harden> resolve(const Problem& /*problem*/) const { return *this; }
};

/// Needs two slots of state, where Sgd needs one.
struct Adam {
  using Kind = OptimizerKind;
  static constexpr int state_slots = 2;

  void operator()(const Parameter& weight, const UpdateContext& context) const {
    weight.state(0) += 0.1F * (weight.gradient - weight.state(0));
    weight.state(1) += 0.01F * (weight.gradient * weight.gradient - weight.state(1));
    weight.value -=
        0.02F * context.rate_factor * weight.state(0) / (sqrtf(weight.state(1)) + 1e-6F);
  }

  constexpr Result<Adam> resolve(const Problem& /*problem*/) const { return *this; }
};

struct KeepLastSearchState {
  using Kind = ObserverKind;
  Snapshot* kept;

  template <class State>
  void on_epoch(const Progress& progress, State& state) const {
    if (progress.phase == "search") *kept = take_snapshot(state);
  }
};

BOOST_AUTO_TEST_CASE(a_users_projection_optimizer_observer_and_network_work_together) {
  const ToyData data;
  int last_round = -1;
  Snapshot kept;
  const Trainer trainer{KeepLastSearchState{&kept},
                        Harden{&last_round},
                        Adam{},
                        EigenCpu{1},
                        Sequential{Dense{16}, LeakyRelu{}, Classify{}},
                        QuickSaas{}.strategy};
  BOOST_TEST(data.unlabeled_error(required(trainer.fit(data.dataset()))) < 3);
  BOOST_TEST(last_round == 2);
  BOOST_TEST(std::ranges::count(kept["posterior"], 1.0) == 81);
  const Index parameters = kept["weights"].count();
  BOOST_TEST_REQUIRE(kept["optimizer"].count() == 2 * parameters);
  const Values squares = kept["optimizer"].part(parameters, parameters);
  BOOST_TEST(std::ranges::min(squares) >= 0);
  BOOST_TEST(std::ranges::max(squares) > 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
