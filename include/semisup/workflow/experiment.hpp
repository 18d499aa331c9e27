#pragma once

#include <semisup/data/split.hpp>
#include <semisup/training/shared_rows.hpp>

namespace semisup {

/// Which rows play which part. With nothing set, every row trains with the label that it has.
struct Roles {
  /// Keep this many labels, evenly over the classes, and hide the rest.
  std::optional<int> labels{};
  /// Keep these rows' labels, and hide the rest.
  std::optional<std::vector<int>> labeled_rows{};
  /// These rows train as unlabeled ones.
  std::vector<int> test_rows{};
  /// Train on only this many of the rows that have no label or a hidden one.
  std::optional<int> unlabeled{};
  /// Hold out this many rows with their labels.
  int validation{0};
};

/// Rows split into what training may see and what only scoring may. It refers to the samples that
/// it was made from, and holds no hidden label.
class Experiment {
 public:
  static Result<Experiment> make(const Samples& samples, std::span<const Label> truth,
                                 const Roles& roles, std::uint64_t seed) {
    Experiment experiment;
    Result<std::vector<Label>> shown = shown_labels(truth, roles, seed);
    SEMISUP_TRY(shown);
    experiment.shown_ = std::move(*shown);
    experiment.samples_.view = samples;
    experiment.rows_ = counting(samples.rows);
    if (roles.unlabeled || roles.validation > 0)
      SEMISUP_TRY(experiment.thin_out(samples, truth, roles, seed));
    experiment.labels_ = picked(experiment.shown_, experiment.rows_);
    return experiment;
  }

  [[nodiscard]] Dataset dataset(std::span<const int> views = {}) const {
    return {samples_.view, labels_, {validation_.view, validation_labels_}, views, share_};
  }

  /// Copies one rank's rows out, and no longer refers to the samples that it was made from.
  void keep_only(Share share) {
    samples_ = select_rows(samples_.view, held_rows(share, labels_));
    share_ = share;
  }

  /// The original number of each row of dataset().
  [[nodiscard]] std::span<const int> rows() const { return rows_; }
  /// For each original row, the label that training sees.
  [[nodiscard]] std::span<const Label> shown_labels() const { return shown_; }

  /// The original numbers of dataset()'s unlabeled rows, in its order.
  [[nodiscard]] std::vector<int> pool() const {
    std::vector<int> pool = rows_;
    std::erase_if(pool, [&](int row) { return shown_[row].has_value(); });
    return pool;
  }

 private:
  static Result<std::vector<Label>> shown_labels(std::span<const Label> truth, const Roles& roles,
                                                 std::uint64_t seed) {
    std::vector<Label> usable{truth.begin(), truth.end()};
    const auto outside = [&](int row) { return row < 0 || row >= std::ssize(truth); };
    if (std::ranges::any_of(roles.test_rows, outside) ||
        (roles.labeled_rows && std::ranges::any_of(*roles.labeled_rows, outside))) {
      return invalid_option("row numbers must be from 0 to ", std::ssize(truth) - 1);
    }
    if (roles.labels && roles.labeled_rows)
      return invalid_option("give a count of labels or labeled rows, not both");
    for (const int row : roles.test_rows) usable[row] = unlabeled;
    std::vector<Label> shown(truth.size());
    if (roles.labeled_rows) {
      for (const int row : *roles.labeled_rows) {
        if (!usable[row]) {
          return invalid_data("row ", row, " is listed as labeled, but ",
                              truth[row] ? "also as a test row" : "has no label");
        }
        shown[row] = usable[row];
      }
      return shown;
    }
    if (!roles.labels) return usable;
    std::vector<int> rows;
    std::vector<int> classes;
    for (int row = 0; row < std::ssize(usable); ++row) {
      if (const Label& label = usable[row]) {
        rows.push_back(row);
        classes.push_back(*label);
      }
    }
    const auto drawn = draw_labels(classes, *roles.labels, seed);
    SEMISUP_TRY(drawn);
    for (std::size_t at = 0; at < rows.size(); ++at) shown[rows[at]] = (*drawn)[at];
    return shown;
  }

  /// Labeled rows come first, then test rows, then the other unlabeled ones.
  Status thin_out(const Samples& samples, std::span<const Label> truth, const Roles& roles,
                  std::uint64_t seed) {
    std::vector<int> order = shuffled_rows(static_cast<int>(truth.size()), seed, 1);
    std::vector<bool> placed(truth.size());
    for (const int row : roles.test_rows) placed[row] = true;

    // Validation takes hidden labels if some were hidden, and else it takes from the labels.
    const bool hides = roles.labels || roles.labeled_rows;
    std::vector<int> held_out;
    for (auto row = order.rbegin(); row != order.rend() && std::ssize(held_out) < roles.validation;
         ++row) {
      const Label& label = truth[*row];
      if (!label || placed[*row] || (hides && shown_[*row])) continue;
      placed[*row] = true;
      held_out.push_back(*row);
      validation_labels_.push_back(*label);
    }
    if (std::ssize(held_out) < roles.validation) {
      return invalid_option("only ", held_out.size(), " labels are left for ", roles.validation,
                            " validation rows");
    }

    std::erase_if(order, [&](int row) { return placed[row]; });
    const auto others =
        std::ranges::stable_partition(order, [&](int row) { return shown_[row].has_value(); });
    const Index wanted = roles.unlabeled.value_or(std::ssize(others));
    if (wanted < 0 || wanted > std::ssize(others)) {
      return invalid_option("cannot take ", wanted, " unlabeled rows of only ", others.size(),
                            hides ? "" : "; --labels hides some labels");
    }
    rows_.assign(order.begin(), others.begin());
    rows_.insert(rows_.end(), roles.test_rows.begin(), roles.test_rows.end());
    rows_.insert(rows_.end(), others.begin(), others.begin() + wanted);
    samples_ = select_rows(samples, rows_);
    if (!held_out.empty()) validation_ = select_rows(samples, held_out);
    for (const int row : held_out) shown_[row] = truth[row];
    return {};
  }

  std::vector<Label> shown_;
  std::vector<int> rows_;
  OwnedSamples samples_;
  Share share_;
  std::vector<Label> labels_;
  OwnedSamples validation_;
  std::vector<int> validation_labels_;
};

/// The edges among `rows`, numbered by their place in it.
inline OwnedSamples select_nodes(const SparseMatrix& graph, std::span<const int> rows) {
  std::vector<int> place = filled(graph.rows(), -1);
  for (int at = 0; const int row : rows) place[row] = at++;
  SparseBuilder builder{std::ssize(rows), std::ssize(rows)};
  std::vector<std::pair<int, float>> edges;
  for (const int row : rows) {
    edges.clear();
    for_each_entry(graph, row, [&](int other, float weight) {
      if (place[other] >= 0) edges.emplace_back(place[other], weight);
    });
    std::ranges::sort(edges);
    builder.start_row();
    for (const auto& [other, weight] : edges) builder.add(other, weight);
  }
  const auto matrix = builder.finish();
  return {view(*matrix), matrix};
}

}  // namespace semisup
