#pragma once

#include <semisup/core/observer.hpp>
#include <semisup/core/row_view.hpp>
#include <semisup/data/dataset.hpp>
#include <semisup/optimizer/schedules.hpp>
#include <semisup/training/fit_options.hpp>
#include <semisup/training/state_field.hpp>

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
  /// Of the data, if no rank holds all of it.
  const std::uint64_t* fingerprint{};
};

/// All that changes during a run, by name.
template <class Engine>
class RunState {
 public:
  struct Array {
    std::string_view name;
    float* data;
    Index count;
    /// Above 0 if it has this many values for each unlabeled row that the rank holds. Any other
    /// array is the same on all ranks.
    int row_width;
  };

  Counters counters{};
  RunOrigin origin{};

  explicit RunState(Engine& engine) : engine_{&engine} {}

  /// `data` is in the backend's memory, and `name` is a literal.
  void add(std::string_view name, float* data, Index count) {
    arrays_[count_++] = {name, data, count, 0};
  }

  /// For a matrix with a row for each unlabeled row that this rank holds.
  void add(std::string_view name, MatrixView<float> rows) {
    arrays_[count_++] = {name, rows.data, rows.size(), rows.columns};
  }

  [[nodiscard]] std::span<const Array> arrays() const { return std::span{arrays_}.first(count_); }

  /// While it is set, visit() shows the arrays of all ranks as one, with `pool` unlabeled rows.
  void relay_through(StateRelay* relay, int pool) {
    relay_ = relay;
    pool_ = pool;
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
    using Field = StateField<float, Engine>;
    for (std::size_t number = 0; const Array& array : arrays()) {
      const Index whole = array.row_width > 0 ? Index{pool_} * array.row_width : array.count;
      body(array.name, relay_ != nullptr ? Field{*relay_, number++, whole}
                                         : Field{engine_, array.data, array.count});
    }
  }

  /// Whether the backend or a rank has failed, as it may in reading or writing a field.
  [[nodiscard]] Status status() const {
    return first_error(engine_->status(), relay_ != nullptr ? relay_->status() : Status{});
  }

 private:
  Engine* engine_;
  StateRelay* relay_{};
  int pool_{};
  std::array<Array, 12> arrays_{};
  std::size_t count_{};
};

}  // namespace semisup
