#pragma once

#include <semisup/data/digest.hpp>
#include <semisup/workflow/experiment.hpp>
#include <semisup/workflow/trials.hpp>

namespace semisup {

struct Candidate {
  std::string name;
  Labeler labeler;
};

/// Candidates beside a baseline, by cross-validation.
struct Comparison {
  struct Entry {
    std::string name;
    /// Its place among the candidates; unset for the baseline.
    std::optional<std::size_t> candidate;
    CrossValidation::Outcome outcome;
    Estimate balanced_error;
    /// Over the baseline.
    Estimate lead{};
    double seconds{};
  };

  /// The lowest balanced error first.
  std::vector<Entry> ranking;
  /// A name and a message for each candidate that could not run.
  std::vector<std::pair<std::string, std::string>> failures;
  std::vector<int> classes_with_too_few_labels;
  int folds{};
  /// The place in `ranking` of the one to use. A few labels often put a worse method ahead by
  /// chance, so it is the first candidate unless another, or the baseline, leads it clearly.
  std::size_t choice{};
};

/// A lead counts if it is more than 1.5 standard errors, which takes at least three rows.
inline bool is_clear(const Estimate& lead) { return lead.value > 1.5 * lead.uncertainty; }

/// Give the candidates in the order in which you would trust them without evidence.
inline Result<Comparison> compare(const Dataset& data, const Candidate& baseline,
                                  std::span<const Candidate> candidates,
                                  const CrossValidation::Options& options = {}) {
  const Result<CrossValidation> folds = CrossValidation::make(data, options);
  SEMISUP_TRY(folds);
  Comparison result{{}, {}, folds->classes_with_too_few_labels(), folds->folds()};
  std::vector<Comparison::Entry>& entries = result.ranking;
  SEMISUP_TRY(check_same(options.ranks, data, options.seed));
  std::vector<Labeler> labelers{baseline.labeler};
  for (const Candidate& candidate : candidates) labelers.push_back(candidate.labeler);
  const Result<std::vector<Trial>> trials = run_trials(*folds, labelers, options.ranks);
  SEMISUP_TRY(trials);

  const auto enter = [&](const Trial& trial, const std::string& name,
                         std::optional<std::size_t> place) {
    if (!trial.status) {
      result.failures.emplace_back(name, trial.status.error().message());
      return;
    }
    CrossValidation::Outcome outcome = folds->score(trial.guesses);
    const Estimate error = folds->balanced_error(outcome);
    entries.push_back({name, place, std::move(outcome), error, {}, trial.seconds});
    entries.back().lead = folds->lead(entries.back().outcome, entries.front().outcome);
  };
  enter(trials->front(), baseline.name, std::nullopt);
  for (std::size_t place = 0; place < candidates.size(); ++place)
    enter((*trials)[place + 1], candidates[place].name, place);

  // The baseline is last in line, so it wins only by beating the best of the others.
  std::ranges::rotate(entries, entries.begin() + 1);
  const Comparison::Entry* chosen = &entries.front();
  for (const Comparison::Entry& entry : entries) {
    if (is_clear(folds->lead(entry.outcome, chosen->outcome))) chosen = &entry;
  }
  const std::optional<std::size_t> chosen_place = chosen->candidate;
  std::ranges::stable_sort(
      entries, {}, [](const Comparison::Entry& entry) { return entry.balanced_error.value; });
  result.choice =
      std::ranges::find(entries, chosen_place, &Comparison::Entry::candidate) - entries.begin();
  return result;
}

/// As compare(), but on at most `most` labeled rows and as many others, so that its time does not
/// grow with the data. The candidates must not depend on row numbers, as a given graph does.
inline Result<Comparison> compare_on_sample(const Dataset& data, Index most,
                                            const Candidate& baseline,
                                            std::span<const Candidate> candidates,
                                            CrossValidation::Options options = {}) {
  const Result<Problem> problem = describe(data);
  SEMISUP_TRY(problem);
  if (data.samples.rows <= 2 * most) return compare(data, baseline, candidates, options);
  // Evenly over the classes, as balanced error counts them.
  const auto labels = static_cast<int>(clamped<Index>(most, problem->classes, INT32_MAX));
  Roles roles{.labels = smaller(problem->labeled, labels)};
  roles.unlabeled = static_cast<int>(smaller(most, data.samples.rows - *roles.labels));
  const Result<Experiment> sample =
      Experiment::make(data.samples, data.labels, roles, options.seed);
  SEMISUP_TRY(sample);
  std::vector<std::string> groups;
  if (std::ssize(options.groups) == data.samples.rows)
    options.groups = groups = picked(options.groups, sample->rows());
  return compare(sample->dataset(data.views), baseline, candidates, options);
}

}  // namespace semisup
