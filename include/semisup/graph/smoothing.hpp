#pragma once

#include <semisup/graph/graph.hpp>

namespace semisup {

/// H' = alpha * (the weighted mean of H over a row's links) + (1 - alpha) * X
struct SmoothingStep {
  float alpha{};
  /// A sparse row keeps only this many of its largest values, so it stays sparse.
  int max_entries{};

  /// `links` has a row for each row of `own` (X), and a column for each of `smoothed` (H).
  SEMISUP_ON_DEMAND
  [[nodiscard]] Features operator()(const SparseMatrix& links, const Features& smoothed,
                                    const Features& own) const {
    if (!smoothed.is_sparse()) {
      return Features{alpha * mean_over_links(links, smoothed.dense()) + (1 - alpha) * own.dense(),
                      own.samples().shape};
    }
    auto rows = filled(own.rows(), std::vector<Entry>{});
    for_each_block(own.rows(), [&](Range part) {
      SparseSum sum{filled(own.columns(), 0.F)};
      for (Index row = part.begin; row < part.end; ++row) {
        float total = 0;
        for_each_entry(links, row, [&](int /*other*/, float weight) { total += weight; });
        for_each_entry(links, row, [&](int other, float weight) {
          sum.add(smoothed, other, alpha * weight / total);
        });
        sum.add(own, row, 1 - alpha);
        rows[row] = sum.take_largest(max_entries);
      }
    });
    SparseBuilder result{own.rows(), own.columns()};
    for (std::vector<Entry>& row : rows) {
      result.start_row();
      for (const auto& [column, value] : std::exchange(row, {})) result.add(column, value);
    }
    return Features{result.finish()};
  }

 private:
  struct Entry {
    int column;
    float value;
  };

  struct SparseSum {
    std::vector<float> values;
    std::vector<int> touched{};
    std::vector<Entry> entries{};

    void add(const Features& features, Index row, float weight) {
      features.for_each_entry(row, [&](int column, float value) {
        if (values[column] == 0) touched.push_back(column);
        values[column] += weight * value;
      });
    }

    /// By rising column. The sum is zero again afterwards.
    SEMISUP_ON_DEMAND
    std::vector<Entry> take_largest(Index count) {
      entries.clear();
      for (const int column : touched) {
        if (values[column] != 0) entries.push_back({column, std::exchange(values[column], 0.F)});
      }
      touched.clear();
      const auto end = entries.begin() + smaller(count, std::ssize(entries));
      std::ranges::nth_element(entries, end, {},
                               [](Entry entry) { return -std::abs(entry.value); });
      std::ranges::sort(entries.begin(), end, {}, &Entry::column);
      return {entries.begin(), end};
    }
  };
};

/// The length that all rows share, if they do, as scaled texts do.
inline std::optional<float> shared_length(const Features& features) {
  const float first = features.squared_norm(0);
  for (Index row = 1; row < features.rows(); ++row) {
    if (!(std::abs(features.squared_norm(row) - first) < 1e-3F * first)) return std::nullopt;
  }
  return std::sqrt(first);
}

inline Features with_length(const Features& features, float length) {
  std::vector<float> factors = filled(features.rows(), 0.F);
  for (Index row = 0; row < features.rows(); ++row) {
    factors[row] = length / larger(std::sqrt(features.squared_norm(row)), 1e-6F * length);
  }
  return features.scaled(factors);
}

/// Each row over the root of its degree. Means over links then equal, up to each row's length,
/// products with D^-1/2 W D^-1/2, in which a row with many links has less say in each.
inline Features over_root_degrees(const Features& features, const SparseMatrix& links) {
  std::vector<float> factors;
  for (const double degree : degrees_of(links))
    factors.push_back(static_cast<float>(1 / std::sqrt(degree)));
  return features.scaled(factors);
}

/// Each node also links to itself, with the mean weight of all edges.
SEMISUP_ON_DEMAND
Edges with_self_loops(const SparseMatrix& edges) {
  const double total = std::accumulate(edges.valuePtr(), edges.valuePtr() + edges.nonZeros(), 0.0);
  SparseMatrix loops(edges.rows(), edges.cols());
  loops.setIdentity();
  loops *= total > 0 ? static_cast<float>(total / static_cast<double>(edges.nonZeros())) : 1;
  return std::make_shared<const SparseMatrix>(edges + loops);
}

}  // namespace semisup
