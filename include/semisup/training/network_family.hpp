#pragma once

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/data/augmentation.hpp>
#include <semisup/model/networks.hpp>
#include <semisup/model/preprocessing.hpp>
#include <semisup/training/fit_options.hpp>
#include <semisup/training/network_fit.hpp>
#include <semisup/training/session.hpp>

namespace semisup {

/// Fits with any strategy that trains a network: resolves the policies, lays out memory, runs the
/// strategy's algorithm in a Session, and labels the unlabeled rows.
class NetworkFamily {
 public:
  /// The slots that all these strategies have.
  static constexpr auto defaults() {
    return PolicySet{DefaultNetwork{}, EigenCpu{}, StrongAugmentation{}, Standardize{},
                     SingleProcess{}};
  }

  template <class Policies>
  static consteval bool check() {
    constexpr bool network = NetworkModel<PolicyOf<Policies, ModelKind>>;
    static_assert(network,
                  "semisup: this strategy needs a network, and the model is not one; it "
                  "needs add_to(Plan&) and max_operations.");
    constexpr bool augments = Augmentation<PolicyOf<Policies, AugmentationKind>>;
    static_assert(augments,
                  "semisup: an augmentation's resolve(problem) must give a rule with "
                  "draw(random) and operator()(draw, sample, line).");
    constexpr bool preprocesses = Preprocessing<PolicyOf<Policies, PreprocessingKind>>;
    static_assert(preprocesses,
                  "semisup: a preprocessing needs add_to(Plan&) and fit(samples, statistics).");
    constexpr bool runs = requires(const PolicyOf<Policies, BackendKind> backend) {
      { *backend.make_engine() } -> std::same_as<EngineOf<Policies>>;
    };
    static_assert(runs, "semisup: a backend needs an Engine type and make_engine().");
    return network && augments && preprocesses && runs;
  }

  /// The pool's lanes are the slots of the strategy's batch. One that draws no unlabeled rows takes
  /// any share that the data brings.
  template <class Policies>
  static constexpr Result<Share> share(Problem problem, const Policies& policies) {
    if constexpr (is_distributed<Policies>) {
      const Share given = problem.share;
      Share& own = problem.share = policies.template get<CommunicatorKind>().share();
      if (own.ranks == 1) return Share{};
      own.lanes = larger(given.lanes, own.ranks);
      const auto recipe = resolve(problem, policies);
      SEMISUP_TRY(recipe);
      const Needs needs = recipe->algorithm.needs();
      SEMISUP_TRY(check_shareable(needs.least_rows, recipe->blueprint.layout, own));
      if (needs.pool_batch > 0) own.lanes = needs.pool_batch;
      return own;
    } else {
      return Share{};
    }
  }

  template <class Policies>
  static constexpr Result<std::uint64_t> workspace_bytes(const Problem& problem,
                                                         const Policies& policies) {
    auto engine = policies.template get<BackendKind>().make_engine();
    const auto recipe = resolve(problem, policies);
    SEMISUP_TRY(first_error(recipe, engine));
    return measure(*engine, [&](Memory memory) { return recipe->lay_out(*engine, memory); }).host;
  }

  template <class Policies, class Source>
  static auto fit(const Dataset& data, const Problem& problem, Policies& policies,
                  const FitOptions& options, Source arena, [[maybe_unused]] Ranks ranks)
      -> Result<NetworkFit<EngineOf<Policies>>> {
    if constexpr (is_distributed<Policies>) {
      if (ranks) return fit_share(data, problem, policies, options, arena, ranks);
    }
    return fit_held({&data, options}, problem, policies, arena, {});
  }

 private:
  template <class Policies, class Source>
  static auto fit_share(const Dataset& data, const Problem& problem, Policies& policies,
                        const FitOptions& options, Source arena, Ranks ranks)
      -> Result<NetworkFit<EngineOf<Policies>>> {
    const HeldRows held{data, problem.share};
    SEMISUP_TRY(ranks.agree({}, held.common_digest(options)));
    const std::uint64_t fingerprint = held.whole_fingerprint(ranks);
    const Dataset own = held.dataset();
    auto fit = fit_held({&own, options, &fingerprint}, problem, policies, arena, ranks);
    SEMISUP_TRY(fit);
    if (ranks.total(static_cast<double>(fit->labels().size())) > 0)
      SEMISUP_TRY(fit->gather(ranks, problem, data.labels));
    return fit;
  }

  template <class Policies, class Source>
  static auto fit_held(const RunOrigin& origin, const Problem& problem, Policies& policies,
                       Source arena, Ranks ranks) -> Result<NetworkFit<EngineOf<Policies>>> {
    const Dataset& data = *origin.data;
    const FitOptions& options = origin.options;
    const auto recipe = resolve(problem, policies);
    SEMISUP_TRY(
        first_error(check_dense(data.samples), check_dense(data.validation.samples), recipe));
    const Layout& layout = recipe->blueprint.layout;
    const Index given = std::ssize(options.initial_weights);
    if (given != 0 && Pretrained<PolicyOf<Policies, ModelKind>>) {
      return invalid_option("an exported network brings its weights; give no initial_weights");
    }
    if (given != 0 && given != layout.parameters + layout.statistics) {
      return invalid_option("initial_weights holds ", given, " values, but this network has ",
                            layout.parameters + layout.statistics);
    }
    auto made = make_engine(policies.template get<BackendKind>(), ranks);
    SEMISUP_TRY(made);
    Resources<EngineOf<Policies>> resources{std::move(*made)};
    auto& engine = resources.engine;
    auto buffers =
        provide(resources, arena, [&](Memory memory) { return recipe->lay_out(engine, memory); });
    SEMISUP_TRY(buffers);
    auto& [shared, own] = *buffers;
    shared.stepper.ranks = ranks;
    SEMISUP_TRY(load(engine, data, policies, shared));

    const auto samples = engine.make_resident(data.samples);
    const auto validation = engine.make_resident(data.validation.samples);
    SEMISUP_TRY(first_error(samples, validation));
    const SessionInput input{problem,
                             options.seed,
                             samples->samples,
                             {validation->samples, data.validation.labels},
                             options.initial_weights};
    Session session{engine, input, shared, recipe->augment, policies};
    session.state.origin = origin;
    const Status trained = recipe->algorithm.run(session, own);
    if (ranks.is_first()) notify_finish(policies);
    SEMISUP_TRY(trained);
    SEMISUP_TRY(infer_labels(engine, samples->samples, shared));
    return NetworkFit<EngineOf<Policies>>{
        std::move(resources),
        shared.model,
        {{shared.rows.unlabeled.host, shared.inferred_labels.size()},
         shared.inferred_labels.data(),
         shared.posterior.host}};
  }

  /// The policies, checked against a problem.
  template <class Blueprint, class Augment, class Algorithm>
  struct Recipe {
    Problem problem;
    Blueprint blueprint;
    Augment augment;
    Algorithm algorithm;

    /// The shared buffers and the strategy's own.
    template <class Engine>
    constexpr auto lay_out(Engine& engine, Memory memory) const {
      const Needs needs = algorithm.needs();
      const Network<Engine> network{engine,
                                    memory,
                                    blueprint.steps(),
                                    blueprint.layout,
                                    needs.own_rows(problem.share),
                                    needs.input_gradient};
      const Workspace<Engine, Augment> shared{memory, problem, network, needs};
      return std::pair{shared, algorithm.lay_out(Site<Engine>{engine, memory, network})};
    }
  };

  template <class Policies>
  static constexpr auto resolve(const Problem& problem, const Policies& policies) {
    const auto blueprint = make_blueprint(problem, EngineOf<Policies>::recomputes_activations,
                                          policies.template get<ModelKind>(),
                                          policies.template get<PreprocessingKind>());
    const auto augment = policies.template get<AugmentationKind>().resolve(problem);
    const auto algorithm = policies.template get<StrategyKind>().resolve(problem, policies);
    using Resolved = Recipe<ValueOf<decltype(blueprint)>, ValueOf<decltype(augment)>,
                            ValueOf<decltype(algorithm)>>;
    const Status status = first_error(blueprint, augment, algorithm);
    return status ? Result<Resolved>{Resolved{problem, *blueprint, *augment, *algorithm}}
                  : status.error();
  }

  template <class Engine, class Policies, class Shared>
  static Status load(Engine& engine, const Dataset& data, const Policies& policies,
                     Shared& shared) {
    Predictor<Engine>& model = shared.model;
    shared.rows.load(engine, data.labels, model.class_numbers);
    const Tally tally{is_distributed<Policies> ? shared.stepper.ranks : Ranks{}, data.labels};
    measure_channels(data.samples, model.statistics.host, tally);
    if constexpr (Pretrained<PolicyOf<Policies, ModelKind>>) {
      SEMISUP_TRY(policies.template get<ModelKind>().adopt(model));
    } else {
      SEMISUP_TRY(fit_preprocessing(engine, data, policies.template get<PreprocessingKind>(), tally,
                                    model));
    }
    model.statistics.push(engine);
    return engine.status();
  }

  template <class Engine, class Preprocess>
  static Status fit_preprocessing(Engine& engine, const Dataset& data,
                                  const Preprocess& preprocessing, const Tally& tally,
                                  Predictor<Engine>& model) {
    const ChannelStatistics* statistics = model.statistics.host;
    const auto fixed = [&] {
      if constexpr (requires { preprocessing.fit(data.samples, statistics, tally); }) {
        return preprocessing.fit(data.samples, statistics, tally);
      } else {
        auto own = preprocessing.fit(data.samples, statistics);
        if (tally.ranks && own && own->size() > 0)
          own =
              invalid_option("this preprocessing cannot be distributed: its fit() takes no Tally");
        return own;
      }
    }();
    SEMISUP_TRY(fixed);
    const Layout& layout = model.network.layout();
    if (round_up(std::ssize(*fixed), Layout::run_alignment) != layout.fixed) {
      return invalid_option("the preprocessing fitted ", fixed->size(), " weights for ",
                            layout.fixed);
    }
    engine.upload(model.weights + layout.parameters + layout.statistics, fixed->data(),
                  std::ssize(*fixed));
    return {};
  }

  template <class Engine, class Shared>
  static Status infer_labels(Engine& engine, const Samples& samples, Shared& shared) {
    if (shared.inferred_labels.empty()) return engine.status();
    Predictor<Engine>& model = shared.model;
    return model.for_each_prediction(
        engine, samples, shared.rows.unlabeled_list(), [&](Index member, RowView<const float> row) {
          std::copy(row.begin(), row.end(), shared.posterior.host + member * row.size);
          shared.inferred_labels.data()[member] = model.most_likely(row);
        });
  }
};

}  // namespace semisup
