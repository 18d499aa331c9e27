#pragma once

#include <semisup/classical/task.hpp>

// Which of a classifier's guesses become lessons.
namespace semisup {

SEMISUP_POLICY_KIND(SelectionKind, "selection", "keep one");

/// What a selection chooses from.
struct Candidates {
  /// A row for each candidate.
  Eigen::Map<const Matrix> probabilities;
  /// The most likely class of each.
  std::span<const int> guesses;
  /// The strategy's rows per round.
  int wanted;
  /// Each class's share of the pool, if the selection `balances_classes`.
  std::span<const float> shares;
  /// The rows that each class has taken from the pool so far.
  std::span<const int> taken;
  /// Room for the answer, so that it needs no heap. It starts as 0, 1, ... for each candidate.
  std::span<int> positions;
  /// Room for a number for each class. It starts as zeros.
  std::span<int> counters;

  [[nodiscard]] float confidence(int candidate) const {
    return probabilities(candidate, guesses[candidate]);
  }

  /// The `count` most confident of `some`, a vector or span. Of equal ones, the first win.
  template <class Positions>
  [[nodiscard]] Positions most_confident(Positions some, Index count) const {
    const auto end = some.begin() + clamped<Index>(count, 0, std::ssize(some));
    std::ranges::nth_element(some, end, {},
                             [&, this](int at) { return std::pair{-confidence(at), at}; });
    return Positions(some.begin(), end);
  }
};

/// `choose(candidates)` gives the positions of the chosen ones, as a std::vector<int> or as a part
/// of `candidates.positions`, alone or in a Result.
template <class P, class Positions>
concept Chooses = requires(const P selection, const Candidates candidates) {
  { selection.choose(candidates) } -> std::convertible_to<Result<Positions>>;
};

template <class P>
concept Selection =
    OfKind<P, SelectionKind> && (Chooses<P, std::vector<int>> || Chooses<P, std::span<int>>);

/// The most confident rows of each class, in the pool's class shares. A class takes only rows that
/// are guessed to be of it, so it may fall short.
struct TopPerClass {
  using Kind = SelectionKind;
  static constexpr bool balances_classes = true;

  SEMISUP_ON_DEMAND
  [[nodiscard]] static std::span<int> choose(const Candidates& candidates) {
    const int total =
        std::accumulate(candidates.taken.begin(), candidates.taken.end(), candidates.wanted);
    const std::span<int> positions = candidates.positions;
    const std::span<const int> ends = sort_by_guess(candidates);
    std::size_t chosen = 0;
    // Rounding the running sum keeps the quotas' total right.
    double before = 0;
    for (std::size_t k = 0; k < ends.size(); ++k) {
      const double after = before + static_cast<double>(candidates.shares[k]) * total;
      const Index quota = std::lround(after) - std::lround(before) - candidates.taken[k];
      const std::span own{positions.begin() + (k > 0 ? ends[k - 1] : 0),
                          positions.begin() + ends[k]};
      for (const int at : candidates.most_confident(own, quota)) positions[chosen++] = at;
      before = after;
    }
    return positions.first(chosen);
  }

 private:
  /// Gives where each class's positions end.
  static std::span<int> sort_by_guess(const Candidates& candidates) {
    const std::span<int> next = candidates.counters;
    for (const int guess : candidates.guesses) ++next[guess];
    for (int start = 0; int& count : next) count = std::exchange(start, start + count);
    for (int at = 0; const int guess : candidates.guesses)
      candidates.positions[next[guess]++] = at++;
    return next;
  }
};

/// The most confident rows, whatever their class.
struct TopK {
  using Kind = SelectionKind;

  SEMISUP_ON_DEMAND
  [[nodiscard]] static std::span<int> choose(const Candidates& candidates) {
    return candidates.most_confident(candidates.positions, candidates.wanted);
  }
};

/// Every row whose confidence is above a threshold.
struct AboveThreshold {
  using Kind = SelectionKind;

  float confidence{0.75F};

  SEMISUP_ON_DEMAND
  [[nodiscard]] Result<std::span<int>> choose(const Candidates& candidates) const {
    if (!within(confidence, 0, 1))
      return invalid_option("the confidence threshold must be from 0 to 1");
    const auto doubted = std::ranges::remove_if(candidates.positions, [&, this](int at) {
      return candidates.confidence(at) <= confidence;
    });
    return std::span{candidates.positions.begin(), doubted.begin()};
  }
};

/// Every row, weighted by its confidence. None leaves the pool: each round labels all anew.
struct ConfidenceWeighted {
  using Kind = SelectionKind;
  static constexpr bool revises = true;

  SEMISUP_ON_DEMAND
  [[nodiscard]] static std::span<int> choose(const Candidates& candidates) {
    return candidates.positions;
  }
};

}  // namespace semisup
