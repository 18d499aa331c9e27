#pragma once

#include <semisup/workflow/comparison.hpp>
#include <semisup/workflow/predictions.hpp>

#include "inputs.hpp"
#include "methods.hpp"

namespace cli {

/// Some trainings beside a baseline, on a job's data.
struct Contest {
  const Job* job;
  const Inputs* inputs;
  Backend backend;
  std::vector<Training> entrants{};
  Training baseline{};

  /// `methods` must not be empty.
  static Result<Contest> make(const Job& job, const Inputs& inputs,
                              std::span<const Method> methods) {
    const Result<Backend> backend = job.backend.find();
    SEMISUP_TRY(backend);
    Contest contest{&job, &inputs, *backend};
    Training shared = job.training;
    if (inputs.graph) shared.classical.graph.edges = inputs.graph->view;
    for (const Method& method : methods) {
      Result<Training> training = with_method(shared, method, inputs.dataset());
      SEMISUP_TRY(training);
      contest.entrants.push_back(std::move(*training));
    }
    contest.baseline = baseline_of(contest.entrants[0]);
    for (const auto& [flag, condition, holds] : job.requirements) {
      if (std::ranges::none_of(contest.entrants, holds))
        return invalid_option(flag, " applies only with ", condition);
    }
    return contest;
  }

  /// On at most `most` labeled and as many unlabeled rows, unless there is a graph.
  [[nodiscard]] Result<Comparison> run(std::optional<Index> most) const {
    std::vector<Candidate> candidates;
    candidates.reserve(entrants.size());
    for (const Training& training : entrants) candidates.push_back(candidate(training));
    return with_ranks(baseline.processes, [&, this](Ranks ranks) {
      const CrossValidation::Options options{job->folds, inputs->groups, job->training.seed, ranks};
      if (!most || inputs->graph)
        return compare(inputs->dataset(), candidate(baseline), candidates, options);
      return compare_on_sample(inputs->dataset(), *most, candidate(baseline), candidates, options);
    });
  }

 private:
  [[nodiscard]] Candidate candidate(Training training) const {
    training.quiet |= !training.has_network() || !training.processes.is_first();
    training.processes.place = {};
    training.checkpoints = {};
    return {training.name(), [this, training](const Dataset& data) -> Result<std::vector<int>> {
              const Result<AnyFit> fit = train(training, data, backend);
              SEMISUP_TRY(fit);
              return fit->most_likely(fit->posterior);
            }};
  }
};

}  // namespace cli
