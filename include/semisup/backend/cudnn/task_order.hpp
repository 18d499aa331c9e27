#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace semisup::cudnn {

/// The buffers that a run of launches uses, each named by its first byte. Null is no buffer.
struct Task {
  using Buffers = std::array<const void*, 3>;

  Buffers reads{};
  Buffers writes{};
  /// For a rule, whose buffers are unknown.
  bool uses_everything{};
  /// It waits for all earlier tasks, though later ones need not wait for it.
  bool follows_everything{};

  /// `other` is an earlier task.
  [[nodiscard]] bool conflicts_with(const Task& other) const {
    return uses_everything || follows_everything || other.uses_everything ||
           share(writes, other.writes) || share(writes, other.reads) || share(reads, other.writes);
  }

 private:
  static bool share(const Buffers& some, const Buffers& others) {
    return std::ranges::any_of(some, [&](const void* buffer) {
      return buffer != nullptr && std::ranges::count(others, buffer) > 0;
    });
  }
};

/// Works out which tasks of a recorded step must wait for which. The rest may run side by side.
class TaskOrder {
 public:
  /// Gives the earlier tasks, numbered from 0, that it must wait for. None implies another, since
  /// each wait costs time.
  std::vector<std::size_t> add(const Task& task) {
    std::vector<std::size_t> prerequisites;
    std::vector<bool> implied(entries_.size());
    for (std::size_t earlier = entries_.size(); earlier-- > 0;) {
      if (!implied[earlier]) {
        if (!task.conflicts_with(entries_[earlier].task)) continue;
        prerequisites.push_back(earlier);
      }
      for (const std::size_t before : entries_[earlier].prerequisites) implied[before] = true;
    }
    entries_.push_back({task, prerequisites});
    return prerequisites;
  }

 private:
  struct Entry {
    Task task;
    std::vector<std::size_t> prerequisites;
  };

  std::vector<Entry> entries_;
};

}  // namespace semisup::cudnn
