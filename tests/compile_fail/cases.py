"""Mistakes that must not compile, each with the one sentence that the compiler must give for it.

The code is the body of a function that follows prelude.hpp.
"""


def fit(policies):
    return f"(void)Trainer{{{policies}}}.fit({{}});"


CASES = {
    fit("Saas{}, 7"): "an argument of Trainer is not a policy",
    fit("Sgd{}"): "the trainer has no strategy",
    fit(""): "the trainer has no strategy",
    fit("Saas{}, Supervised{}"): "more than one strategy; keep one.",
    fit("Saas{}, Mlp{}, SmallCnn{}"): "more than one model; keep one.",
    fit("Saas{}, Sgd{}, Sgld{}"): "more than one optimizer; keep one, or wrap the second in Final",
    fit("Saas{}, CosineRate{}, ConstantRate{}"): "more than one schedule",
    fit("Saas{}, Simplex{}, Thresholded{}"): "more than one projection",
    fit("Saas{}, EigenCpu{}, EigenCpu{}"): "more than one backend",
    fit("Saas{}, NoAugmentation{}, WeakAugmentation{}"): "more than one augmentation",
    fit("Saas{}, Standardize{}, Standardize{}"): "more than one preprocessing",
    fit("Saas{}, PosteriorLoss{}, PosteriorLoss{}"): "more than one unlabeled loss",
    fit("Saas{}, FinalPhase{Sgd{}}, FinalPhase{Sgld{}}"): "more than one FinalPhase{} policy",
    fit("Supervised{}, Simplex{}"): "this strategy uses no projection; remove it.",
    fit("Supervised{}, FinalPhase{Sgd{}}"): "this strategy uses no FinalPhase{} policy",
    fit("Saas{}, Hollow<ModelKind>{}"): "this strategy needs a network",
    fit("Saas{}, Hollow<OptimizerKind>{}"): "an optimizer's resolve(problem) must give a rule",
    fit("Saas{}, FinalPhase{Hollow<OptimizerKind>{}}"): "an optimizer's resolve(problem)",
    fit("Supervised{}, Hollow<ScheduleKind>{}"): "a schedule's resolve(problem)",
    fit("Saas{}, Hollow<ProjectionKind>{}"): "a projection's resolve(problem)",
    fit("Saas{}, Hollow<AugmentationKind>{}"): "an augmentation's resolve(problem)",
    fit("Saas{}, Hollow<UnlabeledLossKind>{}"): "an unlabeled loss's resolve(problem)",
    fit("Saas{}, Hollow<BackendKind>{}"): "a backend needs",
    fit("Saas{}, Hollow<PreprocessingKind>{}"): "a preprocessing needs",
    fit("Saas{}, Consistency{Gan{}}"): "Consistency{} takes PiModel",
    fit("Saas{}, Budget{}"): "this strategy uses no Budget{}; remove it.",
    fit("Poisson{}, Hollow<BackendKind>{}"): "only networks run on a GPU",
    fit("SelfTraining{}, Sgd{}"): "an optimizer, schedule or augmentation is for a network",
    fit("SelfTraining{}, Hollow<ModelKind>{}"): "needs a network or a classifier",
    fit("CoTraining{}, Hollow<SelectionKind>{}"): "a selection's choose(candidates)",
    fit("ClusterThenLabel{}, Hollow<ClustererKind>{}"): "a clusterer's cluster(features",
    fit("Poisson{}, Hollow<CommunicatorKind>{}"): "this strategy cannot be distributed",
    fit("Em{}, LinearSvm{}"): "Em needs a mixture",
    fit("Tsvm{}, LogisticRegression{}"): "Tsvm's model must be LinearSvm{}.",
    "(void)Trainer{Harmonic{}}.fit_in({}, {});": "call fit(), not fit_in().",
    "(void)Trainer{SelfTraining{}}.fit_in({}, {});": "call fit(), not fit_in().",
    "Trainer unused{Saas{}, Sgd{}, Sgd{}};": "more than one optimizer",
    "(void)Trainer{Sgd{}}.workspace_bytes({});": "the trainer has no strategy",
    "Eigen::MatrixXi whole; view(whole);": "samples must hold std::uint8_t, float or double.",
    "Matrix rows; view(rows + rows);": "view() needs values in memory",
}
