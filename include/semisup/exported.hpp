#pragma once

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/classical/arena_fit.hpp>
#include <semisup/model/score_model.hpp>
#include <semisup/training/network_fit.hpp>

// Trained models as constant data, which `semisup export` writes. load() leaves the weights where
// they are, so they can stay in flash, and takes only workspace_bytes() from the arena.
namespace semisup {

/// It is also a model for a Trainer, which then starts from its weights in every round.
template <std::size_t Layers>
struct ExportedNetwork {
  using Kind = ModelKind;
  static constexpr int max_operations = Layers;
  static constexpr bool is_pretrained = true;
  /// Kernels load whole registers, so the weights end with this many spare values.
  static constexpr Index spare_weights = Arena::cache_line / sizeof(float);

  Shape shape{};
  std::span<const int> classes{};
  /// Only `mean` and `scale` count.
  std::span<const ChannelStatistics> channels{};
  std::span<const Operation, Layers> layers;
  /// As Layout places them when nothing is frozen.
  std::span<const float> weights{};
  int frozen_layers{0};

  /// Training leaves the first `count` convolutions or dense layers, and their batch norms, as they
  /// are. They then take no memory for gradients.
  [[nodiscard]] constexpr ExportedNetwork frozen(int count) const {
    ExportedNetwork copy = *this;
    copy.frozen_layers = count;
    return copy;
  }

  [[nodiscard]] constexpr Result<std::uint64_t> workspace_bytes() const {
    const auto blueprint = whole();
    SEMISUP_TRY(blueprint);
    eigen::Engine engine{1};
    return measure(engine, [&, this](Memory memory) { return lay_out(engine, memory, *blueprint); })
        .host;
  }

  /// The result predicts a row at a time, on one thread.
  [[nodiscard]] Result<NetworkFit<eigen::Engine>> load(std::span<std::byte> arena) const {
    const auto blueprint = whole();
    SEMISUP_TRY(blueprint);
    Resources<eigen::Engine> resources{eigen::Engine{1}};
    const auto model = provide(resources, arena, [&, this](Memory memory) {
      return lay_out(resources.engine, memory, *blueprint);
    });
    SEMISUP_TRY(model);
    std::ranges::copy(classes, model->class_numbers);
    std::ranges::copy(channels, model->statistics.host);
    return NetworkFit<eigen::Engine>{std::move(resources), *model, {}};
  }

  constexpr void add_to(Plan& plan) const {
    if (plan.mark().tensor != 0) {
      return plan.fail("an exported network brings its own preprocessing; give no other");
    }
    if (plan.shape() != shape) {
      return plan.fail("the samples have shape ", plan.shape(), ", but the exported network takes ",
                       shape);
    }
    if (plan.classes() != std::ssize(classes)) return plan.fail(needs_its_classes);
    int convolutions = 0;
    for (Operation layer : layers) {
      convolutions += layer.type == Operation::Type::convolution ? 1 : 0;
      layer.fixed = frozen_layers > 0 && convolutions <= frozen_layers;
      plan.go_back({layer.input, layer.input_shape});
      plan.push(layer);
    }
    if (frozen_layers < 0 || frozen_layers >= convolutions) {
      plan.fail("this network can freeze 0 to ", convolutions - 1, " layers, not ", frozen_layers);
    }
  }

  /// Checks a run's classes, and replaces the scaling that it measured.
  template <class Engine>
  Status adopt(Predictor<Engine>& model) const {
    SEMISUP_TRY(whole());
    if (!std::equal(classes.begin(), classes.end(), model.class_numbers)) {
      return invalid_data(needs_its_classes);
    }
    for (ChannelStatistics* seen = model.statistics.host; const auto& own : channels) {
      const float moved = seen->mean - own.mean;
      *seen = {own.mean, own.scale, seen->low + moved, seen->high + moved};
      ++seen;
    }
    return {};
  }

  /// After adopt() has succeeded.
  template <class Engine>
  void copy_weights(Engine& engine, std::span<const Placed> steps, float* to) const {
    const auto source = whole();
    for (const Placed* from = source->steps().data(); const Placed& step : steps) {
      engine.upload(to + step.weights, weights.data() + from->weights, step.weight_count());
      if (step.normalizes()) {
        engine.upload(to + step.running, weights.data() + from->running, step.weight_count());
      }
      ++from;
    }
  }

 private:
  static constexpr std::string_view needs_its_classes =
      "the labels must hold each of the exported network's classes, and no other";

  [[nodiscard]] constexpr Problem problem() const {
    return {shape, static_cast<int>(classes.size())};
  }

  [[nodiscard]] constexpr Result<Blueprint<Layers + 1>> whole() const {
    auto blueprint = make_blueprint(problem(), eigen::Engine::recomputes_activations, frozen(0));
    SEMISUP_TRY(blueprint);
    if (std::ssize(weights) != blueprint->layout.weights() + spare_weights ||
        std::ssize(channels) != shape.channels) {
      return invalid_data("the exported network's arrays do not fit its layers");
    }
    return blueprint;
  }

  constexpr Predictor<eigen::Engine> lay_out(eigen::Engine& engine, Memory memory,
                                             const Blueprint<Layers + 1>& blueprint) const {
    Layout layout = blueprint.layout;
    layout.gradients = {};
    // Prediction only reads the weights.
    return {memory,
            problem(),
            {engine, memory, blueprint.steps(), layout, 1},
            const_cast<float*>(weights.data())};
  }
};

/// A linear model, or one diagonal Gaussian for each class.
struct ExportedScores {
  Shape shape{};
  std::span<const int> classes{};
  ScoreModel scores{};

  [[nodiscard]] constexpr Result<std::uint64_t> workspace_bytes() const {
    return measure([this](Arena& arena) { return lay_out(arena); });
  }

  [[nodiscard]] Result<ArenaFit<ScoreModel>> load(std::span<std::byte> arena) const {
    HostBlock none;
    const auto results = provide(none, arena, [this](Arena& given) { return lay_out(given); });
    SEMISUP_TRY(results);
    std::ranges::copy(classes, results->classes.begin());
    return ArenaFit{scores, *results};
  }

 private:
  constexpr ArenaResults lay_out(Arena& arena) const {
    return {arena, {shape, static_cast<int>(classes.size())}};
  }
};

}  // namespace semisup
