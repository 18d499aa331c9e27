#pragma once

#include <semisup/backend/staged.hpp>
#include <semisup/data/batch.hpp>
#include <semisup/data/dataset.hpp>

namespace semisup {

/// Which of a rank's rows are labeled, and with what, in a backend's memory.
template <class Engine>
struct TrainingRows {
  Staged<int, Engine> labeled;
  /// For each labeled row, the position of its class among the class numbers.
  Staged<int, Engine> classes;
  Staged<int, Engine> unlabeled;
  Staged<float, Engine> label_shares;

  constexpr TrainingRows(Memory memory, const Problem& problem)
      : labeled{memory, problem.labeled},
        classes{memory, problem.labeled},
        unlabeled{memory, problem.own_unlabeled()},
        label_shares{memory, problem.classes} {}

  /// Also writes the class numbers.
  void load(Engine& engine, std::span<const Label> labels, int* class_numbers) const {
    int* end = class_numbers;
    for_each_class(labels, [&](int number) { *end++ = number; });
    std::fill_n(label_shares.host, label_shares.count, 0.F);
    int row = 0;
    int labels_seen = 0;
    for (const Label& label : labels) {
      if (label) {
        const Index position = std::lower_bound(class_numbers, end, *label) - class_numbers;
        labeled.host[labels_seen] = row;
        classes.host[labels_seen++] = static_cast<int>(position);
        label_shares.host[position] += 1;
      } else {
        unlabeled.host[row - labels_seen] = row;
      }
      ++row;
    }
    for (float& share : RowView<float>{label_shares.host, static_cast<int>(label_shares.count)}) {
      share /= static_cast<float>(labels_seen);
    }
    labeled.push(engine);
    classes.push(engine);
    unlabeled.push(engine);
    label_shares.push(engine);
  }

  [[nodiscard]] RowList labeled_list() const {
    return {labeled.device, static_cast<int>(labeled.count)};
  }
  [[nodiscard]] RowList unlabeled_list() const {
    return {unlabeled.device, static_cast<int>(unlabeled.count), true};
  }
};

}  // namespace semisup
