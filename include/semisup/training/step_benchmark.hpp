#pragma once

#include <semisup/core/stopwatch.hpp>
#include <semisup/optimizer/sgd.hpp>
#include <semisup/training/descent.hpp>
#include <semisup/training/resources.hpp>
#include <semisup/training/stepper.hpp>
#include <vector>

namespace semisup {

namespace detail {

template <class T>
struct DrawInputs {
  T* values;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    values[index] = static_cast<T>(RandomKey{}.normal(index));
  }
};

struct DrawClasses {
  int* classes;
  int count;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    classes[index] = RandomStream{{.purpose = Purpose::split}, index}.below(count);
  }
};

}  // namespace detail

/// Whole training steps on one random batch, for timing: forward, cross-entropy, backward, and SGD
/// with momentum. It runs the same Stepper as a fit.
template <class Engine>
class StepBenchmark {
 public:
  template <class Model, class Backend>
  static Result<StepBenchmark> make(const Model& model, const Backend& backend, Shape shape,
                                    int batch, Ranks ranks = {}, int classes = 10) {
    if (!is_supported(shape)) return invalid_option("a sample must hold 1 to 2^27 values");
    const Problem problem{shape, classes, batch};
    const auto blueprint = make_blueprint(problem, Engine::recomputes_activations, model);
    auto engine = make_engine(backend, ranks);
    SEMISUP_TRY(first_error(check_count("batch", batch, max_batch), blueprint, engine));
    SEMISUP_TRY(check_shareable(batch, blueprint->layout, ranks.share()));
    const int own = ranks.share().size_of(batch);
    Resources<Engine> resources{std::move(*engine)};
    auto buffers = provide(resources, OwnArena{}, [&](Memory memory) {
      const Predictor<Engine> predictor{
          memory, problem, {resources.engine, memory, blueprint->steps(), blueprint->layout, own}};
      return Buffers{predictor,
                     {memory, predictor, Sgd::state_slots, ranks.share()},
                     memory.device.take<int>(own),
                     batch};
    });
    SEMISUP_TRY(buffers);
    buffers->stepper.ranks = ranks;
    return StepBenchmark{std::move(resources), *buffers};
  }

  /// Returns once the backend has finished, with the mean loss.
  Result<double> run(int steps) {
    Engine& engine = resources_.engine;
    const Part part{RowList{}, buffers_.batch, 1, CrossEntropy{buffers_.labels}};
    const Sgd optimizer{.learning_rate = 1e-4F, .weight_decay = 0, .nesterov = false};
    SEMISUP_TRY(buffers_.stepper.ranks.agree(engine.status(), steps));
    engine.repeat(steps, [&] { buffers_.stepper(engine, buffers_.model, optimizer, 0, part); });
    const double loss = buffers_.stepper.take_loss(engine) / steps;
    SEMISUP_TRY(engine.status());
    return loss;
  }

  /// Runs for about `seconds`, by the first rank's clock.
  Result<double> median_step_seconds(double seconds) {
    const auto read = [this](const Stopwatch& watch) {
      return buffers_.stepper.ranks.value_of(0, watch.seconds());
    };
    SEMISUP_TRY(run(1));
    // Steps are timed in groups, long enough to hide the clock and the wait for the backend.
    const double group_seconds = larger(0.02, seconds / 20);
    int group = 1;
    std::vector<double> times;
    for (const Stopwatch total; times.size() < 3 || read(total) < seconds;) {
      const Stopwatch watch;
      SEMISUP_TRY(run(group));
      const double taken = read(watch);
      if (times.empty() && taken < group_seconds) {
        group *= 2;
      } else {
        times.push_back(taken / group);
      }
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

 private:
  struct Buffers {
    Predictor<Engine> model;
    Stepper<Engine> stepper;
    int* labels;
    /// Of all ranks.
    int batch;
  };

  StepBenchmark(Resources<Engine> resources, const Buffers& buffers)
      : resources_{std::move(resources)}, buffers_{buffers} {
    Engine& engine = resources_.engine;
    Predictor<Engine>& model = buffers_.model;
    const int batch = model.network.capacity();
    *buffers_.stepper.clock.host = {};
    buffers_.stepper.clock.push(engine);
    model.network.initialize(engine, model.weights, {.seed = 1});
    engine.for_each_row(batch * model.shape.size(), 1,
                        detail::DrawInputs<typename Engine::Activation>{model.pass.input});
    engine.for_each_row(batch, 1, detail::DrawClasses{buffers_.labels, model.classes});
    engine.for_each_element(batch, PickInOrder{model.members, 0});
  }

  Resources<Engine> resources_;
  Buffers buffers_;
};

}  // namespace semisup
