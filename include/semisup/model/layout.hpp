#pragma once

#include <semisup/core/arena.hpp>
#include <semisup/model/plan.hpp>

namespace semisup {

/// An operation and where its buffers lie. Offsets count values.
struct Placed : Operation {
  Index weights{};
  Index running{};
  Index saved{};
  /// Offsets in a pass, per row of the batch's capacity.
  Index output{};
  /// Its output lies in the one spare buffer, and is computed again for the backward pass.
  bool transient{};
  /// Whether anything learned comes before it.
  bool follows_parameters{};
  int output_gradient_slot{none};
  int input_gradient_slot{};
  bool adds_to_input_gradient{};
};

/// The flat weight buffer is the parameters, then batch norm's running statistics, then the fixed
/// weights. Every run in it starts on a multiple of 16 values, on every backend.
struct Layout {
  static constexpr int gradient_slots = 4;
  static constexpr Index run_alignment = 16;

  Index parameters{};
  Index statistics{};
  Index fixed{};
  /// These three count values per row.
  Index stored{};
  Index transient{};
  std::array<Index, gradient_slots> gradients{};

  [[nodiscard]] constexpr Index weights() const { return parameters + statistics + fixed; }
};

namespace detail {

constexpr Index claim(Index& used, Index count) {
  return std::exchange(used, used + round_up(count, Layout::run_alignment));
}

constexpr void place_weights(std::span<Placed> steps, Layout& layout) {
  for (Placed& step : steps) {
    step.follows_parameters = layout.parameters > 0;
    step.weights = claim(step.fixed ? layout.fixed : layout.parameters, step.weight_count());
    if (step.normalizes()) step.saved = claim(layout.statistics, step.weight_count());
  }
  for (Placed& step : steps) {
    if (step.fixed) step.weights += layout.parameters + layout.statistics;
    step.running = layout.parameters + step.saved;
  }
}

/// A normalized tensor need not be kept if only the convolutions right after it read it.
constexpr bool can_recompute(std::span<const Placed> steps, std::size_t index) {
  if (!steps[index].normalizes() || steps[index].activation.pools()) return false;
  const int tensor = static_cast<int>(index) + 1;
  bool adjacent = true;
  for (const Placed& later : steps.subspan(index + 1)) {
    adjacent = adjacent && later.type == Operation::Type::convolution;
    if (later.addend == tensor || (later.input == tensor && !adjacent)) return false;
  }
  return index + 1 < steps.size();
}

constexpr void place_outputs(std::span<Placed> steps, bool recompute, Layout& layout) {
  for (std::size_t index = 0; index < steps.size(); ++index) {
    Placed& step = steps[index];
    step.transient = recompute && can_recompute(steps, index);
    bool addend_is_read = step.addend <= 0;
    for (const Placed& other : steps) addend_is_read = addend_is_read || other.input == step.addend;
    if (step.transient) {
      layout.transient = larger(layout.transient, step.output_shape.size());
    } else if (addend_is_read) {
      step.output = claim(layout.stored, step.output_shape.size());
    } else {
      step.output = steps[static_cast<std::size_t>(step.addend - 1)].output;
    }
  }
}

/// Walks backward, and gives each gradient a buffer that no gradient still in use holds.
constexpr Status place_gradients(std::span<Placed> steps, Layout& layout) {
  int input_slot = Operation::none;
  const auto slot_of = [&](int tensor) -> int& {
    return tensor == 0 ? input_slot
                       : steps[static_cast<std::size_t>(tensor - 1)].output_gradient_slot;
  };
  const auto assign = [&](int tensor, int slot, Shape shape) {
    slot_of(tensor) = slot;
    Index& size = layout.gradients[static_cast<std::size_t>(slot)];
    size = larger(size, shape.size());
  };
  assign(static_cast<int>(steps.size()), 0, steps.back().output_shape);
  for (auto index = static_cast<int>(steps.size()) - 1; index >= 0; --index) {
    Placed& step = steps[static_cast<std::size_t>(index)];
    const int own = step.output_gradient_slot;
    if (step.addend != Operation::none) slot_of(step.addend) = own;
    const auto is_taken = [&](int slot) {
      bool taken = false;
      for (int tensor = 0; tensor <= index; ++tensor) taken = taken || slot_of(tensor) == slot;
      return taken;
    };
    step.adds_to_input_gradient = slot_of(step.input) != Operation::none;
    if (!step.adds_to_input_gradient) {
      const bool in_place = step.type == Operation::Type::dropout ||
                            (step.type == Operation::Type::activation && !step.activation.pools());
      int slot = 0;
      while (is_taken(slot) || slot == own) ++slot;
      if (in_place && !is_taken(own)) slot = own;
      if (slot >= Layout::gradient_slots)
        return invalid_option("the network has too many branches");
      assign(step.input, slot, step.input_shape);
    }
    step.input_gradient_slot = slot_of(step.input);
  }
  return {};
}

}  // namespace detail

/// A planned network: what to run, and how much memory it takes.
template <std::size_t Capacity>
struct Blueprint {
  std::array<Placed, Capacity> storage{};
  std::size_t count{};
  Layout layout{};

  [[nodiscard]] constexpr std::span<const Placed> steps() const { return {storage.data(), count}; }
};

/// The layers in `before`, which preprocess, run ahead of the model.
template <class Model, class... Before>
constexpr auto make_blueprint(const Problem& problem, bool recompute, const Model& model,
                              const Before&... before)
    -> Result<Blueprint<std::tuple_size_v<PlanStorage<Model>>>> {
  PlanStorage<Model> storage{};
  Plan plan{storage, problem.shape, problem.classes};
  plan.add(before..., model);
  const auto operations = plan.finish();
  SEMISUP_TRY(operations);
  Blueprint<std::tuple_size_v<PlanStorage<Model>>> blueprint;
  for (const Operation& operation : *operations) blueprint.storage[blueprint.count++] = {operation};
  const std::span<Placed> steps{blueprint.storage.data(), blueprint.count};
  detail::place_weights(steps, blueprint.layout);
  detail::place_outputs(steps, recompute, blueprint.layout);
  SEMISUP_TRY(detail::place_gradients(steps, blueprint.layout));
  return blueprint;
}

}  // namespace semisup
