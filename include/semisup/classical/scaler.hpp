#pragma once

#include <semisup/data/column_rule.hpp>
#include <semisup/numeric/features.hpp>

namespace semisup {

/// Turns samples into features, as Scaling fitted it. The arithmetic is in double, so a column
/// with a large offset keeps its detail.
struct Scaler {
  using Column = ColumnRule;

  struct View {
    double factor{1};
    /// If set, the view's part of each row gets length 1. An empty part gets a 1 in this added
    /// column: left at zero, it would be nearer to each text than any other text is.
    std::optional<int> empty_column{};
  };

  Shape shape{};
  /// Whether the features are sparse. It follows the training rows, whatever the samples are.
  bool sparse{};
  std::vector<Column> columns{};
  std::vector<View> views{};

  /// The view of each feature.
  [[nodiscard]] std::vector<int> feature_views() const {
    std::vector<int> numbers;
    numbers.reserve(columns.size() + views.size());
    for (const Column& column : columns) numbers.push_back(column.view);
    for (int view = 0; view < std::ssize(views); ++view) {
      if (views[view].empty_column) numbers.push_back(view);
    }
    return numbers;
  }

  /// Gives all rows, or the chosen ones.
  [[nodiscard]] Features operator()(const Samples& samples,
                                    std::span<const int> chosen = {}) const {
    const Index rows = chosen.empty() ? samples.rows : std::ssize(chosen);
    const auto source = [&](Index row) { return chosen.empty() ? row : chosen[row]; };
    const Index width = std::ssize(feature_views());
    if (sparse && samples.is_sparse() && changes_nothing())
      return Features{
          picked_rows(samples, chosen.empty() ? std::span<const int>{counting(rows)} : chosen)};
    if (sparse) {
      SparseBuilder out{rows, width};
      RowScaler scale{*this};
      for (Index row = 0; row < rows; ++row) {
        out.start_row();
        scale(samples, source(row), [&](int column, float value) {
          if (value != 0) out.add(column, value);
        });
      }
      return Features{out.finish()};
    }
    Matrix out = large_matrix(rows, width);
    if (samples.has_packed_rows() && width == samples.shape.size()) {
      const PackedScaler scale{*this};
      for_each_block(
          rows,
          [&](Range part) {
            for (Index row = part.begin; row < part.end; ++row)
              scale(samples, source(row), row_of(out, row));
          },
          rows_per_block(width));
      return Features{std::move(out), shape};
    }
    for_each_block(rows, [&](Range part) {
      RowScaler scale{*this};
      for (Index row = part.begin; row < part.end; ++row) {
        float* to = row_of(out, row);
        if (samples.is_sparse()) std::fill_n(to, width, 0.F);
        scale(samples, source(row), [&](int column, float value) { to[column] = value; });
      }
    });
    return Features{std::move(out), shape};
  }

 private:
  [[nodiscard]] bool changes_nothing() const {
    return std::ranges::all_of(
               views, [](const View& view) { return view.factor == 1 && !view.empty_column; }) &&
           std::ranges::all_of(
               columns, [](const Column& column) { return column == Column{.view = column.view}; });
  }

  /// The rules laid out one array to a field, so that a row's loop vectorizes.
  class PackedScaler {
   public:
    explicit PackedScaler(const Scaler& scaler) : width_{std::ssize(scaler.columns)} {
      if (scaler.changes_nothing()) return;
      fields_.resize(5 * scaler.columns.size());
      for (Index at = 0; const Column& rule : scaler.columns) {
        const std::array own{rule.low, rule.high, rule.offset, rule.factor,
                             scaler.views[rule.view].factor};
        for (Index field = 0; field < 5; ++field) fields_[field * width_ + at] = own[field];
        ++at;
      }
    }

    void operator()(const Samples& samples, Index row, float* to) const {
      samples.visit([&, width = width_, low = fields_.data()](const auto* values) {
        const auto* from = values + row * samples.strides.row;
        if (low == nullptr) return static_cast<void>(std::copy_n(from, width, to));
        SEMISUP_OMP(simd)
        for (Index at = 0; at < width; ++at) {
          const Column rule{low[at], low[width + at], low[2 * width + at], low[3 * width + at]};
          to[at] = static_cast<float>(rule(from[at]) * low[4 * width + at]);
        }
      });
    }

   private:
    Index width_;
    /// Empty if values stay as they are.
    std::vector<double> fields_;
  };

  class RowScaler {
   public:
    explicit RowScaler(const Scaler& scaler) : scaler_{scaler} {
      for (int column = 0; column < std::ssize(scaler.columns); ++column) {
        if (scaler.columns[column](0) != 0) shifted_.push_back(column);
      }
      shifted_.push_back(INT32_MAX);
      for (const View& view : scaler.views) {
        factors_.push_back(view.factor);
        has_unit_rows_ |= view.empty_column.has_value();
      }
    }

    /// Calls `put(feature, value)` in rising order.
    template <class Put>
    void operator()(const Samples& samples, Index row, const Put& put) {
      if (has_unit_rows_) measure(samples, row);
      for_each_scaled(samples, row, [&](int column, int view, double value) {
        put(column, static_cast<float>(value * factors_[view]));
      });
      for (std::size_t at = 0; has_unit_rows_ && at < factors_.size(); ++at) {
        const View& view = scaler_.views[at];
        if (view.empty_column)
          put(*view.empty_column, norms_[at] > 0 ? 0.F : static_cast<float>(view.factor));
      }
    }

   private:
    template <class Body>
    void for_each_scaled(const Samples& samples, Index row, const Body& body) const {
      const auto give = [&](int column, double value) {
        const Column& rule = scaler_.columns[column];
        body(column, rule.view, rule(value));
      };
      if (!samples.is_sparse()) return samples.for_each_entry(row, give);
      const int* next = shifted_.data();
      samples.for_each_entry(row, [&](int column, double value) {
        for (; *next < column; ++next) give(*next, 0);
        next += *next == column ? 1 : 0;
        give(column, value);
      });
      for (; *next != INT32_MAX; ++next) give(*next, 0);
    }

    void measure(const Samples& samples, Index row) {
      norms_.assign(factors_.size(), 0);
      for_each_scaled(samples, row, [&](int /*column*/, int view, double value) {
        norms_[view] += value * value;
      });
      for (std::size_t at = 0; at < factors_.size(); ++at) {
        const View& view = scaler_.views[at];
        if (view.empty_column && norms_[at] > 0) factors_[at] = view.factor / std::sqrt(norms_[at]);
      }
    }

    const Scaler& scaler_;
    /// The columns in which zero does not stay zero, then an end mark.
    std::vector<int> shifted_;
    std::vector<double> factors_;
    std::vector<double> norms_;
    bool has_unit_rows_{};
  };
};

}  // namespace semisup
