#pragma once

#include <semisup/core/clock.hpp>
#include <semisup/data/sample.hpp>

// The rules that build a batch in a backend's memory.
namespace semisup {

/// Some rows of a data set. A *member* is a position in this list.
struct RowList {
  /// Null: all rows, in order.
  const int* rows{};
  int count{};
  /// Whether these are the unlabeled rows, of which a rank holds only its share.
  bool is_pool{};

  SEMISUP_HOST_DEVICE int operator[](int member) const {
    return rows != nullptr ? rows[member] : member;
  }
};

/// Chooses the members for this step. Every epoch has a new order, and its last batch wraps
/// around to stay full.
struct PickShuffled {
  int* members;
  int batch;
  int count;
  const Clock* clock;
  int view;
  /// Where this rank's slots start in the batch.
  int first_slot{};

  SEMISUP_HOST_DEVICE void operator()(Index slot) const {
    const int steps_per_epoch = ceil_div(count, batch);
    RandomKey key = clock->key(Purpose::order, view);
    key.step = static_cast<std::uint32_t>(clock->step / steps_per_epoch);
    const Index position = Index{clock->step % steps_per_epoch} * batch + first_slot + slot;
    members[slot] = shuffled(key, static_cast<int>(position % count), count);
  }
};

/// The same for the pool, where each slot goes through its own lane of rows (see Share), in a new
/// order each time. The counts are of this rank's slots and rows.
struct PickFromLanes {
  int* members;
  int slots;
  int count;
  const Clock* clock;
  int view;
  int first_slot{};

  SEMISUP_HOST_DEVICE void operator()(Index slot) const {
    const int lane = static_cast<int>(slot);
    const int length = ceil_div(count - lane, slots);
    RandomKey key = clock->key(Purpose::order, view);
    key.seed += static_cast<std::uint64_t>(first_slot + lane) * 0x9E3779B97F4A7C15U;
    key.step = static_cast<std::uint32_t>(clock->step / length);
    members[slot] = shuffled(key, clock->step % length, length) * slots + lane;
  }
};

struct PickInOrder {
  int* members;
  int first;

  SEMISUP_HOST_DEVICE void operator()(Index slot) const {
    members[slot] = first + static_cast<int>(slot);
  }
};

template <class Rule>
using DrawOf = decltype(std::declval<const Rule&>().draw(std::declval<RandomStream&>()));

template <class Rule>
struct DrawAugmentation {
  Rule rule;
  DrawOf<Rule>* draws;
  const Clock* clock;
  int view;
  int first_slot{};

  SEMISUP_HOST_DEVICE void operator()(Index slot) const {
    RandomStream random{clock->key(Purpose::augmentation, view), first_slot + slot};
    draws[slot] = rule.draw(random);
  }
};

/// An item is one line of one sample.
template <class Rule, class Value, class T>
struct WriteBatch {
  Rule rule;
  /// Null for a rule that draws nothing.
  const DrawOf<Rule>* draws;
  /// Row 0.
  Sample<Value> first;
  RowList rows;
  const int* members;
  T* batch;

  SEMISUP_HOST_DEVICE void operator()(Index item) const {
    const Shape shape = first.shape;
    const Index slot = item / shape.height;
    Sample<Value> sample = first;
    sample.data += rows[members[slot]] * sample.strides.row;
    const Line<T> line{static_cast<int>(item % shape.height),
                       batch + item * shape.width * shape.channels, shape.channels,
                       first.statistics};
    if constexpr (std::is_empty_v<DrawOf<Rule>>) {
      rule(DrawOf<Rule>{}, sample, line);
    } else {
      rule(draws[slot], sample, line);
    }
  }
};

struct BatchSource {
  /// In the backend's memory, like `statistics`.
  Samples samples;
  const ChannelStatistics* statistics;
  RowList rows;
};

template <class Engine, class Rule, class T>
void write_batch(Engine& engine, const BatchSource& source, const int* members, int count,
                 const Rule& rule, const DrawOf<Rule>* draws, T* batch) {
  const Shape shape = source.samples.shape;
  source.samples.visit([&]<class Value>(const Value* data) {
    const Sample<Value> first{data, shape, source.samples.strides, source.statistics};
    engine.for_each_row(
        Index{count} * shape.height, Index{shape.width} * shape.channels,
        WriteBatch<Rule, Value, T>{rule, draws, first, source.rows, members, batch});
  });
}

}  // namespace semisup
