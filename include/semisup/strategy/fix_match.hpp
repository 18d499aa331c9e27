#pragma once

#include <semisup/strategy/consistency/algorithm.hpp>
#include <semisup/strategy/consistency/teacher.hpp>

namespace semisup {

/// Confident predictions on weak views label strong views (Sohn et al. 2020).
struct FixMatch {
  using Kind = StrategyKind;
  using Family = consistency::Family;
  static constexpr bool distributes = true;

  /// Of the unlabeled loss beside the labeled.
  float weight{1};
  /// The share of the steps over which the weight rises.
  float ramp_up{0.1F};
  /// The least confidence. Unset: FreeMatch's (Wang et al. 2023), which is the recent mean
  /// confidence, lowered for the classes that are predicted less.
  std::optional<float> threshold{};
  /// The most by which a class's probability is raised or lowered, toward its share of the labels.
  /// 1 turns that off.
  float alignment{1.5F};
  /// Unset: the trainer's augmentation.
  std::optional<WeakAugmentation> target_view{WeakAugmentation{}};
  /// Above 0, labels come from a moving average of the weights, as in MeanTeacher. It lags, so it
  /// harms a run of a few hundred steps.
  float decay{0};

  /// Moving averages of each class's probability and, after those, of the highest one. A rank
  /// leaves its `part` of them, to be summed.
  struct Track {
    consistency::Guesses guesses;
    float* means;
    const Clock* clock;
    float part;

    SEMISUP_HOST_DEVICE void operator()(Index item) const {
      const MatrixView<float> rows = guesses.log_probabilities;
      float sum = 0;
      for (Index slot = 0; slot < rows.rows; ++slot) {
        sum += guesses.probability(
            slot, item < rows.columns ? static_cast<int>(item) : argmax(rows[slot]));
      }
      const float kept = consistency::kept_share(*clock, 0.99F);
      means[item] = part * (kept * means[item] + (1 - kept) * sum / static_cast<float>(rows.rows));
    }
  };

  struct Label {
    consistency::Guesses guesses;
    const float* means;
    const float* label_shares;
    float alignment;
    /// Negative for the adaptive one.
    float threshold;

    /// How far to believe that the pool is shared out like the labels. If it is not, alignment and
    /// lowered thresholds would invent members of its rare classes. Ordinary mistakes move up to a
    /// tenth of the pool, and at a fifth no belief is left.
    SEMISUP_HOST_DEVICE float belief_in_label_shares(int classes) const {
      float moved = 0;
      for (int k = 0; k < classes; ++k) moved += fabsf(means[k] - label_shares[k]) / 2;
      return clamped(2 - 10 * moved, 0.F, 1.F);
    }

    SEMISUP_HOST_DEVICE void operator()(Index slot) const {
      const RowView<float> target = guesses.target(slot);
      const float belief = belief_in_label_shares(target.size);
      const float limit = 1 + belief * (alignment - 1);
      float sum = 0;
      float most_predicted = 0;
      for (int k = 0; k < target.size; ++k) {
        target[k] =
            guesses.probability(slot, k) * clamped(label_shares[k] / means[k], 1 / limit, limit);
        sum += target[k];
        most_predicted = larger(most_predicted, means[k]);
      }
      const int label = argmax(target);
      const float lowered = belief * (1 - means[label] / most_predicted);
      const float least = threshold >= 0 ? threshold : means[target.size] * (1 - lowered);
      const bool confident = target[label] >= least * sum;
      for (int k = 0; k < target.size; ++k) target[k] = confident && k == label ? 1 : 0;
    }
  };

  template <class Lesson>
  void load(const Lesson& lesson) const {
    auto& session = lesson.session;
    const Index tracked = lesson.own.targets.columns + 1;
    const Index averaged = lesson.own.room.memory - tracked;
    float* means = lesson.own.memory + averaged;
    lesson.load(target_view);
    lesson.guess(decay > 0 ? consistency::update_teacher(lesson, averaged, decay)
                           : lesson.weights());
    const float part = static_cast<float>(lesson.rows) / static_cast<float>(lesson.batch);
    session.engine.for_each_row(tracked, lesson.rows,
                                Track{lesson.guesses(), means, lesson.clock(), part});
    start_sum(session.engine, session.ranks(), means, tracked);
    finish_sums(session.ranks());
    lesson.for_each_row(Label{lesson.guesses(), means, session.buffers.rows.label_shares.device,
                              alignment, threshold.value_or(-1)});
    lesson.redraw();
  }

  [[nodiscard]] constexpr consistency::Room room(const Problem& problem, const Layout& layout,
                                                 int /*rows*/) const {
    return {.memory = (decay > 0 ? layout.weights() : 0) + problem.classes + 1};
  }

  [[nodiscard]] constexpr Result<consistency::Pull> pull(const Problem& problem) const {
    SEMISUP_TRY(first_error(consistency::check_decay(decay),
                            consistency::check_view(target_view, problem)));
    if (!within(threshold.value_or(0), 0, 1))
      return invalid_option("threshold must be from 0 to 1");
    if (!within(alignment, 1, 1e6F)) return invalid_option("alignment must be from 1 to 1e6");
    return consistency::Pull{consistency::Distance::kullback_leibler, weight, ramp_up}.checked();
  }

  static constexpr auto defaults() { return PolicySet{Sgd{}}; }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    return consistency::resolve(*this, problem, policies);
  }
};

}  // namespace semisup
