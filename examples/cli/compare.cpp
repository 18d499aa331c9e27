#include "contest.hpp"
#include "printing.hpp"

namespace cli {
namespace {

void print_comparison(const Comparison& comparison, std::span<const std::string> names) {
  std::println("{}-fold cross-validation on the labels, in percent, with one standard error.\n",
               comparison.folds);
  std::println("{:>48}{:>22}{:>10}", "balanced error", "lead over baseline", "seconds");
  for (const Comparison::Entry& entry : comparison.ranking) {
    std::print("{:<34}{:6.1f} +- {:4.1f}", entry.name, entry.balanced_error.value,
               entry.balanced_error.uncertainty);
    entry.candidate ? std::print("{:+14.1f} +- {:4.1f}", entry.lead.value, entry.lead.uncertainty)
                    : std::print("{:>22}", "baseline");
    std::println("{:10.1f}", entry.seconds);
  }
  for (const auto& [name, message] : comparison.failures)
    std::println("{:<34}failed: {}", name, message);

  const Comparison::Entry& choice = comparison.ranking[comparison.choice];
  std::println("\nUse {}{}.\n", choice.name,
               !choice.candidate ? ": the unlabeled rows make the result worse"
               : comparison.choice == 0
                   ? ""
                   : ": it suits this data, and the others' lead is within the uncertainty");
  std::println("{:<24}{:>8}{:>12}{:>12}", "class", "labels", "precision", "recall");
  for (const auto& [number, totals] : choice.outcome.confusion.classes()) {
    std::print("{:<24}{:8}", names[number], totals.rows);
    print_percent(totals.precision(), 12);
    print_percent(totals.recall(), 12);
    std::println("");
  }
  if (comparison.classes_with_too_few_labels.empty()) return;
  std::print("\nToo few labels to judge (under {} could be held out):",
             CrossValidation::enough_labels);
  for (const int number : comparison.classes_with_too_few_labels)
    std::print(" '{}'", names[number]);
  std::println("");
}

Json as_json(const Comparison& comparison, const Contest& contest,
             std::span<const std::string> names) {
  Json ranking = Json::array();
  for (const Comparison::Entry& entry : comparison.ranking) {
    Json classes = Json::array();
    for (const auto& [number, totals] : entry.outcome.confusion.classes()) {
      classes.push_back({{"class", names[number]},
                         {"labels", totals.rows},
                         {"precision", or_null(totals.precision())},
                         {"recall", or_null(totals.recall())}});
    }
    const auto candidate = entry.candidate;
    const Training& training = candidate ? contest.entrants[*candidate] : contest.baseline;
    ranking.push_back({{"strategy", training.whole_strategy()},
                       {"model", or_null(training.model.name)},
                       {"balanced_error", entry.balanced_error.value},
                       {"uncertainty", entry.balanced_error.uncertainty},
                       {"lead", entry.lead.value},
                       {"lead_uncertainty", entry.lead.uncertainty},
                       {"seconds", entry.seconds},
                       {"classes", classes}});
  }
  Json failures = Json::object();
  for (const auto& [name, message] : comparison.failures) failures[name] = message;
  return {{"folds", comparison.folds},
          {"choice", ranking[comparison.choice]["strategy"]},
          {"ranking", ranking},
          {"failures", failures},
          {"too_few_labels", picked(names, comparison.classes_with_too_few_labels)}};
}

/// With --model, the suitable strategies that take it.
std::vector<Method> methods_to_compare(const CompareCommand& command, const Inputs& inputs) {
  const std::string& model = command.job.training.model.name;
  std::vector<Method> methods;
  methods.reserve(command.strategies.size());
  for (const std::string& strategy : command.strategies) methods.push_back({strategy, model});
  if (!methods.empty()) return methods;
  const Advice advice = advise(inputs.dataset(), inputs.graph.has_value());
  if (model.empty()) return advice.methods;
  methods.push_back({strategy_for(model), model});
  for (const Method& suited : advice.methods) {
    const bool takes_it = static_cast<bool>(check_model({suited.strategy, {model}}));
    if (takes_it && suited.strategy != methods[0].strategy)
      methods.push_back({suited.strategy, model});
  }
  return methods;
}

}  // namespace

Status run(const CompareCommand& command) {
  const Job& job = command.job;
  const Result<Inputs> inputs = Inputs::load(job.data, job.training.seed);
  SEMISUP_TRY(inputs);
  inputs->announce(job.training.quiet);
  const Result<Contest> contest = Contest::make(job, *inputs, methods_to_compare(command, *inputs));
  SEMISUP_TRY(contest);
  const Result<Comparison> comparison = contest->run(std::nullopt);
  SEMISUP_TRY(comparison);
  if (!job.training.processes.is_first()) return {};
  const std::vector<std::string>& names = inputs->data.class_names;
  job.json ? print_json(as_json(*comparison, *contest, names))
           : print_comparison(*comparison, names);
  return {};
}

}  // namespace cli
