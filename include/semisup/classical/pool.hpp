#pragma once

#include <semisup/classical/class_prior.hpp>
#include <semisup/classical/selection.hpp>
#include <semisup/core/arena.hpp>
#include <semisup/core/counts.hpp>

namespace semisup {

template <class Policies>
consteval bool check_selection() {
  constexpr bool selects = Selection<PolicyOf<Policies, SelectionKind>>;
  static_assert(
      selects,
      "semisup: a selection's choose(candidates) must give the positions of the chosen ones.");
  return selects;
}

/// How fast a pool is taken.
struct Pace {
  std::optional<int> per_round;
  std::optional<int> rounds;
  /// The rounds in which the defaults take the whole pool.
  int default_rounds;
  /// How many times Pool::take() is called in a round.
  int teachers;
};

/// The unlabeled rows that self-training and co-training have not yet taken.
template <class Select>
class Pool {
 public:
  static constexpr bool revises = requires { requires Select::revises; };
  static constexpr bool balances_classes = requires { requires Select::balances_classes; };

  constexpr Pool(Arena& arena, const Select& selection, int size, int classes)
      : selection_{selection},
        rows_{arena.take_span<int>(size)},
        marks_{arena.take<Marks>(size)},
        eligible_{arena.take<int>(size)},
        guesses_{arena.take<int>(size)},
        positions_{arena.take<int>(size)},
        counters_{arena.take_span<int>(classes)},
        taken_{arena.take_span<int>(classes)},
        shares_{arena.take_span<float>(balances_classes ? classes : 0)},
        taken_shares_{arena.take_span<float>(classes)} {}

  /// `guess_shares(shares)` writes the classes' shares if they are needed and `prior` is empty.
  template <class GuessShares>
  Status start(std::span<const int> rows, Pace pace, std::span<const float> prior,
               const GuessShares& guess_shares) {
    std::ranges::copy(rows, rows_.begin());
    const int for_each_teacher =
        static_cast<int>(0.9 * static_cast<double>(rows.size())) / pace.teachers;
    rounds_ = pace.rounds.value_or(pace.default_rounds);
    SEMISUP_TRY(check_count("rounds", rounds_, max_steps));
    per_round_ = pace.per_round.value_or(larger(for_each_teacher / rounds_, 1));
    SEMISUP_TRY(check_count("per_round", per_round_, INT32_MAX / 2));
    if (pace.per_round && !pace.rounds) rounds_ = larger(ceil_div(for_each_teacher, per_round_), 1);
    if constexpr (balances_classes) {
      return prior.empty() ? guess_shares(shares_) : write_shares(prior, shares_);
    } else {
      if (prior.empty()) return {};
      return invalid_option("this selection does not balance classes, so it takes no class prior");
    }
  }

  [[nodiscard]] int rounds() const { return rounds_; }
  /// Rising.
  [[nodiscard]] std::span<const int> rows() const { return rows_; }
  /// Whether the rounds so far found nothing to take.
  [[nodiscard]] bool was_of_no_use() const { return !rows_.empty() && total_taken() == 0; }

  /// Each class's share of the rows that were taken.
  [[nodiscard]] std::span<const float> taken_shares() {
    const auto total = static_cast<float>(total_taken());
    std::ranges::transform(taken_, taken_shares_.begin(),
                           [&](int count) { return static_cast<float>(count) / total; });
    return taken_shares_;
  }

  /// Keeps a position in rows() from being chosen in this round.
  void bar(int member) { marks_[member].barred = true; }

  /// Chooses rows by `probabilities`, which has one for each of rows() and is used up, and teaches
  /// them to `learner`. They stay in rows() until end_round().
  template <class Learner>
  Status take(MatrixView<float> probabilities, Learner& learner) {
    if constexpr (revises) learner.forget_guesses();
    const Candidates candidates = gather(probabilities);
    using Positions =
        std::conditional_t<Chooses<Select, std::span<int>>, std::span<int>, std::vector<int>>;
    Result<Positions> chosen = selection_.choose(candidates);
    SEMISUP_TRY(chosen);
    std::ranges::sort(*chosen);
    for (int before = -1; const int at : *chosen) {
      if (at <= std::exchange(before, at) || at >= std::ssize(candidates.guesses)) {
        return invalid_option("the selection chose a candidate twice, or one that does not exist");
      }
      learner.teach(rows_[eligible_[at]], guesses_[at], revises ? candidates.confidence(at) : 1);
      ++taken_[guesses_[at]];
      marks_[eligible_[at]].chosen = true;
    }
    return {};
  }

  /// Removes the chosen rows, and tells whether there were any.
  bool end_round() {
    bool any = false;
    std::size_t left = 0;
    for (std::size_t member = 0; member < rows_.size(); ++member) {
      const bool chosen = std::exchange(marks_[member], {}).chosen;
      any |= chosen;
      if (revises || !chosen) rows_[left++] = rows_[member];
    }
    rows_ = rows_.first(left);
    return any;
  }

 private:
  struct Marks {
    bool barred;
    bool chosen;
  };

  [[nodiscard]] std::int64_t total_taken() const {
    return std::accumulate(taken_.begin(), taken_.end(), std::int64_t{});
  }

  /// Moves the rows that may be chosen to the top.
  Candidates gather(MatrixView<float> probabilities) {
    int count = 0;
    for (int member = 0; member < probabilities.rows; ++member) {
      if (marks_[member].barred || (marks_[member].chosen && !revises)) continue;
      if (count < member) std::ranges::copy(probabilities[member], probabilities[count].begin());
      eligible_[count] = member;
      guesses_[count] = argmax(probabilities[count]);
      positions_[count] = count;
      ++count;
    }
    std::ranges::fill(counters_, 0);
    return {{probabilities.data, count, probabilities.columns},
            {guesses_, guesses_ + count},
            per_round_,
            shares_,
            taken_,
            {positions_, positions_ + count},
            counters_};
  }

  Select selection_;
  std::span<int> rows_;
  Marks* marks_;
  /// These three have an entry for each candidate.
  int* eligible_;
  int* guesses_;
  int* positions_;
  std::span<int> counters_;
  std::span<int> taken_;
  std::span<float> shares_;
  std::span<float> taken_shares_;
  int per_round_{};
  int rounds_{};
};

/// The mean of -log(confidence): what these strategies report as their loss.
inline double mean_doubt(MatrixView<float> probabilities) {
  double sum = 0;
  for (int row = 0; row < probabilities.rows; ++row) {
    sum -= std::log(probabilities[row][argmax(probabilities[row])]);
  }
  return sum / larger(probabilities.rows, 1);
}

}  // namespace semisup
