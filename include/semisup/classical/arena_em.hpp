#pragma once

#include <semisup/classical/arena_family.hpp>
#include <semisup/classical/scaling.hpp>
#include <semisup/data/channel_statistics.hpp>
#include <semisup/model/gaussian_mixture.hpp>
#include <semisup/model/score_model.hpp>

namespace semisup::in_arena {

/// EM with one diagonal Gaussian for each class. One pass over the rows shares each out and adds it
/// to the next step's sums, so no row's responsibilities are kept.
struct DiagonalEm {
  using Model = ScoreModel;

  Problem problem;
  GaussianMixture mixture;
  Scaling::Method scaling;
  EmSettings settings;
  float unlabeled_weight;

  [[nodiscard]] constexpr Status check() const {
    if (mixture.components != 1 || covariance() > Covariance::diagonal) {
      return invalid_option(
          "in an arena, EM has one component for each class, with a diagonal or spherical "
          "covariance");
    }
    if (scaling == Scaling::Method::unit_rows) {
      return invalid_option("in an arena, rows cannot be scaled to unit length");
    }
    return first_error(mixture.check(), settings.check());
  }

  struct Buffers {
    std::span<ChannelStatistics> channels;
    std::span<ColumnRule> columns;
    /// Weighted sums of each column for each class. The last row of `sums` is of the weights.
    MatrixView<double> sums;
    MatrixView<double> square_sums;
    MatrixView<float> of_values;
    MatrixView<float> of_squares;
    std::span<float> shares;

    [[nodiscard]] ScoreModel model() const {
      return {columns,
              {of_values.data, of_values.rows, of_values.columns},
              {of_squares.data, of_squares.rows, of_squares.columns}};
    }
  };

  constexpr Buffers lay_out(Arena& arena) const {
    return {arena.take_span<ChannelStatistics>(problem.shape.channels),
            arena.take_span<ColumnRule>(width()),
            arena.take_matrix<double>(width() + 1, problem.classes),
            arena.take_matrix<double>(width(), problem.classes),
            arena.take_matrix<float>(width() + 1, problem.classes),
            arena.take_matrix<float>(width(), problem.classes),
            arena.take_span<float>(problem.classes)};
  }

  template <class Policies>
  Result<Model> run(const Buffers& own, Task<Policies>& task) const {
    const bool has_prior = !task.prior().empty();
    if (has_prior) SEMISUP_TRY(write_shares(task.prior(), own.shares));
    const double mean_variance = scale_columns(task.data.samples, own);
    add_labels(own, task.data, task.results);
    const double total_weight = problem.labeled + double{unlabeled_weight} * problem.unlabeled;
    const auto step = [&, this] {
      const double log_prior = maximize(own, mean_variance, has_prior);
      return (expect(own, task.data, task.results) + log_prior) / total_weight;
    };
    step();
    if (problem.unlabeled == 0) return own.model();
    const Result<bool> converged = settings.iterate([&, this](int number) -> Result<double> {
      const double objective = step();
      if (!std::isfinite(objective))
        return Error{ErrorCode::diverged, "EM's objective is not finite"};
      SEMISUP_TRY(task.report("em", number, settings.max_steps, -objective, own.shares));
      return objective;
    });
    SEMISUP_TRY(converged);
    task.results.converged = *converged;
    return own.model();
  }

 private:
  [[nodiscard]] constexpr int width() const { return static_cast<int>(problem.shape.size()); }
  [[nodiscard]] constexpr Covariance covariance() const {
    return mixture.covariance.value_or(Covariance::diagonal);
  }

  /// Gives the scaled columns' mean variance.
  SEMISUP_ON_DEMAND
  [[nodiscard]] double scale_columns(const Samples& samples, const Buffers& own) const {
    measure_channels(samples, own.channels.data());
    float narrowest = largest_float;
    float widest = 0;
    for (const ChannelStatistics& channel : own.channels) {
      if (channel.scale > 0) narrowest = smaller(narrowest, channel.high - channel.low);
      widest = larger(widest, channel.high - channel.low);
    }
    const bool apart = scaling == Scaling::Method::columns ||
                       (scaling == Scaling::Method::automatic && problem.shape.is_flat() &&
                        have_mixed_units(narrowest, widest, width()));
    double variance = 0;
    for (std::size_t column = 0; column < own.columns.size(); ++column) {
      const ChannelStatistics& channel = own.channels[column % own.channels.size()];
      const double factor =
          channel.scale > 0 ? 1 / double{apart ? channel.high - channel.low : widest} : 0;
      own.columns[column] = {.offset = channel.mean, .factor = factor};
      if (factor > 0) variance += (factor / channel.scale) * (factor / channel.scale);
    }
    return (variance > 0 ? variance : 1) / width();
  }

  SEMISUP_ON_DEMAND
  static int position_of(int number, const ArenaResults& results) {
    return static_cast<int>(std::ranges::lower_bound(results.classes, number) -
                            results.classes.begin());
  }

  SEMISUP_ON_DEMAND
  void add_row(const Buffers& own, const Samples& samples, Index row,
               std::span<const float> weights) const {
    for (int k = 0; k < problem.classes; ++k) own.sums[width()][k] += weights[k];
    samples.for_each_entry(row, [&, this](int column, double raw) {
      const auto value = static_cast<float>(own.columns[column](raw));
      for (int k = 0; k < problem.classes; ++k) {
        if (weights[k] == 0) continue;
        own.sums[column][k] += weights[k] * value;
        own.square_sums[column][k] += weights[k] * value * value;
      }
    });
  }

  /// Starts the sums anew, from the labeled rows.
  SEMISUP_ON_DEMAND
  void add_labels(const Buffers& own, const Dataset& data, const ArenaResults& results) const {
    std::fill_n(own.sums.data, own.sums.size(), 0.0);
    std::fill_n(own.square_sums.data, own.square_sums.size(), 0.0);
    for (Index row = 0; row < data.samples.rows; ++row) {
      const Label& label = data.labels[row];
      if (!label) continue;
      std::ranges::fill(results.one_row, 0.F);
      results.one_row[position_of(*label, results)] = 1;
      add_row(own, data.samples, row, results.one_row);
    }
  }

  /// The E step. Gives the weighted log likelihood.
  SEMISUP_ON_DEMAND
  [[nodiscard]] double expect(const Buffers& own, const Dataset& data,
                              const ArenaResults& results) const {
    add_labels(own, data, results);
    const RowView<float> scores{results.one_row.data(), problem.classes};
    double likelihood = 0;
    for (Index row = 0; row < data.samples.rows; ++row) {
      own.model().score(data.samples, row, scores);
      if (const Label& label = data.labels[row]) {
        likelihood += scores[position_of(*label, results)];
      } else {
        likelihood += unlabeled_weight * ScoreModel::normalize(scores);
        for (float& share : scores) share *= unlabeled_weight;
        add_row(own, data.samples, row, results.one_row);
      }
    }
    return likelihood;
  }

  /// The M step. Gives the log prior.
  SEMISUP_ON_DEMAND
  [[nodiscard]] double maximize(const Buffers& own, double mean_variance, bool keeps_shares) const {
    const RowView<double> sizes = own.sums[width()];
    const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    const GaussianPrior prior{width(), mean_variance, mixture.shrinkage, problem.classes, total};
    double log_prior = 0;
    for (int k = 0; k < problem.classes; ++k) {
      for (int column = 0; column < width(); ++column) {
        own.of_values[column][k] = static_cast<float>(own.sums[column][k] / sizes[k]);
        own.of_squares[column][k] = static_cast<float>(own.square_sums[column][k] / sizes[k]);
      }
      log_prior += prior.fit_diagonal(own.of_values, own.of_squares, k, sizes[k], covariance());
      if (!keeps_shares) own.shares[k] = static_cast<float>(sizes[k] / total);
      own.of_values[width()][k] += logf(own.shares[k]);
    }
    return log_prior;
  }
};

}  // namespace semisup::in_arena
