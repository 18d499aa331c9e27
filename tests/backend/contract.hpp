#pragma once

#include <semisup/semisup.hpp>

#include "../support/toy_data.hpp"
#include "activation_contract.hpp"
#include "convolution_contract.hpp"

// What every backend must do. Each function takes a backend policy and returns a line for each
// failure, or nothing; it needs no test framework, so any compiler can build it. A tolerance is
// relative to a tensor's largest value. Inputs and weights are exact in bfloat16.
namespace semisup::test {

template <template <class> class Rig, class Backend, class Case>
std::string kernel_failures(const Backend& backend, const std::vector<Case>& cases,
                            double tolerance) {
  using Engine = typename Backend::Engine;
  Findings findings{tolerance};
  for (const Case& given : cases) {
    findings.context = given.name;
    auto made = backend.make_engine();
    if (!findings.succeeded(made)) break;
    Resources<Engine> resources{std::move(*made)};
    Engine& engine = resources.engine;
    const auto rig = provide(resources, OwnArena{},
                             [&](Memory memory) { return Rig<Engine>{engine, memory, given}; });
    if (!findings.succeeded(rig)) continue;
    rig->check(engine, findings);
    findings.succeeded(engine.status());
  }
  return findings.text;
}

/// The forward pass and both backward passes, against the definition in doubles.
template <class Backend>
std::string convolution_failures(const Backend& backend, double tolerance) {
  return kernel_failures<ConvolutionRig>(backend, convolution_cases(), tolerance);
}

/// Fused batch norm, leaky ReLU and max pooling, against the three apart in doubles.
template <class Backend>
std::string activation_failures(const Backend& backend, double tolerance) {
  return kernel_failures<ActivationRig>(backend, activation_cases(), tolerance);
}

/// A short SaaS fit on small images must label the pool and new images.
template <class Backend>
std::string learning_failures(const Backend& backend) {
  ToyOptions options{.shape = {12, 12, 2}, .classes = 4, .rows = 208, .labeled = 8};
  const ToyData data{options};
  options.seed = 1;
  const ToyData held_out{options};
  const Saas strategy{.rounds = 2, .epochs_per_round = 6, .batch = 20, .start_steps = 100};
  auto fit = Trainer{strategy, SmallCnn{8}, backend}.fit(data.dataset());

  Findings findings{.context = "SaaS"};
  if (!findings.succeeded(fit)) return findings.text;
  const auto expect_low = [&](const std::string& what, double percent) {
    if (percent > 3) findings.add(what + " error is " + std::to_string(percent) + "%");
  };
  expect_low("the unlabeled", data.unlabeled_error(*fit));
  const auto guesses = fit->predict(held_out.samples());
  if (findings.succeeded(guesses)) expect_low("the test", *error_percent(*guesses, held_out.truth));
  return findings.text;
}

}  // namespace semisup::test
