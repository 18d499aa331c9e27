#pragma once

#include <functional>
#include <map>
#include <semisup/semisup.hpp>
#include <string>

#include "any_network.hpp"
#include "checks.hpp"
#include "toy_data.hpp"

namespace semisup::test {

using CpuFit = NetworkFit<EigenCpu::Engine>;
using CpuState = RunState<EigenCpu::Engine>;

/// An observer whose hooks are set at run time.
struct Probe {
  using Kind = ObserverKind;

  std::function<void(CpuState&)> start{};
  std::function<Action(const Progress&, CpuState&)> epoch{};
  std::function<void()> finish{};

  void on_start(CpuState& state) const {
    if (start) start(state);
  }
  Action on_epoch(const Progress& progress, CpuState& state) const {
    return epoch ? epoch(progress, state) : Action::go_on;
  }
  void on_finish() const {
    if (finish) finish();
  }
};

/// A copy of a run's state. Doubles hold its ints and floats exactly.
using Snapshot = std::map<std::string, Values>;

inline Snapshot take_snapshot(CpuState& state) {
  Snapshot snapshot;
  state.visit([&]<class Field>(std::string_view name, const Field& field) {
    std::vector<typename Field::Value> values(field.size());
    field.read(values.data());
    snapshot[std::string{name}] = widened(values);
  });
  return snapshot;
}

inline void restore(const Snapshot& snapshot, CpuState& state) {
  state.visit([&]<class Field>(std::string_view name, const Field& field) {
    const Values& saved = snapshot.at(std::string{name});
    field.write(std::vector<typename Field::Value>(saved.begin(), saved.end()).data());
  });
}

/// Has every kind of state: batch-norm statistics, and dropout's random masks.
inline constexpr AnyNetwork tiny_mlp =
    network_of<Dense{16}, BatchNorm{}, Relu{}, Dropout{0.1F}, Classify{}>;
inline constexpr AnyNetwork tiny_cnn = network_of<SmallCnn{8}>;
inline constexpr ToyOptions toy_images{.shape = {12, 12, 2}};

/// A SaaS run that takes milliseconds, with options for a test to change.
struct QuickSaas {
  Saas strategy{.rounds = 2,
                .epochs_per_round = 12,
                .final_epochs = 12,
                .batch = 16,
                .tolerance = 0,
                .start_steps = 60};
  AnyNetwork model{tiny_mlp};
  Sgd optimizer{.learning_rate = 0.05F};
  EigenCpu backend{1};
  Probe probe{};

  [[nodiscard]] auto trainer() const {
    return Trainer{strategy, model, optimizer, FinalPhase{optimizer}, backend, probe};
  }

  Result<CpuFit> fit(const Dataset& data, const FitOptions& options = {}) const {
    return trainer().fit(data, options);
  }

  [[nodiscard]] std::vector<float> weights(const Dataset& data,
                                           const FitOptions& options = {}) const {
    return required(fit(data, options)).weights();
  }
};

}  // namespace semisup::test
