#pragma once

#include <semisup/core/stopwatch.hpp>
#include <semisup/workflow/cross_validation.hpp>

namespace semisup {

/// One labeler on every fold.
struct Trial {
  Status status{};
  /// For each fold.
  std::vector<std::vector<int>> guesses{};
  /// Of all folds together.
  double seconds{};

  /// Gives all ranks the fold that `owner` ran.
  void share(Ranks ranks, int fold, int owner) {
    std::vector<int>& own = guesses[fold];
    own.resize(ranks.value_of(owner, own.size()));
    ranks.broadcast(own.data(), std::ssize(own), owner);
  }
};

/// Deals the runs, one for each labeler and fold, out among the ranks, and gives each of them every
/// result. A failure of the first labeler, or a stop, ends it all.
inline Result<std::vector<Trial>> run_trials(const CrossValidation& folds,
                                             std::span<const Labeler> labelers, Ranks ranks) {
  const Share share = ranks.share();
  const int count = folds.folds();
  std::vector<Trial> trials(labelers.size(), {{}, std::vector<std::vector<int>>(count)});
  for (Index run = share.rank; run < std::ssize(labelers) * count; run += share.ranks) {
    Trial& trial = trials[run / count];
    if (!trial.status) continue;
    const Stopwatch watch;
    const auto guesses = folds.guess(labelers[run / count], static_cast<int>(run % count));
    trial.seconds += watch.seconds();
    trial.status = first_error(guesses);
    if (guesses) trial.guesses[run % count] = *guesses;
    if (!guesses && (run < count || guesses.error().code() == ErrorCode::stopped))
      return guesses.error();
  }
  for (Index run = 0; Trial& trial : trials) {
    const Status own = std::exchange(trial.status, {});
    for (int fold = 0; fold < count; ++fold) {
      const auto owner = static_cast<int>(run++ % share.ranks);
      trial.status = first_error(trial.status, ranks.value_of(owner, own));
      trial.share(ranks, fold, owner);
    }
    trial.seconds = ranks.total(trial.seconds);
  }
  SEMISUP_TRY(ranks.status());
  return trials;
}

}  // namespace semisup
