#pragma once

#include <semisup/strategy/consistency/algorithm.hpp>
#include <semisup/strategy/vat_rules.hpp>

namespace semisup {

/// Virtual adversarial training (Miyato et al. 2018): a row must keep its prediction under the
/// small change that moves it most. Lengths are root mean squares over a row's values, in standard
/// deviations of the input, so they suit any unit and size.
struct Vat {
  using Kind = StrategyKind;
  using Family = consistency::Family;
  static constexpr bool distributes = true;

  /// Of the unlabeled loss beside the labeled.
  float weight{1};
  /// The share of the steps over which the weight rises.
  float ramp_up{0.3F};
  /// The paper's epsilon.
  float radius{0.1F};
  /// Of the perturbed prediction's entropy, beside its distance from the target.
  float entropy_weight{0.3F};
  /// The random step from which the direction is found: the paper's xi. A much shorter one would
  /// be lost in bf16's rounding.
  float probe{0.05F};
  /// The view that gives the target. Unset: the one that is then perturbed, as in the paper.
  std::optional<WeakAugmentation> target_view{WeakAugmentation{}};

  /// One step of power iteration finds the direction.
  template <class Lesson>
  void load(const Lesson& lesson) const {
    auto& engine = lesson.session.engine;
    auto& model = lesson.session.buffers.model;
    using T = std::remove_pointer_t<decltype(model.pass.input)>;
    const Index width = model.shape.size();
    const Index values = lesson.rows * width;
    float* clean = lesson.own.scratch;

    lesson.load(target_view);
    lesson.take_targets_from(model.weights);
    if (target_view) lesson.redraw();
    const Index before = lesson.session.input.problem.share.first_of(lesson.batch) * width;
    const vat::Probe<T> noise{model.pass.input, clean, values, probe, lesson.clock(), before};
    engine.for_each_row(noise.items(), noise.values_per_item, noise);
    lesson.guess(model.weights);
    lesson.for_each_row(vat::Disagreement<T>{lesson.guesses(), model.network.logit_gradient()});
    model.network.backward(engine, model.weights, model.pass, {.input_gradient = true});

    const vat::SumSquares<T> squares{model.network.input_gradient(), width, clean + values};
    const Index items = Index{lesson.rows} * squares.parts;
    engine.for_each_row(items, ceil_div<Index>(width, squares.parts), squares);
    engine.for_each_row(items, ceil_div<Index>(width, squares.parts),
                        vat::Perturb<T>{squares, clean, model.pass.input, radius});
  }

  static constexpr bool needs_input_gradient() { return true; }

  static constexpr consistency::Room room(const Problem& problem, const Layout& /*layout*/,
                                          int rows) {
    return {.scratch = rows * (problem.shape.size() + vat::SumSquares<float>::parts)};
  }

  [[nodiscard]] constexpr Result<consistency::Pull> pull(const Problem& problem) const {
    SEMISUP_TRY(consistency::check_view(target_view, problem));
    if (!is_positive(radius) || !is_positive(probe))
      return invalid_option("radius and probe must be above 0");
    return consistency::Pull{consistency::Distance::kullback_leibler, weight, ramp_up,
                             entropy_weight}
        .checked();
  }

  static constexpr auto defaults() { return PolicySet{Sgd{}}; }

  template <class Policies>
  constexpr auto resolve(const Problem& problem, const Policies& policies) const {
    return consistency::resolve(*this, problem, policies);
  }
};

}  // namespace semisup
