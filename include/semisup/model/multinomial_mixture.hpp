#pragma once

#include <semisup/model/mixture.hpp>

namespace semisup {

/// Naive Bayes for counts, such as the words of a text.
struct MultinomialMixture {
  using Kind = ModelKind;
  static constexpr bool wants_raw_values = true;
  /// Words are not independent, so a pool that outweighs the labels by more leads EM astray.
  static constexpr float max_pool_weight = 5;

  /// For each class.
  int components{1};
  /// What is added to a component's count of an average word, in units of the mean count that is
  /// not zero.
  float smoothing{1};

  static Status check_counts(const Features& features) {
    for (Index row = 0; row < features.rows(); ++row) {
      int bad = -1;
      features.for_each_entry(row,
                              [&](int column, float value) { bad = value < 0 ? column : bad; });
      if (bad >= 0)
        return invalid_data("a multinomial model needs counts, but column ", bad,
                            " has a negative value");
    }
    return {};
  }

  struct Components {
    /// Counts -> the log likelihood under each component, less a term that all share.
    AffineMap log_likelihood;
    double log_prior{};

    [[nodiscard]] Result<Matrix> log_density(const Features& features) const {
      SEMISUP_TRY(check_counts(features));
      return log_likelihood(features);
    }
  };

  struct Estimator {
    Features features;
    /// To each component's count of each word.
    std::vector<double> added;
    Ranks ranks{};

    SEMISUP_ON_DEMAND
    [[nodiscard]] Result<Components> estimate(const Matrix& weights) const {
      Components result{weighted_sums(features, weights, ranks)};
      Matrix& counts = result.log_likelihood.weights;
      for (Index component = 0; component < weights.cols(); ++component) {
        double total = 0;
        for (Index word = 0; word < features.columns(); ++word)
          total += counts(word, component) + added[word];
        for (Index word = 0; word < features.columns(); ++word) {
          const double log_share = std::log((counts(word, component) + added[word]) / total);
          counts(word, component) = static_cast<float>(log_share);
          result.log_prior += added[word] * log_share;
        }
        result.log_likelihood.bias()[component] = 0;
      }
      return result;
    }
  };

  [[nodiscard]] Result<Estimator> estimator(const Features& features) const {
    if (!is_positive(smoothing)) return invalid_option("smoothing must be above 0");
    SEMISUP_TRY(check_counts(features));
    std::vector<double> counts = filled(features.columns(), 0.0);
    double nonzero = 0;
    for (Index row = 0; row < features.rows(); ++row) {
      features.for_each_entry(row, [&](int word, double value) {
        counts[word] += value;
        nonzero += value > 0 ? 1 : 0;
      });
    }
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    if (total == 0) return invalid_data("a multinomial model needs counts, but all values are 0");
    // Half in proportion to a word's overall count. Even smoothing would make a large class
    // fit every text better than a small one, which then empties.
    for (double& count : counts) {
      count = smoothing * (total + count * static_cast<double>(counts.size())) / (2 * nonzero);
    }
    return Estimator{features, std::move(counts)};
  }

  template <class Self = MultinomialMixture>
  [[nodiscard]] Result<MixtureModel<Components>> fit(const Examples& examples) const {
    return EmSolver<Self>::fit(*this, examples);
  }
};

}  // namespace semisup
