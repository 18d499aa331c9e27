#pragma once

#include <semisup/classical/task.hpp>

// Which of a classifier's guesses become lessons.
namespace semisup {

SEMISUP_POLICY_KIND(SelectionKind, "selection", "keep one");

/// What a selection chooses from.
struct Candidates {
  /// A row for each candidate.
  const Matrix& probabilities;
  /// The most likely class of each.
  std::span<const int> guesses;
  /// The strategy's rows per round.
  int wanted;
  /// Each class's share of the pool, if the selection `balances_classes`.
  std::span<const float> shares;
  /// The rows that each class has taken from the pool so far.
  std::span<const int> taken;

  [[nodiscard]] float confidence(int candidate) const {
    return probabilities(candidate, guesses[candidate]);
  }

  /// The `count` most confident of `some`. Of equal ones, the first win.
  [[nodiscard]] std::vector<int> most_confident(std::vector<int> some, Index count) const {
    count = clamped<Index>(count, 0, std::ssize(some));
    std::ranges::nth_element(some, some.begin() + count, {},
                             [&, this](int at) { return std::pair{-confidence(at), at}; });
    some.resize(count);
    return some;
  }
};

/// `choose(candidates)` gives a Result with the positions of the chosen ones.
template <class P>
concept Selection =
    OfKind<P, SelectionKind> && requires(const P selection, const Candidates candidates) {
      { selection.choose(candidates) } -> std::convertible_to<Result<std::vector<int>>>;
    };

/// The most confident rows of each class, in the pool's class shares. A class takes only rows that
/// are guessed to be of it, so it may fall short.
struct TopPerClass {
  using Kind = SelectionKind;
  static constexpr bool balances_classes = true;

  [[nodiscard]] static std::vector<int> choose(const Candidates& candidates) {
    const int total =
        std::accumulate(candidates.taken.begin(), candidates.taken.end(), candidates.wanted);
    std::vector<int> chosen;
    // Rounding the running sum keeps the quotas' total right.
    double before = 0;
    auto by_class = members_by_group(candidates.guesses, std::ssize(candidates.shares));
    for (std::size_t k = 0; k < by_class.size(); ++k) {
      const double after = before + static_cast<double>(candidates.shares[k]) * total;
      const Index quota = std::lround(after) - std::lround(before) - candidates.taken[k];
      const auto best = candidates.most_confident(std::move(by_class[k]), quota);
      chosen.insert(chosen.end(), best.begin(), best.end());
      before = after;
    }
    return chosen;
  }
};

/// The most confident rows, whatever their class.
struct TopK {
  using Kind = SelectionKind;

  [[nodiscard]] static std::vector<int> choose(const Candidates& candidates) {
    return candidates.most_confident(counting(std::ssize(candidates.guesses)), candidates.wanted);
  }
};

/// Every row whose confidence is above a threshold.
struct AboveThreshold {
  using Kind = SelectionKind;

  float confidence{0.75F};

  [[nodiscard]] Result<std::vector<int>> choose(const Candidates& candidates) const {
    if (!within(confidence, 0, 1))
      return invalid_option("the confidence threshold must be from 0 to 1");
    std::vector<int> chosen = counting(std::ssize(candidates.guesses));
    std::erase_if(chosen, [&](int at) { return candidates.confidence(at) <= confidence; });
    return chosen;
  }
};

/// Every row, weighted by its confidence. None leaves the pool: each round labels all anew.
struct ConfidenceWeighted {
  using Kind = SelectionKind;
  static constexpr bool revises = true;

  [[nodiscard]] static std::vector<int> choose(const Candidates& candidates) {
    return counting(std::ssize(candidates.guesses));
  }
};

}  // namespace semisup
