#pragma once

#include <format>

#include "contest.hpp"

namespace cli {

/// The training that `fit` runs: the one that the flags name, or else one that suits the data.
struct Decision {
  Training training;
  /// Empty if the flags named it.
  std::string reason{};
  std::optional<Comparison> comparison{};
};

/// Enough labels, and as many unlabeled rows, to tell a poor strategy from a good one.
inline constexpr Index rows_to_try_on = 3000;

inline std::string explain(const Comparison& comparison) {
  std::string text = "balanced error in cross-validation on the labels:";
  for (const Comparison::Entry& entry : comparison.ranking) {
    text += std::format("{} {} {:.1f} +- {:.1f}%", &entry == comparison.ranking.data() ? "" : ",",
                        entry.name, entry.balanced_error.value, entry.balanced_error.uncertainty);
  }
  return text;
}

inline Result<Decision> decide(const Job& job, const Inputs& inputs) {
  const Training& flags = job.training;
  const std::string& model = flags.model.name;
  Advice advice = advise(inputs.dataset(), inputs.graph.has_value());
  if (!flags.strategy.empty()) {
    advice = {"", {{flags.strategy, model}}, 0, {}};
  } else if (inputs.problem.unlabeled == 0) {
    advice = {"every row has a label", {{"supervised", model}}, 0, {}};
  } else if (!model.empty()) {
    const std::string strategy = inputs.graph ? "graph-smoothing" : strategy_for(model);
    advice = {
        "it suits --model " + model, {{strategy, model}}, AnyNetwork::is_named(model) ? 0 : 1, {}};
  }
  const auto contest =
      Contest::make(job, inputs, std::span{advice.methods}.first(larger(advice.worth_trying, 1)));
  SEMISUP_TRY(contest);
  Decision decision{contest->entrants[0], advice.reason};
  if (advice.worth_trying == 0) return decision;

  Result<Comparison> comparison = contest->run(rows_to_try_on);
  if (!comparison) {
    decision.reason += std::string{"; it was not checked, since "} + comparison.error().message();
    return decision;
  }
  const std::optional<std::size_t> place = comparison->ranking[comparison->choice].candidate;
  decision.training = place ? contest->entrants[*place] : contest->baseline;
  if (place == 0) {
    decision.reason += ", and no other method did clearly better";
  } else {
    decision.reason = place ? "it did clearly better than " + contest->entrants[0].name()
                            : "the unlabeled rows made the result worse";
  }
  decision.reason += "; " + explain(*comparison);
  decision.comparison = std::move(*comparison);
  return decision;
}

}  // namespace cli
