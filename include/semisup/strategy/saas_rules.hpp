#pragma once

#include <semisup/core/random.hpp>
#include <semisup/core/row_view.hpp>
#include <semisup/core/share.hpp>

// What SaaS does to P and dP on a backend.
namespace semisup::saas {

/// P ~ N(0, I)
struct DrawPosterior {
  MatrixView<float> posterior;
  RandomKey key;
  Share share;

  SEMISUP_HOST_DEVICE void operator()(Index row) const {
    const Index first = share.member(row) * posterior.columns;
    for (int k = 0; k < posterior.columns; ++k) posterior[row][k] = key.normal(first + k);
  }
};

/// The unlabeled loss against P. It also adds -log f / |Bu| to dP, unless `step_weight` is 0.
template <class Loss>
struct FitPosterior {
  Loss loss;
  MatrixView<float> posterior;
  MatrixView<float> posterior_gradient;
  float step_weight;

  SEMISUP_HOST_DEVICE float operator()(int member, RowView<const float> log_probabilities,
                                       RowView<float> gradient) const {
    for (int k = 0; step_weight > 0 && k < gradient.size; ++k) {
      posterior_gradient[member][k] -= step_weight * log_probabilities[k];
    }
    return loss(posterior[member], log_probabilities, gradient);
  }
};

/// Cross-entropy against argmax P.
struct FitLabels {
  MatrixView<float> posterior;

  SEMISUP_HOST_DEVICE float operator()(int member, RowView<const float> log_probabilities,
                                       RowView<float> gradient) const {
    const int label = argmax(posterior[member]);
    gradient[label] = -1;
    return -log_probabilities[label];
  }
};

/// P = P - rate * dP. The old P takes the place of dP, to measure the change against.
struct StepPosterior {
  float* posterior;
  float* gradient;
  float rate;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    const float before = posterior[index];
    posterior[index] = before - rate * gradient[index];
    gradient[index] = before;
  }
};

/// The share of a row's mass that moved.
struct MovedMass {
  MatrixView<float> before;
  MatrixView<float> after;

  SEMISUP_HOST_DEVICE float operator()(Index row) const {
    float moved = 0;
    for (int k = 0; k < before.columns; ++k) moved += fabsf(after[row][k] - before[row][k]);
    return moved / 2;
  }
};

}  // namespace semisup::saas
