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
    const Samples all = features.samples();
    const Index stored = all.is_sparse() ? features.sparse().nonZeros() : features.dense().size();
    if (stored == 0 ||
        Eigen::ArrayXf::Map(static_cast<const float*>(all.data), stored).minCoeff() >= 0)
      return {};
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
      const Index words = features.columns();
      const Index width = counts.cols();
      // The padding goes along, so that the loops vectorize.
      const auto smooth = [&, this](Range some, Eigen::ArrayXd& totals) {
        for (Index word = some.begin; word < some.end; ++word) {
          Eigen::Map<Eigen::ArrayXf> own{row_of(counts, word), width};
          own += static_cast<float>(added[word]);
          totals += own.cast<double>();
        }
      };
      const Eigen::ArrayXf scales =
          sum_blocks<Eigen::ArrayXd>(words, Eigen::ArrayXd::Zero(width), smooth)
              .inverse()
              .template cast<float>();
      result.log_prior = sum_blocks(words, 0.0, [&, this](Range some, double& log_prior) {
        for (Index word = some.begin; word < some.end; ++word) {
          Eigen::Map<Eigen::ArrayXf> own{row_of(counts, word), width};
          own = (own * scales).log();
          log_prior += added[word] * own.head(weights.cols()).cast<double>().sum();
        }
      });
      counts.row(words).setZero();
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
