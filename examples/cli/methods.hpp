#pragma once

#include <semisup/workflow/advice.hpp>

#include "training.hpp"

// Which models go with which strategies, by name.
namespace cli {

inline const std::vector<std::string> strategy_names{"supervised",
                                                     "saas",
                                                     "self-training",
                                                     "co-training",
                                                     "em",
                                                     "cluster-then-label",
                                                     "tsvm",
                                                     "label-spreading",
                                                     "harmonic",
                                                     "poisson",
                                                     "graph-smoothing",
                                                     "pi-model",
                                                     "temporal-ensembling",
                                                     "mean-teacher",
                                                     "vat",
                                                     "fixmatch",
                                                     "gan",
                                                     "saas-vat"};
inline const std::vector<std::string> classifier_names{"logistic", "linear-svm", "gaussian",
                                                       "multinomial"};

inline std::string default_model(const Training& training, const Dataset& data) {
  const char* network = data.samples.shape.is_flat() ? "mlp" : "small-cnn";
  if (training.spreads_labels()) return "";
  if (training.needs_network()) return network;
  if (training.is({"tsvm"})) return "linear-svm";
  const Advice advice = advise(data);
  if (training.is({"supervised"})) return advice.baseline.model;
  if (!training.is({"em"})) return "logistic";
  return std::ranges::contains(advice.methods, Method{"em", "multinomial"}) ? "multinomial"
                                                                            : "gaussian";
}

inline Status check_model(const Training& training) {
  const std::string& model = training.model.name;
  const char* needed = nullptr;
  if (training.spreads_labels() && !model.empty()) needed = "no --model";
  if (training.needs_network() && !training.has_network()) needed = "a network";
  if (training.is({"tsvm"}) && model != "linear-svm") needed = "--model linear-svm";
  if (training.is({"em"}) && model != "gaussian" && model != "multinomial")
    needed = "--model gaussian or multinomial";
  if (needed == nullptr) return {};
  return invalid_option("--strategy ", training.strategy, " takes ", needed, ", not ", model);
}

/// The strategy that gets the most out of a model.
inline std::string strategy_for(const std::string& model) {
  if (AnyNetwork::is_named(model)) return "saas";
  if (model == "linear-svm") return "tsvm";
  return model == "logistic" ? "self-training" : "em";
}

/// An empty model name takes the strategy's default.
inline Result<Training> with_method(Training training, const Method& method, const Dataset& data) {
  training.strategy = method.strategy;
  if (training.is({"saas-vat"})) {
    std::string& loss = training.network.saas_consistency;
    if (!loss.empty()) return invalid_option("--consistency applies only with --strategy saas");
    training.strategy = "saas";
    loss = "vat";
  }
  training.model.name = method.model.empty() ? default_model(training, data) : method.model;
  SEMISUP_TRY(check_model(training));
  return training;
}

/// The same model and inputs, trained on the labels alone. The strategy's own optimizer is tuned
/// for another job, so a network gets the supervised defaults.
inline Training baseline_of(const Training& training) {
  Training baseline{.strategy = "supervised",
                    .model = training.model,
                    .network = {.augmentation = training.network.augmentation,
                                .whitening = training.network.whitening},
                    .classifier = training.classifier,
                    .seed = training.seed,
                    .threads = training.threads,
                    .processes = training.processes,
                    .quiet = training.quiet,
                    .checkpoints = {.stop = training.checkpoints.stop}};
  if (baseline.model.name.empty()) baseline.model.name = "logistic";
  return baseline;
}

}  // namespace cli
