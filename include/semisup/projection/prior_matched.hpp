#pragma once

#include <semisup/backend/rank_sums.hpp>
#include <semisup/backend/rules.hpp>
#include <semisup/projection/thresholded.hpp>
#include <span>

namespace semisup {

/// Projects P onto the matrices whose rows are in S_alpha and whose class shares equal a prior,
/// so that no class drifts away. The projection adds one offset per class before projecting each
/// row; the offsets are the constraint's multipliers, found by accelerated gradient ascent.
struct PriorMatched {
  using Kind = ProjectionKind;

  float alpha{0};
  /// A weight for each class, read during fit(). Empty: the labels' shares.
  std::span<const float> prior{};
  /// Limits each offset, which turns the constraint into a gentle pull. Unset: no limit.
  std::optional<float> max_offset{};
  /// If any class's share is off by more than this factor, the prior is taken to be wrong for
  /// this pool and is ignored. Unset: it is always used.
  std::optional<float> max_ratio{};

  /// Corrects drift in a pool like the labels, and leaves a skewed pool alone.
  static constexpr PriorMatched cautious() { return {.max_offset = 1, .max_ratio = 1.5F}; }

  class Rule;
  [[nodiscard]] constexpr Result<Rule> resolve(const Problem& problem) const;
};

namespace detail {

/// The solver's arrays, in the backend's memory.
struct MatchingState {
  /// Rows of `vectors`, one value per class in each.
  enum Vector : std::uint8_t { prior, offsets, probe, next, vector_count };
  /// Entries of `scalars`.
  enum Scalar : std::uint8_t { residual, momentum_steps, scalar_count };

  float* scalars;
  MatrixView<float> vectors;
  /// A row for each chunk of P.
  MatrixView<float> sums;
  MatrixView<float> scratch;

  static constexpr Index size(int classes, int chunks) {
    return scalar_count + Index{classes} * (vector_count + 2 * chunks);
  }

  MatchingState(float* memory, int classes, int chunks)
      : scalars{memory},
        vectors{memory + scalar_count, vector_count, classes},
        sums{vectors.data + vectors.size(), chunks, classes},
        scratch{sums.data + sums.size(), chunks, classes} {}
};

/// Sums a chunk's rows as the probed offsets would project them, less the floor.
struct SumProjected {
  MatchingState state;
  MatrixView<float> posterior;
  Thresholded::Rule floor;

  SEMISUP_HOST_DEVICE void operator()(Index chunk) const {
    const RowView<float> sums = state.sums[chunk];
    const RowView<float> row = state.scratch[chunk];
    const RowView<float> probe = state.vectors[MatchingState::probe];
    for (float& sum : sums) sum = 0;
    const Index end = posterior.rows * (chunk + 1) / state.sums.rows;
    for (Index i = posterior.rows * chunk / state.sums.rows; i < end; ++i) {
      for (int k = 0; k < row.size; ++k) row[k] = posterior[i][k] + probe[k];
      project_onto_simplex(row, floor.free_mass(row.size));
      for (int k = 0; k < row.size; ++k) sums[k] += row[k];
    }
  }
};

/// One step of Nesterov's method, restarted when it overshoots. A step of 1 is safe, since a
/// projection never moves its output further than its input.
struct MoveOffsets {
  MatchingState state;
  int rows;
  float mass;
  float max_offset;
  /// Only the first step, at zero offsets, has a limit.
  float max_ratio;

  SEMISUP_HOST_DEVICE void operator()(Index /*only*/) const {
    const RowView<float> prior = state.vectors[MatchingState::prior];
    const RowView<float> offsets = state.vectors[MatchingState::offsets];
    const RowView<float> probe = state.vectors[MatchingState::probe];
    const RowView<float> next = state.vectors[MatchingState::next];
    float total = 0;
    for (const float weight : prior) total += weight;
    float& residual = state.scalars[MatchingState::residual];
    residual = 0;
    float agreement = 0;
    for (int k = 0; k < prior.size; ++k) {
      float share = 0;
      for (int chunk = 0; chunk < state.sums.rows; ++chunk) share += state.sums[chunk][k];
      share /= static_cast<float>(rows);
      const float target = mass * prior[k] / total;
      if (max_ratio < largest_float && larger(share, target) > max_ratio * smaller(share, target)) {
        residual = 0;
        return;
      }
      next[k] = clamped(probe[k] + target - share, -max_offset, max_offset);
      residual = larger(residual, fabsf(next[k] - probe[k]));
      agreement += (next[k] - probe[k]) * (next[k] - offsets[k]);
    }
    float& steps = state.scalars[MatchingState::momentum_steps];
    steps = agreement < 0 ? 0 : steps + 1;
    for (int k = 0; k < prior.size; ++k) {
      probe[k] = next[k] + steps / (steps + 3) * (next[k] - offsets[k]);
      offsets[k] = next[k];
    }
  }
};

struct ProjectWithOffsets {
  RowView<const float> offsets;
  Thresholded::Rule floor;

  SEMISUP_HOST_DEVICE void operator()(RowView<float> row) const {
    for (int k = 0; k < row.size; ++k) row[k] += offsets[k];
    floor(row);
  }
};

}  // namespace detail

class PriorMatched::Rule {
 public:
  constexpr Rule(const PriorMatched& options, Thresholded::Rule floor, const Problem& problem)
      : prior_{options.prior},
        max_offset_{options.max_offset.value_or(largest_float)},
        max_ratio_{options.max_ratio.value_or(largest_float)},
        floor_{floor},
        classes_{problem.classes},
        chunks_{clamped(problem.unlabeled / 64, 1, 1024)} {}

  [[nodiscard]] constexpr Index workspace() const {
    return detail::MatchingState::size(classes_, chunks_);
  }

  template <class Engine>
  Status operator()(Engine& engine, const ProjectionContext& context) const {
    using State = detail::MatchingState;
    const MatrixView<float> posterior = context.posterior;
    const State state{context.workspace, classes_, chunks_};
    fill(engine, context.workspace, workspace(), 0.F);
    if (prior_.empty()) {
      convert(engine, state.vectors[State::prior].data, context.label_shares, classes_);
    } else {
      engine.upload(state.vectors[State::prior].data, prior_.data(), classes_);
    }
    const auto rows = static_cast<int>(context.ranks.total(posterior.rows));
    for (int step = 0; step < max_steps; ++step) {
      engine.for_each_row(chunks_, posterior.size() / chunks_,
                          detail::SumProjected{state, posterior, floor_});
      SEMISUP_TRY(sum_between_steps(engine, context.ranks, state.sums.data, state.sums.size()));
      engine.for_each_row(1, classes_,
                          detail::MoveOffsets{state, rows, floor_.free_mass(classes_), max_offset_,
                                              step == 0 ? max_ratio_ : largest_float});
      if (fetch(engine, state.scalars + State::residual) <=
          tolerance / static_cast<float>(classes_)) {
        return project(engine, detail::ProjectWithOffsets{state.vectors[State::offsets], floor_},
                       context);
      }
    }
    return Error{ErrorCode::diverged, "PriorMatched did not reach the class shares in ", max_steps,
                 " steps; lower posterior_rate, or set max_offset"};
  }

 private:
  /// Relative to an even share.
  static constexpr float tolerance = 1e-3F;
  static constexpr int max_steps = 50'000;

  std::span<const float> prior_;
  float max_offset_;
  float max_ratio_;
  Thresholded::Rule floor_;
  int classes_;
  int chunks_;
};

constexpr auto PriorMatched::resolve(const Problem& problem) const -> Result<Rule> {
  const auto floor = Thresholded{alpha}.resolve(problem);
  SEMISUP_TRY(floor);
  if (!prior.empty() && std::ssize(prior) != problem.classes) {
    return invalid_option("the prior has ", prior.size(), " weights for ", problem.classes,
                          " classes");
  }
  float total = 0;
  for (const float weight : prior) {
    if (!is_positive(weight) || weight > largest_float - total) {
      return invalid_option("the prior's weights must be above 0, with a finite sum");
    }
    total += weight;
  }
  if (!within(max_offset.value_or(0), 0)) return invalid_option("max_offset must be 0 or more");
  if (!within(max_ratio.value_or(1), 1)) return invalid_option("max_ratio must be 1 or more");
  return Rule{*this, *floor, problem};
}

}  // namespace semisup
