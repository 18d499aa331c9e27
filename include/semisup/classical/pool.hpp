#pragma once

#include <semisup/classical/pool_shares.hpp>
#include <semisup/classical/selection.hpp>
#include <semisup/training/descent.hpp>

namespace semisup {

template <class Policies>
consteval bool check_selection() {
  constexpr bool selects = Selection<PolicyOf<Policies, SelectionKind>>;
  static_assert(
      selects,
      "semisup: a selection's choose(candidates) must give the positions of the chosen ones.");
  return selects;
}

/// The unlabeled rows that self-training and co-training have not yet taken.
template <class Select>
class Pool {
 public:
  static constexpr bool revises = requires { requires Select::revises; };

  struct Pace {
    std::optional<int> per_round;
    std::optional<int> rounds;
    /// The rounds in which the defaults take the whole pool.
    int default_rounds;
    /// How many times take() is called in a round.
    int teachers;
  };

  static Result<Pool> make(const Task& task, const Select& selection, const ClassPrior& prior,
                           Pace pace) {
    Pool pool{task, selection};
    const auto size = static_cast<int>(task.unlabeled.size());
    const int for_each_teacher = static_cast<int>(0.9 * size) / pace.teachers;
    pool.rounds_ = pace.rounds.value_or(pace.default_rounds);
    SEMISUP_TRY(check_count("rounds", pool.rounds_, max_steps));
    pool.per_round_ = pace.per_round.value_or(larger(for_each_teacher / pool.rounds_, 1));
    SEMISUP_TRY(check_count("per_round", pool.per_round_, INT32_MAX / 2));
    if (pace.per_round && !pace.rounds) {
      pool.rounds_ = larger(ceil_div(for_each_teacher, pool.per_round_), 1);
    }
    if constexpr (requires { requires Select::balances_classes; }) {
      Result<std::vector<float>> shares = pool_shares(task, prior);
      SEMISUP_TRY(shares);
      pool.shares_ = std::move(*shares);
    } else if (!prior.weights.empty()) {
      return invalid_option("this selection does not balance classes, so it takes no class prior");
    }
    return pool;
  }

  [[nodiscard]] int rounds() const { return rounds_; }
  /// Rising.
  [[nodiscard]] std::span<const int> rows() const { return rows_; }

  /// Each class's share of the rows that were taken.
  [[nodiscard]] std::vector<float> taken_shares() const {
    std::vector<float> shares{taken_.begin(), taken_.end()};
    const float total = std::accumulate(shares.begin(), shares.end(), 0.F);
    for (float& share : shares) share /= total;
    return shares;
  }

  /// Chooses among `eligible`, which are positions in rows() and in `probabilities`, and adds the
  /// chosen to `lesson`. They stay in rows() until end_round().
  Status take(const Matrix& probabilities, std::vector<int> eligible, Lesson& lesson) {
    if constexpr (revises) {
      lesson = task_->labeled;
    } else {
      std::erase_if(eligible, [&](int member) { return chosen_[member] != 0; });
    }
    const Matrix own = picked_rows(probabilities, eligible);
    const std::vector<int> guesses = best_columns(own);
    const Candidates candidates{own, guesses, per_round_, shares_, taken_};
    Result<std::vector<int>> chosen = selection_.choose(candidates);
    SEMISUP_TRY(chosen);
    std::ranges::sort(*chosen);
    for (int before = -1; const int at : *chosen) {
      if (at <= std::exchange(before, at) || at >= std::ssize(eligible)) {
        return invalid_option("the selection chose a candidate twice, or one that does not exist");
      }
      lesson.add(rows_[eligible[at]], guesses[at], revises ? candidates.confidence(at) : 1);
      ++taken_[guesses[at]];
      chosen_[eligible[at]] = 1;
    }
    return {};
  }

  /// Removes the chosen rows, and tells whether there were any.
  bool end_round() {
    const bool any = std::ranges::count(chosen_, 1) > 0;
    if constexpr (!revises) {
      std::vector<int> left = counting(std::ssize(rows_));
      std::erase_if(left, [&](int member) { return chosen_[member] != 0; });
      rows_ = picked(rows_, left);
    }
    chosen_.assign(rows_.size(), 0);
    if (!any && std::ranges::max(taken_) == 0) {
      task_->context.remarks.used_unlabeled = false;
      task_->context.note("no unlabeled row was selected, so the result is a supervised one");
    }
    return any;
  }

 private:
  Pool(const Task& task, const Select& selection)
      : task_{&task},
        selection_{selection},
        rows_{task.unlabeled},
        chosen_(rows_.size()),
        taken_(task.classes) {}

  const Task* task_;
  Select selection_;
  std::vector<int> rows_;
  std::vector<std::uint8_t> chosen_;
  std::vector<int> taken_;
  std::vector<float> shares_;
  int per_round_{};
  int rounds_{};
};

/// The mean of -log(confidence): what these strategies report as their loss.
inline double mean_doubt(const Matrix& probabilities) {
  double sum = 0;
  for (Index row = 0; row < probabilities.rows(); ++row) {
    sum -= std::log(probabilities(row, best_column(probabilities, row)));
  }
  return sum / static_cast<double>(larger<Index>(probabilities.rows(), 1));
}

}  // namespace semisup
