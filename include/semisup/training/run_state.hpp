#pragma once

#include <semisup/data/dataset.hpp>
#include <semisup/optimizer/schedules.hpp>
#include <semisup/training/fit_options.hpp>
#include <semisup/training/observer.hpp>

namespace semisup {

/// Where a run stands. Every loop starts from these, so restoring the state resumes the run.
struct Counters {
  int phase{};
  int round{};
  /// Steps done in this round.
  int step{};
  ScheduleState schedule{};
};

/// What fit() was given. A saved state belongs to one origin.
struct RunOrigin {
  const Dataset* data{};
  FitOptions options{};
};

/// All that changes during a run, by name.
template <class Engine>
class RunState {
 public:
  Counters counters{};
  RunOrigin origin{};

  explicit RunState(Engine& engine) : engine_{&engine} {}

  /// `data` is in the backend's memory, and `name` is a literal.
  void add(std::string_view name, float* data, Index count) {
    arrays_[count_++] = {name, data, count};
  }

  /// Calls `body(name, field)` with a StateField of int or of float.
  template <class Body>
  void visit(const Body& body) {
    const auto on_host = [&]<class T>(std::string_view name, T& value) {
      body(name, StateField<T, Engine>{nullptr, &value, 1});
    };
    on_host("phase", counters.phase);
    on_host("round", counters.round);
    on_host("step", counters.step);
    on_host("schedule.scale", counters.schedule.scale);
    on_host("schedule.best_score", counters.schedule.best_score);
    on_host("schedule.stale_epochs", counters.schedule.stale_epochs);
    for (const Array& array : std::span{arrays_}.first(count_)) {
      body(array.name, StateField<float, Engine>{engine_, array.data, array.count});
    }
  }

  /// Whether the backend has failed, as it may in reading or writing a field.
  [[nodiscard]] Status status() const { return engine_->status(); }

 private:
  struct Array {
    std::string_view name;
    float* data;
    Index count;
  };

  Engine* engine_;
  std::array<Array, 12> arrays_{};
  std::size_t count_{};
};

}  // namespace semisup
