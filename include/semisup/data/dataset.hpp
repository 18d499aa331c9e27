#pragma once

#include <algorithm>
#include <bitset>
#include <optional>
#include <semisup/core/sample_checks.hpp>
#include <span>

namespace semisup {

/// A class number, 0 or more, or `unlabeled`. The numbers may have gaps.
using Label = std::optional<int>;
inline constexpr std::nullopt_t unlabeled = std::nullopt;

/// Held-out rows, for schedules that watch a score. They are never trained on.
struct Validation {
  Samples samples{};
  std::span<const int> labels{};
};

/// A view of the caller's memory; nothing is copied.
struct Dataset {
  Samples samples{};
  /// One for each row.
  std::span<const Label> labels{};
  Validation validation{};
  /// For each column, the view (0, 1, ...) that it belongs to. Each view is scaled on its own, and
  /// co-training sets view 0 against the rest. Empty: one view.
  std::span<const int> views{};
  /// From Trainer::share(), if `samples` has only that share's held_rows(). `labels` has all.
  Share share{};
};

/// Calls `body(class number)` for each class that has a label, in rising order, with no heap.
template <class Body>
void for_each_class(std::span<const Label> labels, Body body) {
  constexpr std::int64_t window = 1024;
  for (std::int64_t first = 0; first <= INT32_MAX;) {
    std::bitset<window> seen;
    std::int64_t next = INT64_MAX;
    for (const Label& label : labels) {
      if (!label || *label < first) continue;
      if (*label < first + window) {
        seen[static_cast<std::size_t>(*label - first)] = true;
      } else {
        next = smaller<std::int64_t>(next, *label);
      }
    }
    for (std::size_t k = 0; k < seen.size(); ++k) {
      if (seen[k]) body(static_cast<int>(first) + static_cast<int>(k));
    }
    first = next;
  }
}

namespace detail {

inline Status check_row_count(const Dataset& data) {
  const Share share = data.share;
  if (share == Share{}) {
    if (data.samples.rows == std::ssize(data.labels)) return {};
    return invalid_data(
        "there are ", data.samples.rows, " samples but ", data.labels.size(),
        " labels; give one for each row, and semisup::unlabeled where none is known");
  }
  if (share.rank < 0 || share.rank >= share.ranks || share.lanes < share.ranks)
    return invalid_data("the share is not one that Trainer::share() gives");
  const auto pool = static_cast<int>(std::ranges::count(data.labels, Label{}));
  const Index held = std::ssize(data.labels) - pool + share.held_of(pool);
  if (data.samples.rows == held) return {};
  return invalid_data("there are ", data.samples.rows, " samples, but the share has ", held);
}

inline Status check_validation(const Dataset& data) {
  const Validation& held_out = data.validation;
  if (held_out.samples.rows == 0 && held_out.labels.empty() && !held_out.samples.defect) return {};
  SEMISUP_TRY(check_samples(held_out.samples, "validation samples"));
  if (held_out.samples.shape != data.samples.shape) {
    return invalid_data("validation samples have shape ", held_out.samples.shape,
                        ", but training samples have ", data.samples.shape);
  }
  if (held_out.samples.rows != std::ssize(held_out.labels)) {
    return invalid_data("there are ", held_out.samples.rows, " validation samples but ",
                        held_out.labels.size(), " validation labels");
  }
  return {};
}

inline Status check_views(const Dataset& data) {
  const Index columns = data.samples.shape.size();
  if (data.views.empty()) return {};
  if (std::ssize(data.views) != columns) {
    return invalid_data("views has ", data.views.size(), " entries for ", columns, " columns");
  }
  const auto [least, most] = std::ranges::minmax(data.views);
  if (least < 0 || most >= columns) return invalid_data("views must be numbered 0, 1, ...");
  return {};
}

}  // namespace detail

/// Checks the labels and counts them.
inline Result<Problem> describe(Shape shape, std::span<const Label> labels) {
  Problem problem{shape};
  for (const Label& label : labels) {
    if (label && *label < 0) {
      return invalid_data(
          "row ", problem.labeled + problem.unlabeled, " has the label ", *label,
          "; classes are 0 or more, and semisup::unlabeled marks a row without one");
    }
    ++(label ? problem.labeled : problem.unlabeled);
  }
  if (problem.labeled == 0) return invalid_data("no row has a label; label a few of each class");
  for_each_class(labels, [&](int /*number*/) { ++problem.classes; });
  if (problem.classes == 1)
    return invalid_data("all labels are of one class; two or more are needed");
  return problem;
}

/// Checks the data and measures it.
inline Result<Problem> describe(const Dataset& data) {
  SEMISUP_TRY(check_samples(data.samples, "samples"));
  SEMISUP_TRY(detail::check_row_count(data));
  SEMISUP_TRY(first_error(detail::check_validation(data), detail::check_views(data)));
  Result<Problem> problem = describe(data.samples.shape, data.labels);
  if (problem) {
    problem->validation = static_cast<int>(data.validation.samples.rows);
    problem->share = data.share;
  }
  return problem;
}

}  // namespace semisup
