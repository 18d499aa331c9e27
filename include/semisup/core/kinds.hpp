#pragma once

#include <concepts>

// A policy names its kind with `using Kind = ...`. Each kind words its own compile errors, so a
// strategy can bring a new kind without touching this file.
namespace semisup {

template <class P, class Kind>
concept OfKind = std::same_as<typename P::Kind, Kind>;

template <class P>
concept Policy = requires { typename P::Kind; };

/// Defines a kind of which a trainer takes at most one policy. `advice` ends the sentence for two.
#define SEMISUP_POLICY_KIND(Name, noun, advice)                                                  \
  struct Name {                                                                                  \
    template <int Given, bool Used>                                                              \
    static consteval bool check() {                                                              \
      static_assert(Given <= 1, "semisup: the trainer has more than one " noun "; " advice "."); \
      static_assert(Used, "semisup: this strategy uses no " noun "; remove it.");                \
      return Given <= 1 && Used;                                                                 \
    }                                                                                            \
  }

SEMISUP_POLICY_KIND(StrategyKind, "strategy", "keep one");
SEMISUP_POLICY_KIND(ModelKind, "model", "keep one");
SEMISUP_POLICY_KIND(OptimizerKind, "optimizer", "keep one, or wrap the second in FinalPhase{}");
SEMISUP_POLICY_KIND(ScheduleKind, "schedule", "keep one, or wrap the second in FinalPhase{}");
SEMISUP_POLICY_KIND(ProjectionKind, "projection", "keep one");
SEMISUP_POLICY_KIND(BackendKind, "backend", "keep one");
SEMISUP_POLICY_KIND(CommunicatorKind, "communicator", "keep one");
SEMISUP_POLICY_KIND(AugmentationKind, "augmentation", "keep one");
SEMISUP_POLICY_KIND(PreprocessingKind, "preprocessing", "keep one");
SEMISUP_POLICY_KIND(UnlabeledLossKind, "unlabeled loss", "keep one");

/// Any strategy takes any number of observers.
struct ObserverKind {
  template <int Given, bool Used>
  static consteval bool check() {
    return true;
  }
};

template <class Inner>
SEMISUP_POLICY_KIND(FinalPhaseKind, "FinalPhase{} policy of this kind", "keep one");

/// Gives an optimizer or a schedule to the strategy's last phase.
template <Policy P>
struct FinalPhase {
  using Kind = FinalPhaseKind<typename P::Kind>;
  P policy{};
};

template <class P>
FinalPhase(P) -> FinalPhase<P>;

SEMISUP_POLICY_KIND(SecondViewKind, "SecondView{} model", "keep one");

/// Gives co-training's second view a model of its own.
template <class Model>
struct SecondView {
  using Kind = SecondViewKind;
  Model model{};
};

template <class Model>
SecondView(Model) -> SecondView<Model>;

/// In SecondView{}: a model like the first view's.
struct SameModel {};

}  // namespace semisup
