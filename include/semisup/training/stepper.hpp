#pragma once

#include <semisup/optimizer/parameter.hpp>
#include <semisup/training/predictor.hpp>

namespace semisup {

/// Some rows of a batch and their loss: `float(member, log_probabilities, gradient)`.
template <class Loss>
struct Part {
  RowList rows;
  int size;
  /// Of the part's mean loss.
  float weight;
  Loss loss;
};

template <class Loss>
Part(RowList, int, float, Loss) -> Part<Loss>;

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

  constexpr Stepper(Memory memory, const Predictor<Engine>& model, int optimizer_slots)
      : parameters{model.network.layout().parameters},
        optimizer_values{parameters * optimizer_slots},
        gradient{memory.device.take<float>(parameters)},
        optimizer_state{memory.device.take<float>(optimizer_values)},
        loss_scratch{memory.device.take_matrix<float>(model.network.capacity(), model.classes)},
        loss_totals{memory, model.network.capacity()},
        clock{memory, 1} {}

  /// Forward, losses, backward and update. `view` tells apart the updates within one step.
  template <class Optimizer, class... Losses>
  void operator()(Engine& engine, Predictor<Engine>& model, const Optimizer& optimizer, int view,
                  const Part<Losses>&... parts) const {
    forward(engine, model, (parts.size + ...), view);
    descend(engine, model, optimizer, view, parts...);
  }

  void forward(Engine& engine, Predictor<Engine>& model, int rows, int view) const {
    model.network.forward(engine, model.weights, model.pass,
                          {.rows = rows, .clock = clock.device, .view = view});
  }

  template <class Optimizer, class... Losses>
  void descend(Engine& engine, Predictor<Engine>& model, const Optimizer& optimizer, int view,
               const Part<Losses>&... parts) const {
    int slot = 0;
    ((apply_loss(engine, model, parts, slot), slot += parts.size), ...);
    model.network.backward(engine, model.weights, model.pass, {.parameters = {gradient}});
    update_weights(engine,
                   UpdateWeights<Optimizer>{optimizer, model.weights, gradient, optimizer_state,
                                            parameters, clock.device, view});
  }

  /// The sum of the losses since the last call. This waits for the backend.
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
    engine.for_each_row(part.size, Index{2} * model.classes,
                        ApplyLoss<Loss, T>{part.loss, part.weight / static_cast<float>(part.size),
                                           first_slot, model.members, model.softmax(), loss_scratch,
                                           model.network.logit_gradient(), loss_totals.device});
  }
};

}  // namespace semisup
