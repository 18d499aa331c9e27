#pragma once

#include <map>
#include <semisup/semisup.hpp>
#include <string>

#include "../../support/any_network.hpp"
#include "../../support/toy_data.hpp"
#include "../../support/values.hpp"

// Seeded computations that any backend can run, with what they gave, to compare two backends by.
namespace semisup::test {

using Trace = Result<std::map<std::string, Values>>;

struct NetworkCase {
  const char* name;
  AnyNetwork model;
  Shape shape;
  int rows;
};

struct SaasCase {
  const char* name;
  Saas strategy;
};

/// The same traces from EigenCpu, compiled once and by the host's compiler.
Trace cpu_network_trace(const NetworkCase& given);
Trace cpu_rule_trace();
Trace cpu_saas_trace(const SaasCase& given);
Trace cpu_consistency_trace();

/// Training passes, both called and replayed, then an evaluation of fewer rows.
template <class Backend>
Trace network_trace(const Backend& backend, const NetworkCase& given) {
  using Engine = typename Backend::Engine;
  const Problem problem{given.shape, 10, given.rows};
  const auto blueprint = make_blueprint(problem, Engine::recomputes_activations, given.model);
  auto made = backend.make_engine();
  SEMISUP_TRY(first_error(blueprint, made));
  Resources<Engine> resources{std::move(*made)};
  Engine& engine = resources.engine;
  const Layout& layout = blueprint->layout;
  auto buffers = provide(resources, OwnArena{}, [&](Memory memory) {
    const Network<Engine> network{engine, memory, blueprint->steps(), layout, given.rows, true};
    const Predictor<Engine> predictor{memory, problem, network};
    return std::pair{predictor, Stepper<Engine>{memory, predictor, 0}};
  });
  SEMISUP_TRY(buffers);
  Predictor<Engine>& model = buffers->first;
  const Stepper<Engine>& stepper = buffers->second;
  const Network<Engine>& network = model.network;
  const Index inputs = given.rows * given.shape.size();
  const Index logits = Index{given.rows} * problem.classes;

  *stepper.clock.host = {};
  stepper.clock.push(engine);
  network.initialize(engine, model.weights, {.seed = 1});
  upload(engine, model.pass.input, random_values(inputs, 2));
  ValueOf<Trace> trace;
  engine.repeat(3, [&] {
    network.forward(engine, model.weights, model.pass,
                    {.rows = given.rows, .clock = stepper.clock.device});
    // The gradient of half the squared logits.
    convert(engine, network.logit_gradient(), network.logits(model.pass), logits);
    network.backward(engine, model.weights, model.pass, {{stepper.gradient, true}, true});
  });
  trace["the logits"] = download(engine, network.logits(model.pass), logits);
  trace["the weights"] = download(engine, model.weights, layout.weights());
  trace["the parameters' gradient"] = download(engine, stepper.gradient, layout.parameters);
  trace["the input's gradient"] = download(engine, network.input_gradient(), inputs);
  network.forward(engine, model.weights, model.pass, {given.rows - 1, NormMode::evaluate});
  trace["the evaluated logits"] =
      download(engine, network.logits(model.pass), logits - problem.classes);
  SEMISUP_TRY(engine.status());
  return trace;
}

/// Runs each family of rules on its own.
template <class Engine>
struct RuleRig {
  static constexpr int rows = 300;
  static constexpr int classes = 7;
  static constexpr Index count = Index{rows} * classes;
  static constexpr Problem problem{.classes = classes, .unlabeled = rows};
  static constexpr int batch_rows = 20;
  static constexpr Shape image{9, 37, 3};

  Engine& engine;
  float *values, *gradient, *state, *workspace;
  Staged<Clock, Engine> clock;
  Staged<ChannelStatistics, Engine> statistics;
  int* members;
  StrongAugmentation::Rule::Draw* draws;
  typename Engine::Activation* batch;
  ValueOf<Trace> trace{};

  RuleRig(Engine& backend, Memory memory)
      : engine{backend},
        values{memory.device.take<float>(count)},
        gradient{memory.device.take<float>(count)},
        state{memory.device.take<float>(Adam::state_slots * count)},
        workspace{memory.device.take<float>(PriorMatched{}.resolve(problem)->workspace())},
        clock{memory, 1},
        statistics{memory, image.size()},
        members{memory.device.take<int>(batch_rows)},
        draws{memory.device.take<StrongAugmentation::Rule::Draw>(batch_rows)},
        batch{memory.device.take<typename Engine::Activation>(batch_rows * image.size())} {}

  template <class Policy>
  void optimize(const std::string& name, const Policy& policy) {
    upload(engine, values, random_values(count, 1));
    upload(engine, gradient, random_values(count, 2));
    fill(engine, state, Adam::state_slots * count, 0.F);
    const UpdateWeights<RuleOf<Policy>> update{
        *policy.resolve(problem), values, gradient, state, count, clock.device, 0};
    const detail::SetRate<CosineRate> advance{{}, clock.device, 20, 1, 1};
    engine.repeat(5, [&] {
      engine.for_each_element(count, update);
      engine.for_each_row(1, 1, advance);
    });
    trace[name] = download(engine, values, count);
  }

  template <class Policy>
  Status project_with(const std::string& name, const Policy& policy) {
    upload(engine, values, random_values(count, 3));
    fill(engine, state, classes, 1.F / classes);
    SEMISUP_TRY(
        project(engine, *policy.resolve(problem), {{values, rows, classes}, 0, state, workspace}));
    trace[name] = download(engine, values, count);
    return {};
  }

  Status load_batch(const std::string& name, const Samples& samples) {
    const auto resident = engine.make_resident(samples);
    SEMISUP_TRY(resident);
    measure_channels(samples, statistics.host);
    statistics.push(engine);
    const auto rule = *StrongAugmentation{.flip = true}.resolve({samples.shape});
    const RowList all{nullptr, static_cast<int>(samples.rows)};
    const BatchSource source{resident->samples, statistics.device, all};
    engine.for_each_row(batch_rows, 1,
                        PickShuffled{members, batch_rows, all.count, clock.device, 0});
    engine.for_each_row(batch_rows, 1,
                        DrawAugmentation<StrongAugmentation::Rule>{rule, draws, clock.device, 0});
    write_batch(engine, source, members, batch_rows, rule, draws, batch);
    trace[name + ", augmented"] = download(engine, batch, batch_rows * image.size());
    write_batch(engine, source, members, batch_rows, NoAugmentation{}, nullptr, batch);
    trace[name] = download(engine, batch, batch_rows * image.size());
    return {};
  }

  Status load_batches() {
    Values wide = random_values(60 * image.size(), 4);
    for (double& value : wide) value = 100 * value + 128;
    const std::vector<std::uint8_t> bytes(wide.begin(), wide.end());
    const std::vector<float> floats(wide.begin(), wide.end());
    Samples planar = view(bytes, image);
    planar.strides = {image.size(), image.width, 1, image.pixels()};
    Samples backward = view(floats, image);
    backward.data = &floats.back() + 1 - image.size();
    backward.strides.row *= -1;
    Samples alternate = view(wide, {1, 1, static_cast<int>(image.size())});
    alternate.rows /= 2;
    alternate.strides.row *= 2;
    SEMISUP_TRY(load_batch("planar uint8 images", planar));
    SEMISUP_TRY(load_batch("float images, last first", backward));
    return load_batch("every other row of doubles", alternate);
  }

  Trace run() {
    *clock.host = {.seed = 5};
    clock.push(engine);
    optimize("Sgd", Sgd{});
    optimize("Sgld", Sgld{.temperature = 1});
    optimize("Adam", Adam{});
    SEMISUP_TRY(project_with("Simplex", Simplex{}));
    SEMISUP_TRY(project_with("Thresholded", Thresholded{}));
    SEMISUP_TRY(project_with("PriorMatched", PriorMatched{}));
    SEMISUP_TRY(load_batches());
    SEMISUP_TRY(engine.status());
    return trace;
  }
};

template <class Backend>
Trace rule_trace(const Backend& backend) {
  using Engine = typename Backend::Engine;
  auto made = backend.make_engine();
  SEMISUP_TRY(made);
  Resources<Engine> resources{std::move(*made)};
  auto rig = provide(resources, OwnArena{},
                     [&](Memory memory) { return RuleRig<Engine>{resources.engine, memory}; });
  SEMISUP_TRY(rig);
  return rig->run();
}

/// A whole fit, of so few steps that rounding errors have no time to grow.
template <class... Policies>
Status add_fit(ValueOf<Trace>& trace, const std::string& name, const Policies&... policies) {
  const ToyData data{{.shape = {12, 12, 2}, .classes = 4, .rows = 86, .labeled = 16}};
  auto fit = Trainer{network_of<SmallCnn{8}>, policies...}.fit(data.dataset());
  SEMISUP_TRY(fit);
  const auto predicted = fit->predict_proba(data.samples());
  SEMISUP_TRY(predicted);
  const std::vector<float> weights = fit->weights();
  trace[name + "'s weights"] = Values(weights.begin(), weights.end());
  trace[name + "'s probabilities"] =
      Values(predicted->data(), predicted->data() + predicted->size());
  return {};
}

template <class Backend>
Trace saas_trace(const Backend& backend, const SaasCase& given) {
  ValueOf<Trace> trace;
  SEMISUP_TRY(add_fit(trace, "Saas", given.strategy, backend));
  return trace;
}

template <class Backend>
Trace consistency_trace(const Backend& backend) {
  ValueOf<Trace> trace;
  const auto add = [&](const char* name, const auto& strategy) {
    return add_fit(trace, name, strategy, Budget{.steps = 8, .batch = 20}, Sgd{0.02F}, backend);
  };
  SEMISUP_TRY(add("PiModel", PiModel{}));
  SEMISUP_TRY(add("TemporalEnsembling", TemporalEnsembling{}));
  SEMISUP_TRY(add("MeanTeacher", MeanTeacher{}));
  SEMISUP_TRY(add("Vat", Vat{}));
  SEMISUP_TRY(add("FixMatch", FixMatch{}));
  SEMISUP_TRY(add("Gan", Gan{.generator_width = 32}));
  return trace;
}

}  // namespace semisup::test
