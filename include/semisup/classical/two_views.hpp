#pragma once

#include <semisup/data/dataset.hpp>
#include <semisup/model/classifier.hpp>

// Models that predict with the product of two views' probabilities.
namespace semisup {

/// Leaves the product in `first`. `shares` are the classes' shares of the lessons: both views have
/// learned them, and they must count once.
inline void multiply_views(RowView<float> first, const float* second, const float* shares) {
  // Views that rule out each other's class still leave those two ahead.
  constexpr float floor = 1e-12F;
  float sum = 0;
  for (int k = 0; k < first.size; ++k) {
    first[k] = (first[k] + floor) * (second[k] + floor) / shares[k];
    sum += first[k];
  }
  for (float& probability : first) probability /= sum;
}

/// A classifier on some of the features.
template <class Fitted>
struct ViewModel {
  std::vector<int> columns;
  Learned<Fitted> learned{};

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    return learned.predict_proba(features.select_columns(columns));
  }
};

template <class First, class Second>
struct TwoViewModel {
  ViewModel<First> first;
  ViewModel<Second> second;
  Eigen::RowVectorXf shares;

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    Result<Matrix> a = first.predict_proba(features);
    const Result<Matrix> b = second.predict_proba(features);
    SEMISUP_TRY(first_error(a, b));
    for (Index row = 0; row < a->rows(); ++row) {
      multiply_views(matrix_view(*a)[row], row_of(*b, row), shares.data());
    }
    return a;
  }
};

/// Two views that are runs of columns, so that each can be read in place.
struct ColumnRuns {
  int first_width;

  /// As CoTraining splits them.
  SEMISUP_ON_DEMAND
  static Result<ColumnRuns> of(const Dataset& data) {
    const int width = data.samples.shape.channels;
    if (std::ranges::adjacent_find(data.views, std::not_equal_to{}) == data.views.end()) {
      return ColumnRuns{ceil_div(width, 2)};
    }
    const auto is_first = [lowest = std::ranges::min(data.views)](int view) {
      return view == lowest;
    };
    if (!std::ranges::is_partitioned(data.views, is_first)) {
      return invalid_data("fit_in() needs the columns of view 0 to come before all others");
    }
    return ColumnRuns{static_cast<int>(std::ranges::count_if(data.views, is_first))};
  }

  [[nodiscard]] Samples first(const Samples& samples) const {
    return samples.channels_from(0, first_width);
  }
  [[nodiscard]] Samples second(const Samples& samples) const {
    return samples.channels_from(first_width, samples.shape.channels - first_width);
  }
};

/// TwoViewModel for networks in an arena.
template <class First, class Second>
struct TwoNetworks {
  First first;
  Second second;
  ColumnRuns views;
  std::span<const float> shares;
  std::span<float> one_row;

  Status predict_proba(const Samples& samples, std::span<float> out) {
    SEMISUP_TRY(first.predict_proba(views.first(samples), out));
    const MatrixView<float> rows{out.data(), static_cast<int>(samples.rows),
                                 static_cast<int>(shares.size())};
    for (Index row = 0; row < samples.rows; ++row) {
      SEMISUP_TRY(second.predict_proba(views.second(samples).rows_from(row, 1), one_row));
      multiply_views(rows[row], one_row.data(), shares.data());
    }
    return {};
  }
};

}  // namespace semisup
