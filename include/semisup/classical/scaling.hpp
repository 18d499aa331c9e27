#pragma once

#include <semisup/classical/scaler.hpp>
#include <semisup/core/kinds.hpp>
#include <semisup/data/dataset.hpp>
#include <semisup/numeric/column_moments.hpp>

namespace semisup {

SEMISUP_POLICY_KIND(ScalingKind, "scaling", "keep one");

namespace detail {

struct ColumnExtent {
  double low{std::numeric_limits<double>::max()};
  double high{std::numeric_limits<double>::lowest()};
  Index nonzero{};
  /// Of a column that is often not zero: its values in a sample of the rows.
  std::vector<double> sample{};

  [[nodiscard]] double range() const { return high - low; }

  /// The middle 99% of the sample. Its width is 0 for a column that seldom varies.
  SEMISUP_ON_DEMAND
  [[nodiscard]] std::pair<double, double> bulk() {
    if (sample.empty()) return {};
    const Index tail = std::ssize(sample) / 200;
    std::ranges::nth_element(sample, sample.begin() + tail);
    const double first = sample[tail];
    std::ranges::nth_element(sample, sample.end() - 1 - tail);
    return {first, *(sample.end() - 1 - tail)};
  }
};

inline std::vector<ColumnExtent> survey_columns(const Samples& samples,
                                                std::span<const int> sample) {
  auto columns = filled(samples.shape.size(), ColumnExtent{});
  for (Index row = 0; row < samples.rows; ++row) {
    samples.for_each_entry(row, [&](int at, double value) {
      ColumnExtent& column = columns[at];
      column.low = smaller(column.low, value);
      column.high = larger(column.high, value);
      column.nonzero += value != 0 ? 1 : 0;
    });
  }
  for (ColumnExtent& column : columns) {
    if (column.nonzero < samples.rows) {
      column.low = smaller(column.low, 0.0);
      column.high = larger(column.high, 0.0);
    }
    if (10 * column.nonzero > samples.rows) column.sample.resize(sample.size());
  }
  for (std::size_t at = 0; at < sample.size(); ++at) {
    samples.for_each_entry(sample[at], [&](int column, double value) {
      if (!columns[column].sample.empty()) columns[column].sample[at] = value;
    });
  }
  return columns;
}

}  // namespace detail

/// Puts the columns on a scale on which distances make sense. It is fitted on all rows, uses no
/// label, and gives dense and sparse storage the same values. Each view gets the same variance.
struct Scaling {
  using Kind = ScalingKind;

  enum class Method : std::uint8_t {
    automatic,  ///< One of the others for each view; `none` for a model that needs raw values.
    none,
    whole,      ///< One factor for all columns, which share a unit.
    columns,    ///< Each column over its range, for mixed units.
    unit_rows,  ///< Each row to length 1, for text.
  };

  Method method{Method::automatic};

  /// `wants_raw(view)` tells whether the view's model takes values as they are.
  template <class WantsRaw>
  [[nodiscard]] Scaler fit(const Dataset& data, const WantsRaw& wants_raw) const {
    const Samples& samples = data.samples;
    const Index width = samples.shape.size();
    const std::vector<int> view_of = data.views.empty()
                                         ? filled(width, 0)
                                         : std::vector<int>{data.views.begin(), data.views.end()};
    const auto members = members_by_group(view_of, std::ranges::max(view_of) + 1);
    Scaler scaler{samples.shape, samples.is_sparse(), filled(width, Scaler::Column{}),
                  filled(std::ssize(members), Scaler::View{})};
    for (Index column = 0; column < width; ++column) scaler.columns[column].view = view_of[column];

    std::vector<int> scaled;
    for (int view = 0; view < std::ssize(members); ++view) {
      const bool raw = method == Method::none || (method == Method::automatic && wants_raw(view));
      if (!raw && !members[view].empty()) scaled.push_back(view);
    }
    if (scaled.empty()) return scaler;

    const std::vector<int> sample = sample_rows(samples.rows, 2048, {.purpose = Purpose::order});
    auto survey = detail::survey_columns(samples, sample);
    auto next_column = static_cast<int>(width);
    for (const int view : scaled) {
      if (fit_columns(samples, members[view], survey, scaler) == Method::unit_rows) {
        scaler.views[view].empty_column = next_column++;
      }
    }
    even_out(scaler, scaled, ColumnMoments{scaler(samples, sample)});
    return scaler;
  }

 private:
  SEMISUP_ON_DEMAND
  Method fit_columns(const Samples& samples, std::span<const int> columns,
                     std::span<detail::ColumnExtent> survey, Scaler& scaler) const {
    std::vector<double> widths;
    double narrowest = std::numeric_limits<double>::max();
    double nonzero = 0;
    for (const int column : columns) {
      const auto [low, high] = survey[column].bulk();
      widths.push_back(high > low ? high - low : survey[column].range());
      nonzero += static_cast<double>(survey[column].nonzero);
      if (high == low) continue;
      narrowest = smaller(narrowest, high - low);
      // One mistyped value must not set the scale of its column.
      scaler.columns[column].low = low - 3 * (high - low);
      scaler.columns[column].high = high + 3 * (high - low);
    }
    const auto count = static_cast<double>(columns.size());
    const double widest = std::ranges::max(widths);
    const bool flat = samples.shape.is_flat();
    const bool mixed = flat && have_mixed_units(narrowest, widest, std::ssize(columns));
    const bool mostly_zero = flat && 10 * nonzero < count * static_cast<double>(samples.rows);
    const Method guess = mixed ? Method::columns : mostly_zero ? Method::unit_rows : Method::whole;
    const Method chosen = method == Method::automatic ? guess : method;

    for (std::size_t at = 0; at < columns.size(); ++at) {
      const detail::ColumnExtent& seen = survey[columns[at]];
      Scaler::Column& rule = scaler.columns[columns[at]];
      const double width = chosen == Method::columns ? widths[at] : widest;
      rule.factor = width > 0 ? 1 / width : 0;
      if (chosen == Method::unit_rows) rule = {.factor = 1, .view = rule.view};
      // Centering a column that is mostly zero would fill a sparse matrix.
      if (chosen == Method::unit_rows || 2 * seen.nonzero <= samples.rows) continue;
      for (const double value : seen.sample) {
        rule.offset +=
            clamped(value, rule.low, rule.high) / static_cast<double>(seen.sample.size());
      }
    }
    return chosen;
  }

  static void even_out(Scaler& scaler, std::span<const int> views, const ColumnMoments& moments) {
    std::vector<double> variance(scaler.views.size());
    for (Index column = 0; const int view : scaler.feature_views()) {
      variance[view] += moments.variance[column++];
    }
    for (const int view : views) {
      if (variance[view] > 0) {
        scaler.views[view].factor =
            1 / std::sqrt(variance[view] * static_cast<double>(views.size()));
      }
    }
  }
};

}  // namespace semisup
