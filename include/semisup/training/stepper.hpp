#pragma once

#include <initializer_list>
#include <semisup/backend/rank_sums.hpp>
#include <semisup/optimizer/parameter.hpp>
#include <semisup/training/predictor.hpp>

namespace semisup {

/// Some rows of a batch and their loss: `float(member, log_probabilities, gradient)`.
template <class Loss>
struct Part {
  RowList rows;
  /// Of all ranks together.
  int size;
  /// Of the part's mean loss.
  float weight;
  Loss loss;
};

template <class Loss>
Part(RowList, int, float, Loss) -> Part<Loss>;

/// Each rank needs a row, and batch norm needs enough of them to measure.
constexpr Status check_shareable(int batch, const Layout& layout, Share share) {
  const int least = layout.statistics > 0 ? 8 : 1;
  if (share.ranks == 1 || batch >= least * share.ranks) return {};
  return invalid_option("a batch of ", batch, " rows is too small for ", share.ranks,
                        " ranks, which need ", least, " each; use a larger one, or fewer ranks");
}

/// One step of training on a batch that is already in the predictor's pass.
template <class Engine>
struct Stepper {
  using T = typename Engine::Activation;

  Index parameters;
  Index optimizer_values;
  float* gradient;
  float* optimizer_state;
  MatrixView<float> loss_scratch;
  Staged<float, Engine> loss_totals;
  Staged<Clock, Engine> clock;
  Share share;
  /// For PassOptions.
  int* slots;
  /// Set it before the first step, if the share is not the whole.
  Ranks ranks{};

  constexpr Stepper(Memory memory, const Predictor<Engine>& model, int optimizer_slots,
                    Share own = {})
      : parameters{model.network.layout().parameters},
        optimizer_values{parameters * optimizer_slots},
        gradient{memory.device.take<float>(parameters)},
        optimizer_state{memory.device.take<float>(optimizer_values)},
        loss_scratch{memory.device.take_matrix<float>(model.network.capacity(), model.classes)},
        loss_totals{memory, model.network.capacity()},
        clock{memory, 1},
        share{own},
        slots{own.ranks > 1 ? memory.device.take<int>(model.network.capacity()) : nullptr} {}

  /// Forward, losses, backward and update. `view` tells apart the updates within one step.
  template <class Optimizer, class... Losses>
  void operator()(Engine& engine, Predictor<Engine>& model, const Optimizer& optimizer, int view,
                  const Part<Losses>&... parts) const {
    forward(engine, model, {parts.size...}, view);
    descend(engine, model, optimizer, view, parts...);
  }

  void forward(Engine& engine, Predictor<Engine>& model, std::initializer_list<int> part_sizes,
               int view) const {
    int rows = 0;
    for (int before = 0; const int size : part_sizes) {
      if (slots != nullptr) {
        engine.for_each_element(share.size_of(size),
                                PickInOrder{slots + rows, before + share.first_of(size)});
      }
      rows += share.size_of(size);
      before += size;
    }
    model.network.forward(engine, model.weights, model.pass,
                          {.rows = rows, .clock = clock.device, .view = view, .slots = slots});
  }

  template <class Optimizer, class... Losses>
  void descend(Engine& engine, Predictor<Engine>& model, const Optimizer& optimizer, int view,
               const Part<Losses>&... parts) const {
    int slot = 0;
    ((apply_loss(engine, model, parts, slot), slot += share.size_of(parts.size)), ...);
    backward(engine, model.network, model.weights, model.pass, gradient);
    update_weights(engine,
                   UpdateWeights<Optimizer>{optimizer, model.weights, gradient, optimizer_state,
                                            parameters, clock.device, view});
  }

  /// Writes the gradient of all ranks. It is summed in buckets, each while the layers before it
  /// are still being worked on.
  void backward(Engine& engine, const Network<Engine>& network, float* weights, const Pass<T>& pass,
                float* to) const {
    constexpr Index least_bucket = Index{1} << 20U;
    Index end = network.layout().parameters;
    network.backward(engine, weights, pass, {.parameters = {to}},
                     [&, this](Index first, Index /*count*/) {
                       const bool full = first == 0 || end - first >= least_bucket;
                       start_sum(engine, ranks, to + first, full ? end - first : 0);
                       if (full) end = first;
                     });
    finish_sums(ranks);
  }

  /// The sum of this rank's losses since the last call. This waits for the backend.
  double take_loss(Engine& engine) const {
    loss_totals.pull(engine);
    double total = 0;
    for (Index slot = 0; slot < loss_totals.count; ++slot)
      total += static_cast<double>(loss_totals.host[slot]);
    fill(engine, loss_totals.device, loss_totals.count, 0.F);
    return total;
  }

 private:
  template <class Loss>
  void apply_loss(Engine& engine, const Predictor<Engine>& model, const Part<Loss>& part,
                  int first_slot) const {
    engine.for_each_row(share.size_of(part.size), Index{2} * model.classes,
                        ApplyLoss<Loss, T>{part.loss, part.weight / static_cast<float>(part.size),
                                           first_slot, model.members, model.softmax(), loss_scratch,
                                           model.network.logit_gradient(), loss_totals.device});
  }
};

}  // namespace semisup
