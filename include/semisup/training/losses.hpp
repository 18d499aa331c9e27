#pragma once

#include <semisup/core/policy_set.hpp>
#include <semisup/model/softmax.hpp>

// A loss reads one row's log-probabilities, returns its value, and writes its gradient with
// respect to them into a row of zeros. The step of the chain rule through softmax is shared.
namespace semisup {

/// The rule is `float(target, log_probabilities, gradient)`, where the target is a row of P.
template <class P>
concept UnlabeledLoss =
    OfKind<P, UnlabeledLossKind> && Resolvable<P> &&
    requires(const RuleOf<P> rule, RowView<const float> in, RowView<float> out) {
      { rule(in, in, out) } -> std::convertible_to<float>;
    };

/// Gives `weight` times the prediction's entropy, and adds its gradient.
SEMISUP_HOST_DEVICE inline float add_entropy(float weight, RowView<const float> log_probabilities,
                                             RowView<float> gradient) {
  float loss = 0;
  for (int k = 0; weight > 0 && k < gradient.size; ++k) {
    const float weighted = weight * probability_of(log_probabilities[k]);
    loss -= weighted * log_probabilities[k];
    gradient[k] -= weighted * (1 + log_probabilities[k]);
  }
  return loss;
}

/// Cross-entropy against P, plus the entropy of the network's own output.
struct PosteriorLoss {
  using Kind = UnlabeledLossKind;

  /// The paper's beta.
  float entropy_weight{1};

  SEMISUP_HOST_DEVICE float operator()(RowView<const float> target,
                                       RowView<const float> log_probabilities,
                                       RowView<float> gradient) const {
    float loss = 0;
    for (int k = 0; k < target.size; ++k) {
      loss -= target[k] * log_probabilities[k];
      gradient[k] = -target[k];
    }
    return loss + add_entropy(entropy_weight, log_probabilities, gradient);
  }

  [[nodiscard]] constexpr Result<PosteriorLoss> resolve(const Problem& /*problem*/) const {
    if (!within(entropy_weight, 0)) return invalid_option("entropy_weight must be 0 or more");
    return *this;
  }
};

/// Against each member's class.
struct CrossEntropy {
  const int* classes;
  /// One for each member, or null.
  const float* weights{};

  SEMISUP_HOST_DEVICE float operator()(int member, RowView<const float> log_probabilities,
                                       RowView<float> gradient) const {
    const float weight = weights != nullptr ? weights[member] : 1;
    gradient[classes[member]] = -weight;
    return -weight * log_probabilities[classes[member]];
  }
};

/// Runs a loss over one part of a batch, and writes the gradient of the logits.
template <class Loss, class T>
struct ApplyLoss {
  Loss loss;
  /// The part's weight over its rows.
  float row_weight;
  int first_slot;
  const int* members;
  LogSoftmax<T> softmax;
  MatrixView<float> scratch;
  T* logit_gradient;
  /// One running total per slot, so no two items share a sum.
  float* totals;

  SEMISUP_HOST_DEVICE void operator()(Index item) const {
    const Index slot = first_slot + item;
    LogitTotal total = softmax(slot);
    const RowView<const float> log_probabilities = softmax.out[slot];
    const RowView<float> gradient = scratch[slot];
    for (float& value : gradient) value = 0;
    if constexpr (requires { loss(total, log_probabilities, gradient); }) {
      totals[slot] += row_weight * loss(total, log_probabilities, gradient);
    } else {
      totals[slot] += row_weight * loss(members[slot], log_probabilities, gradient);
    }
    float sum = -total.gradient;
    for (const float value : gradient) sum += value;
    for (int k = 0; k < gradient.size; ++k) {
      const float probability = probability_of(log_probabilities[k]);
      logit_gradient[slot * gradient.size + k] =
          static_cast<T>(row_weight * (gradient[k] - probability * sum));
    }
  }
};

}  // namespace semisup
