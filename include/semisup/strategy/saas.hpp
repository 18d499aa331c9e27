#pragma once

#include <semisup/projection/prior_matched.hpp>
#include <semisup/strategy/saas_algorithm.hpp>

namespace semisup {

/// Speed as a supervisor (Cicek, Fawzi and Soatto 2018). A network learns right labels faster than
/// wrong ones, so search for the labels P that make a short training's loss least, and then train
/// on them. The algorithm is `saas::Algorithm::run`.
struct Saas {
  using Kind = StrategyKind;
  using Family = NetworkFamily;
  using Start = saas::Start;
  using Evidence = saas::Evidence;
  static constexpr bool distributes = true;

  /// The most rounds of phase I.
  int rounds{5};
  /// The paper's T. Unset: enough for 15 * sqrt(rows) steps, and at least 1,000.
  std::optional<int> epochs_per_round{};
  /// Of phase II. Unset: twice those of a round.
  std::optional<int> final_epochs{};
  /// Unlabeled rows in a step: the paper's |Bu|.
  int batch{100};
  /// Unset: in proportion to the labeled rows, but from 0.28 to 1 times `batch`.
  std::optional<int> labeled_batch{};
  /// Of the labeled loss beside the unlabeled. Unset: labeled over unlabeled rows, at least 0.3.
  std::optional<float> labeled_weight{};
  /// The paper's eta_P. Unset: batch / epochs_per_round, so that a round adds log f to P.
  std::optional<float> posterior_rate{};
  /// Phase I ends early when a round moves less than this share of P's mass.
  float tolerance{1e-3F};
  Start start{Start::labels};
  /// Steps on the labels alone, for Start::labels. Unset: as Supervised.
  std::optional<int> start_steps{};
  Evidence evidence{Evidence::clean};
  /// Take separate steps on the unlabeled and the labeled batch, as the paper does.
  bool alternate{false};

  static constexpr auto defaults() {
    return PolicySet{Sgd{},
                     CosineRate{},
                     FinalPhase{Sgd{}},
                     FinalPhase{CosineRate{}},
                     PriorMatched::cautious(),
                     PosteriorLoss{},
                     Consistency{consistency::None{}}};
  }

  template <class Policies>
  static consteval bool check() {
    constexpr bool projects = Projection<PolicyOf<Policies, ProjectionKind>>;
    static_assert(projects,
                  "semisup: a projection's resolve(problem) must give a rule with "
                  "operator()(RowView<float>).");
    constexpr bool scores = UnlabeledLoss<PolicyOf<Policies, UnlabeledLossKind>>;
    static_assert(scores,
                  "semisup: an unlabeled loss's resolve(problem) must give a rule with "
                  "operator()(target, log_probabilities, gradient).");
    using Method = decltype(PolicyOf<Policies, ConsistencyKind>::method);
    constexpr bool guides = consistency::Method<Method>;
    static_assert(guides,
                  "semisup: Consistency{} takes PiModel, TemporalEnsembling, MeanTeacher, Vat or "
                  "FixMatch.");
    constexpr bool spreads = can_distribute<Method> || !is_distributed<Policies>;
    static_assert(spreads,
                  "semisup: this Consistency{} cannot be distributed; remove the communicator.");
    return projects && scores && guides && spreads && Supervised::check<Policies>() &&
           check_descent<decltype(PolicyOf<Policies, FinalPhaseKind<OptimizerKind>>::policy),
                         decltype(PolicyOf<Policies, FinalPhaseKind<ScheduleKind>>::policy)>();
  }

  [[nodiscard]] constexpr Result<saas::Settings> settings(const Problem& problem) const {
    SEMISUP_TRY(first_error(check_count("rounds", rounds, 1 << 20),
                            check_count("batch", batch, max_batch),
                            check_count("start_steps", start_steps.value_or(1), max_steps)));
    const int pool = larger(problem.unlabeled, 1);
    // No row may be twice in a batch: two threads would then add to the same row of dP.
    const int rows = smaller(batch, pool);
    const int epoch = ceil_div(pool, rows);
    const int epochs =
        epochs_per_round.value_or(ceil_div(larger(15 * root_of_rows(problem), 1000), epoch));
    SEMISUP_TRY(check_count("epochs_per_round", epochs, max_steps / 2 / epoch));
    const saas::Settings result{
        .rounds = rounds,
        .epochs_per_round = epochs,
        .final_epochs = final_epochs.value_or(2 * epochs),
        .batch = rows,
        .labeled_batch = labeled_batch.value_or(labeled_rows_beside(batch, problem)),
        .steps_per_epoch = epoch,
        .posterior_rate =
            posterior_rate.value_or(static_cast<float>(rows) / static_cast<float>(epochs)),
        .labeled_weight = labeled_weight.value_or(larger(labeled_ratio(problem), 0.3F)),
        .tolerance = tolerance,
        .start = start,
        .evidence = evidence,
        .alternate = alternate};
    SEMISUP_TRY(first_error(check_count("final_epochs", result.final_epochs, max_steps / epoch),
                            check_count("labeled_batch", result.labeled_batch, max_batch)));
    if (!within(result.posterior_rate, 1e-9F, 1e9F))
      return invalid_option("posterior_rate must be from 1e-9 to 1e9");
    if (!is_positive(result.labeled_weight))
      return invalid_option("labeled_weight must be above 0");
    if (!within(tolerance, 0, 1)) return invalid_option("tolerance must be from 0 to 1");
    return result;
  }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    const auto resolved = settings(problem);
    const auto search = resolve_descent(problem, policies.template get<OptimizerKind>(),
                                        policies.template get<ScheduleKind>());
    const auto final =
        resolve_descent(problem, policies.template get<FinalPhaseKind<OptimizerKind>>().policy,
                        policies.template get<FinalPhaseKind<ScheduleKind>>().policy);
    const int start_batch = smaller(batch, larger(Supervised{}.batch, 16 * problem.share.ranks));
    const auto labels_only = Supervised{start_steps, start_batch}.with_descent(problem, final);
    const auto projection = policies.template get<ProjectionKind>().resolve(problem);
    const auto loss = policies.template get<UnlabeledLossKind>().resolve(problem);
    const auto& method = policies.template get<ConsistencyKind>().method;
    using Guide = consistency::Guide<std::remove_cvref_t<decltype(method)>>;
    const auto guide = Guide::make(method, problem, resolved ? resolved->batch : 0);
    using Algorithm =
        saas::Algorithm<ValueOf<decltype(search)>, ValueOf<decltype(final)>,
                        ValueOf<decltype(projection)>, ValueOf<decltype(loss)>, Guide>;
    const Status status = first_error(resolved, search, labels_only, projection, loss, guide);
    return status ? Result<Algorithm>{Algorithm{problem, *resolved, *search, *final, *labels_only,
                                                *projection, *loss, *guide}}
                  : status.error();
  }
};

}  // namespace semisup
