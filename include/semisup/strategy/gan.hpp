#pragma once

#include <semisup/optimizer/adam.hpp>
#include <semisup/strategy/consistency/algorithm.hpp>
#include <semisup/strategy/gan_rules.hpp>

namespace semisup {

namespace gan {

struct Generator {
  static constexpr int max_operations = 5;

  int width;

  constexpr void add_to(Plan& plan) const {
    plan.add(Dense{width}, BatchNorm{}, Relu{}, Dense{width}, BatchNorm{}, Relu{}, Classify{});
  }
};

template <class Engine>
struct Buffers {
  Network<Engine> generator;
  Pass<typename Engine::Activation> pass;
  float* weights;
  float* gradient;
  float* optimizer_state;
  float* feature_gaps;
};

/// A batch is `pairs` unlabeled rows, as many fakes, and the labeled rows. One forward pass of the
/// classifier serves both players.
struct Game {
  Blueprint<Generator::max_operations + 1> blueprint;
  Adam generator_optimizer;
  float weight;
  int pairs;
  float entropy_weight;
  Share share;

  template <class Session, class Own, class Optimizer>
  void step(Session& session, Own& own, const Optimizer& optimizer,
            const Part<CrossEntropy>& labeled_part) const {
    auto& model = session.buffers.model;
    const auto& stepper = session.buffers.stepper;
    const RowList pool = session.buffers.rows.unlabeled_list();
    session.load(pool, 0, pairs);
    generate(session.engine, model, own, stepper.clock.device);
    session.load(labeled_part.rows, 2 * own_pairs(), labeled_part.size);
    stepper.forward(session.engine, model, {pairs, pairs, labeled_part.size}, 0);
    match_features(session.engine, model, own, stepper);
    stepper.descend(session.engine, model, optimizer, 0,
                    Part{pool, pairs, weight / 2, RealOrFake{true, entropy_weight}},
                    Part{pool, pairs, weight / 2, RealOrFake{false}}, labeled_part);
  }

  [[nodiscard]] constexpr Needs needs() const {
    return {.rows = 2 * pairs, .input_gradient = true};
  }

  template <class Engine>
  constexpr Buffers<Engine> lay_out(const Site<Engine>& site) const {
    const Layout& layout = blueprint.layout;
    const Network<Engine> generator{site.engine, site.memory, blueprint.steps(), layout,
                                    own_pairs()};
    Arena& arena = site.memory.device;
    return {generator,
            generator.take_pass(arena),
            arena.take<float>(layout.weights()),
            arena.take<float>(layout.parameters),
            arena.take<float>(optimizer_values()),
            arena.take<float>(std::ranges::max(site.network.layout().gradients))};
  }

  template <class Session, class Own>
  void start(Session& session, const Own& own) const {
    own.generator.initialize(session.engine, own.weights, session.key(Purpose::posterior));
    session.state.add("generator", own.weights, blueprint.layout.weights());
    session.state.add("generator_optimizer", own.optimizer_state, optimizer_values());
  }

  static Status check(const auto& /*session*/, const auto& /*own*/) { return {}; }
  static void finish(const auto& /*session*/, const auto& /*own*/) {}

 private:
  [[nodiscard]] constexpr int own_pairs() const { return share.size_of(pairs); }

  [[nodiscard]] constexpr Index optimizer_values() const {
    return Adam::state_slots * blueprint.layout.parameters;
  }

  template <class Engine, class T = typename Engine::Activation>
  static Squeeze<T> squeeze(const Predictor<Engine>& model, const Buffers<Engine>& own) {
    return {own.generator.logits(own.pass), model.statistics.device, model.shape.channels};
  }

  template <class Engine, class T = typename Engine::Activation>
  void generate(Engine& engine, Predictor<Engine>& model, Buffers<Engine>& own,
                const Clock* clock) const {
    const Index values = own_pairs() * model.shape.size();
    const Index noise = blueprint.steps().front().input_shape.size();
    engine.for_each_row(own_pairs() * noise, 1,
                        DrawNoise<T>{own.pass.input, clock, share.first_of(pairs) * noise});
    own.generator.forward(engine, own.weights, own.pass, {own_pairs(), NormMode::batch});
    engine.for_each_row(values, 1, WriteFakes<T>{squeeze(model, own), model.pass.input + values});
  }

  template <class Engine, class T = typename Engine::Activation>
  void match_features(Engine& engine, Predictor<Engine>& model, Buffers<Engine>& own,
                      const Stepper<Engine>& stepper) const {
    const Network<Engine>& classifier = model.network;
    const Index width = classifier.steps().back().input_shape.size();
    const Index values = own_pairs() * model.shape.size();
    const int rows = model.pass.options.rows;
    const SumFeatureGaps<T> sums{classifier.features(model.pass), own.feature_gaps, width,
                                 own_pairs()};
    engine.for_each_row(width, rows, sums);
    start_sum(engine, stepper.ranks, own.feature_gaps, width);
    finish_sums(stepper.ranks);
    engine.for_each_row(
        width, rows,
        MatchFeatures<T>{sums, classifier.feature_gradient(), rows, static_cast<float>(pairs)});
    classifier.backward(engine, model.weights, model.pass,
                        {.input_gradient = true, .from_features = true});
    engine.for_each_row(
        values, 1,
        WriteOutputGradient<T>{squeeze(model, own), classifier.input_gradient() + values,
                               own.generator.logit_gradient()});
    stepper.backward(engine, own.generator, own.weights, own.pass, own.gradient);
    update_weights(engine, UpdateWeights<Adam>{generator_optimizer, own.weights, own.gradient,
                                               own.optimizer_state, blueprint.layout.parameters,
                                               stepper.clock.device, 0});
  }
};

}  // namespace gan

/// The classifier also learns to tell unlabeled rows from a generator's fakes, and the generator to
/// match the mean of the classifier's last features (Salimans et al. 2016).
struct Gan {
  using Kind = StrategyKind;
  using Family = consistency::Family;
  static constexpr bool distributes = true;

  /// Of the real-or-fake loss beside the labeled.
  float weight{1};
  /// The generator's inputs.
  int noise_width{100};
  /// Of its two hidden layers.
  int generator_width{256};
  Adam generator_optimizer{.momentum = 0.5F, .weight_decay = 0};
  /// Of an unlabeled row's entropy, beside its real-or-fake loss. The paper has none.
  float entropy_weight{1};

  static constexpr auto defaults() { return PolicySet{Sgd{}}; }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    const auto game = [&](const Budget::Rule& budget) -> Result<gan::Game> {
      SEMISUP_TRY(consistency::Pull{.weight = weight, .entropy_weight = entropy_weight}.checked());
      SEMISUP_TRY(first_error(generator_optimizer.resolve(problem),
                              check_count("noise_width", noise_width, 1 << 20)));
      const Problem generated{{1, 1, noise_width}, static_cast<int>(problem.shape.size())};
      const auto blueprint = make_blueprint(generated, false, gan::Generator{generator_width});
      SEMISUP_TRY(blueprint);
      if (problem.unlabeled > 0)
        SEMISUP_TRY(check_shareable(budget.batch, blueprint->layout, problem.share));
      return gan::Game{*blueprint,   generator_optimizer, weight,
                       budget.batch, entropy_weight,      problem.share};
    };
    return consistency::resolve_game(problem, policies, game);
  }
};

}  // namespace semisup
