#pragma once

#include <functional>
#include <semisup/core/kinds.hpp>
#include <semisup/io/saved/layer_list.hpp>
#include <semisup/training/network_fit.hpp>

// From a network on a backend to its layer list, and back.
namespace semisup::saved {

/// Calls `body(values, count, offset in the flat weight buffer)` for each of a layer's arrays.
void for_each_array(const Layer& layer, const Placed& step, const auto& body) {
  body(layer.weights.data, layer.weights.size(), step.weights);
  body(layer.bias.data(), std::ssize(layer.bias), step.weights + layer.weights.size());
  body(layer.running.data(), std::ssize(layer.running), step.running);
}

template <class Engine>
struct Format<NetworkFit<Engine>> {
  static void fields(ModelWriter& writer, const NetworkFit<Engine>& fit) {
    const Predictor<Engine>& model = fit.predictor();
    LayerList list{model.shape,
                   {fit.classes().begin(), fit.classes().end()},
                   model.network.capacity(),
                   {model.statistics.host, model.statistics.host + model.statistics.count}};
    const float* weights = model.weights;
    std::vector<float> downloaded;
    Engine& engine = fit.engine();
    if constexpr (!Engine::uses_host_memory) {
      downloaded.resize(static_cast<std::size_t>(model.network.layout().weights()));
      engine.download(downloaded.data(), weights, std::ssize(downloaded));
      weights = downloaded.data();
    }
    if (const Status status = engine.status(); !status) writer.fail(status.error());
    for (const Placed& step : model.network.steps()) list.layers.push_back(layer_at(step, weights));
    writer.put(list);
  }

 private:
  static Layer layer_at(const Placed& step, const float* weights) {
    Layer layer{step};
    const float* own = weights + step.weights;
    if (step.type == Operation::Type::convolution) {
      layer.weights = {own, step.convolution.fan_in(), step.convolution.channels};
    } else if (step.normalizes()) {
      layer.weights = {own, 1, step.input_shape.channels};
      layer.running.assign(weights + step.running, weights + step.running + step.weight_count());
    }
    layer.bias.assign(own + layer.weights.size(), own + step.weight_count());
    return layer;
  }
};

/// For prediction alone.
inline std::pair<std::vector<Placed>, Layout> place(const LayerList& list, bool recompute) {
  std::vector<Placed> steps;
  steps.reserve(list.layers.size());
  for (const Layer& layer : list.layers) steps.push_back({layer.operation});
  Layout layout;
  detail::place_weights(steps, layout);
  detail::place_outputs(steps, recompute, layout);
  return {std::move(steps), layout};
}

/// The result can predict; it has no unlabeled rows and no room for gradients.
template <class Backend, class Engine = typename Backend::Engine>
Result<NetworkFit<Engine>> build_network(const LayerList& list, const Backend& backend) {
  const auto placed = place(list, Engine::recomputes_activations);
  const std::vector<Placed>& steps = placed.first;
  Result<Engine> made = backend.make_engine();
  SEMISUP_TRY(made);
  Resources<Engine> resources{std::move(*made)};
  Engine& engine = resources.engine;
  const Problem problem{list.shape, static_cast<int>(list.classes.size())};
  const auto model = provide(resources, OwnArena{}, [&](Memory memory) {
    return Predictor<Engine>{memory, problem, {engine, memory, steps, placed.second, list.batch}};
  });
  SEMISUP_TRY(model);

  std::ranges::copy(list.classes, model->class_numbers);
  std::ranges::copy(list.channels, model->statistics.host);
  model->statistics.push(engine);
  // One core cannot copy as fast as memory allows.
  [[maybe_unused]] const bool is_worth_threads =
      Engine::uses_host_memory && placed.second.weights() > 1 << 20;
  SEMISUP_OMP(parallel for schedule(dynamic) if (is_worth_threads))
  for (std::size_t at = 0; at < steps.size(); ++at) {
    for_each_array(list.layers[at], steps[at], [&](const float* values, Index count, Index offset) {
      engine.upload(model->weights + offset, values, count);
    });
  }
  SEMISUP_TRY(engine.status());
  return NetworkFit<Engine>{std::move(resources), *model, {}};
}

/// A fit of any type, as far as prediction goes.
struct AnyFit {
  Shape shape{};
  std::vector<int> classes{};
  std::function<Result<Matrix>(const Samples&)> predict_proba{};

  template <class Fit>
  static AnyFit of(Shape shape, Fit fit) {
    const auto shared = std::make_shared<Fit>(std::move(fit));
    return {shape,
            {shared->classes().begin(), shared->classes().end()},
            [shared](const Samples& samples) { return shared->predict_proba(samples); }};
  }
};

/// A backend, as far as loading goes: the only part of it that is compiled for each backend.
struct NetworkBuilder {
  std::function<Result<AnyFit>(const LayerList&)> build;
  /// For loading, and for models that are not networks. 0: as many as OpenMP would use.
  int threads{};

  template <OfKind<BackendKind> Backend>
  NetworkBuilder(const Backend& backend)
      : build{[backend](const LayerList& list) -> Result<AnyFit> {
          auto fit = build_network(list, backend);
          SEMISUP_TRY(fit);
          return AnyFit::of(list.shape, std::move(*fit));
        }} {
    if constexpr (requires { backend.threads; }) threads = backend.threads;
  }
};

}  // namespace semisup::saved
