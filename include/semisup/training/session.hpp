#pragma once

#include <semisup/core/communicator.hpp>
#include <semisup/training/first_rank.hpp>
#include <semisup/training/workspace.hpp>

namespace semisup {

/// One training from fresh weights.
struct Round {
  std::string_view phase;
  int rounds{1};
  int steps{};
  int steps_per_epoch{};
  /// The shares of the run's work that are done before and after this round.
  float done_before{0};
  float done_after{1};
};

namespace detail {

template <class Schedule>
struct SetRate {
  Schedule schedule;
  Clock* clock;
  int steps;
  float scale;
  /// 1 after a step; 0 to set the rate for the step that the clock shows.
  int advance;

  SEMISUP_HOST_DEVICE void operator()(Index /*only*/) const {
    clock->step += advance;
    clock->rate_factor = scale * schedule(smaller(clock->step, steps - 1), steps);
  }
};

struct CountNotFinite {
  const float* values;

  SEMISUP_HOST_DEVICE float operator()(Index index) const {
    return is_finite(values[index]) ? 0 : 1;
  }
};

}  // namespace detail

/// What a session reads and never changes. The samples are in the backend's memory.
struct SessionInput {
  Problem problem;
  std::uint64_t seed{};
  Samples samples;
  Validation validation;
  /// Parameters and running statistics on the host, to start each round from; or none.
  std::span<const float> initial_weights;
};

/// The one training loop. A strategy tells it what a batch holds and what the loss is. Sizes
/// are of the batch of all ranks, and slots count within this rank's part of it.
template <class Engine, class Augment, class Policies>
class Session {
 public:
  Engine& engine;
  const SessionInput input;
  Workspace<Engine, Augment>& buffers;
  RunState<Engine> state;

  Session(Engine& backend, const SessionInput& given, Workspace<Engine, Augment>& workspace,
          const Augment& augment, Policies& policies)
      : engine{backend},
        input{given},
        buffers{workspace},
        state{backend},
        augment_{augment},
        policies_{policies} {
    state.add("weights", buffers.model.weights, buffers.model.network.layout().weights());
    state.add("optimizer", buffers.stepper.optimizer_state, buffers.stepper.optimizer_values);
  }

  /// Call it once the strategy has added its own arrays to the state.
  Status start() {
    return observe([this] { return notify_start(policies_, state); });
  }

  /// Known to be none at compile time, unless the trainer has a communicator.
  [[nodiscard]] Ranks ranks() const {
    return is_distributed<Policies> ? buffers.stepper.ranks : Ranks{};
  }

  /// How many of a part's rows fall to this rank.
  [[nodiscard]] int own(int size) const { return input.problem.share.size_of(size); }

  /// The sum of `term(row)` over the rows of all ranks' `matrix`.
  template <class Term>
  double sum_rows(MatrixView<float> matrix, const Term& term) {
    return ranks().total(buffers.summer(engine, matrix.rows, matrix.columns, term));
  }

  /// Labeled or not.
  [[nodiscard]] RowList held_rows() const {
    return {nullptr, static_cast<int>(input.samples.rows)};
  }

  [[nodiscard]] RandomKey key(Purpose purpose) const { return {input.seed, purpose, stage()}; }

  [[nodiscard]] MatrixView<float> posterior() const {
    return {buffers.posterior.device, input.problem.own_unlabeled(), input.problem.classes};
  }

  [[nodiscard]] Part<CrossEntropy> labeled_part(int size, float weight,
                                                const float* row_weights = nullptr) const {
    return {buffers.rows.labeled_list(), size, weight, {buffers.rows.classes.device, row_weights}};
  }

  /// Trains from fresh weights, or on from where the counters stand. `step()` calls update().
  template <class Schedule, class Step>
  Status train(const Round& round, const Schedule& schedule, const Step& step) {
    return train(round, schedule, step, [] { return Status{}; });
  }

  /// `check()` may end the run after an epoch, before any observer can save that state.
  template <class Schedule, class Step, class Check>
  SEMISUP_NOINLINE Status train(const Round& round, const Schedule& schedule, const Step& step,
                                const Check& check) {
    Counters& counters = state.counters;
    if (counters.step == 0) reset_weights();
    // The host waits for the backend once per epoch, so a tiny data set's epochs are joined.
    const int epoch = round_up(shortest_epoch, round.steps_per_epoch);
    while (counters.step < round.steps && counters.schedule.scale > 0) {
      const int count = smaller(epoch, round.steps - counters.step);
      if (ranks()) SEMISUP_TRY(ranks().agree(engine.status(), steps_token(round, count)));
      detail::SetRate<Schedule> set_rate{schedule, set_clock(counters.step), round.steps,
                                         counters.schedule.scale, 0};
      engine.for_each_row(1, 1, set_rate);
      set_rate.advance = 1;
      engine.repeat(count, [&] {
        views_ = 0;
        step();
        engine.for_each_row(1, 1, set_rate);
      });
      counters.step += count;
      SEMISUP_TRY(end_epoch(round, schedule, count, check));
    }
    return {};
  }

  /// One update of the weights, on one batch that holds all the parts.
  template <class Optimizer, class First, class... Losses>
  void update(const Optimizer& optimizer, const Part<First>& first, const Part<Losses>&... others) {
    update_after([&, this] { load(first.rows, 0, first.size); }, optimizer, first, others...);
  }

  /// The same, where `load_first()` puts the first part in the batch.
  template <class Load, class Optimizer, class First, class... Losses>
  void update_after(const Load& load_first, const Optimizer& optimizer, const Part<First>& first,
                    const Part<Losses>&... others) {
    const int view = views_;
    load_first();
    [[maybe_unused]] int slot = own(first.size);
    ((load(others.rows, slot, others.size), slot += own(others.size)), ...);
    buffers.stepper(engine, buffers.model, optimizer, view, first, others...);
  }

  /// Picks this step's rows for some slots of the batch, and writes them there, augmented.
  void load(RowList rows, int slot, int size) { load(rows, slot, size, augment_, buffers.draws); }

  template <class Rule>
  void load(RowList rows, int slot, int size, const Rule& rule, DrawOf<Rule>* draws) {
    int* members = buffers.model.members + slot;
    const Clock* clock = buffers.stepper.clock.device;
    const int first = input.problem.share.first_of(size);
    if (rows.is_pool && own(size) <= rows.count) {
      engine.for_each_row(own(size), shuffle_cost,
                          PickFromLanes{members, own(size), rows.count, clock, views_, first});
    } else {
      engine.for_each_row(own(size), shuffle_cost,
                          PickShuffled{members, size, rows.count, clock, views_, first});
    }
    write(rows, slot, size, rule, draws);
  }

  /// Augments the rows in those slots anew.
  void redraw(RowList rows, int slot, int size) {
    write(rows, slot, size, augment_, buffers.draws);
  }

  /// Measures batch norm's statistics again on unaugmented rows, which are what prediction sees.
  void refresh_statistics(RowList rows, int batch) {
    Predictor<Engine>& model = buffers.model;
    if (model.network.layout().statistics == 0) return;
    // Enough for the running averages to forget all but 1% of their past.
    constexpr int batches = 44;
    for (int step = 0; step < batches; ++step) {
      engine.for_each_row(own(batch), shuffle_cost,
                          PickShuffled{model.members, batch, rows.count, set_clock(step), 0,
                                       input.problem.share.first_of(batch)});
      model.forward_clean(engine, input.samples, rows, own(batch), NormMode::update);
    }
    average_statistics();
  }

  void next_round() { state.counters = {state.counters.phase, state.counters.round + 1}; }
  void next_phase() { state.counters = {state.counters.phase + 1}; }

 private:
  static constexpr int shortest_epoch = 50;
  static constexpr Index shuffle_cost = 16;

  [[nodiscard]] std::uint32_t stage() const {
    return static_cast<std::uint32_t>(state.counters.phase << 24 | state.counters.round);
  }

  /// Ranks with other options must find out before they wait for each other's gradients.
  [[nodiscard]] std::uint64_t steps_token(const Round& round, int count) const {
    Digest digest;
    for (const Index number : {Index{round.steps}, Index{count}, buffers.stepper.parameters})
      digest.add(number);
    return digest.value();
  }

  template <class Notify>
  Status observe(const Notify& notify) {
    if constexpr (is_distributed<Policies>) {
      if (ranks()) return FirstRank{ranks(), input.problem, engine, state}.run(notify);
    }
    return notify();
  }

  /// Each rank normalizes its own part of a batch.
  void average_statistics() {
    const Layout& layout = buffers.model.network.layout();
    if (!ranks() || layout.statistics == 0) return;
    float* running = buffers.model.weights + layout.parameters;
    const float part = 1 / static_cast<float>(input.problem.share.ranks);
    engine.for_each_element(layout.statistics, Scale{running, running, part});
    // The link keeps its error for the next call.
    static_cast<void>(sum_between_steps(engine, ranks(), running, layout.statistics));
  }

  Clock* set_clock(int step) {
    const Staged<Clock, Engine>& clock = buffers.stepper.clock;
    *clock.host = {input.seed, stage(), step};
    clock.push(engine);
    return clock.device;
  }

  void reset_weights() {
    Predictor<Engine>& model = buffers.model;
    if constexpr (Pretrained<PolicyOf<Policies, ModelKind>>) {
      policies_.template get<ModelKind>().copy_weights(engine, model.network.steps(),
                                                       model.weights);
    } else if (input.initial_weights.empty()) {
      model.network.initialize(engine, model.weights, key(Purpose::weights));
    } else {
      engine.upload(model.weights, input.initial_weights.data(), std::ssize(input.initial_weights));
    }
    fill(engine, buffers.stepper.optimizer_state, buffers.stepper.optimizer_values, 0.F);
  }

  template <class Rule>
  void write(RowList rows, int slot, int size, const Rule& rule, DrawOf<Rule>* draws) {
    Predictor<Engine>& model = buffers.model;
    engine.for_each_row(own(size), shuffle_cost,
                        DrawAugmentation<Rule>{rule, draws + slot, buffers.stepper.clock.device,
                                               views_++, input.problem.share.first_of(size)});
    write_batch(engine, {input.samples, model.statistics.device, rows}, model.members + slot,
                own(size), rule, draws + slot, model.pass.input + slot * model.shape.size());
  }

  Status check_divergence(const Progress& progress) {
    const Predictor<Engine>& model = buffers.model;
    const double broken = buffers.summer(engine, model.network.layout().weights(), 1,
                                         detail::CountNotFinite{model.weights});
    SEMISUP_TRY(engine.status());
    // Guessing evenly costs log(classes); no healthy run averages a hundred times that.
    const float limit = 100 * std::log(static_cast<float>(model.classes));
    if (broken == 0 && within(progress.loss, -limit, limit)) return {};
    return Error{ErrorCode::diverged,
                 "training diverged in phase '",
                 progress.phase,
                 "', round ",
                 progress.round + 1,
                 ", by step ",
                 progress.step,
                 ": ",
                 broken == 0 && is_finite(progress.loss) ? "the loss exploded"
                                                         : "the loss or a weight is not finite",
                 "; lower the learning rate"};
  }

  Result<float> validation_error() {
    Predictor<Engine>& model = buffers.model;
    const int count = input.problem.validation;
    const int first = input.problem.share.first_of(count);
    int wrong = 0;
    SEMISUP_TRY(model.for_each_prediction(
        engine, input.validation.samples.rows_from(first, own(count)), {nullptr, own(count)},
        [&](int row, RowView<const float> probabilities) {
          wrong += model.most_likely(probabilities) != input.validation.labels.data()[first + row]
                       ? 1
                       : 0;
        }));
    return 100 * static_cast<float>(ranks().total(wrong)) / static_cast<float>(count);
  }

  template <class Schedule, class Check>
  Status end_epoch(const Round& round, const Schedule& schedule, int steps, const Check& check) {
    if (ranks()) SEMISUP_TRY(engine.status());
    average_statistics();
    Counters& counters = state.counters;
    const float share = static_cast<float>(counters.step) / static_cast<float>(round.steps);
    Progress progress{
        .phase = round.phase,
        .round = counters.round,
        .rounds = round.rounds,
        .step = counters.step,
        .steps = round.steps,
        .loss = static_cast<float>(ranks().total(buffers.stepper.take_loss(engine)) / steps),
        .done = round.done_before + share * (round.done_after - round.done_before)};
    SEMISUP_TRY(check_divergence(progress));
    SEMISUP_TRY(check());
    if (input.problem.validation > 0) {
      const Result<float> error = validation_error();
      SEMISUP_TRY(error);
      progress.validation_error = *error;
    }
    if constexpr (requires { schedule.after_epoch(counters.schedule, 0.F); }) {
      schedule.after_epoch(counters.schedule, progress.validation_error.value_or(progress.loss));
    }
    return observe([&, this] { return notify_epoch(policies_, progress, state); });
  }

  Augment augment_;
  Policies& policies_;
  /// Views written so far in this step.
  int views_{};
};

}  // namespace semisup
