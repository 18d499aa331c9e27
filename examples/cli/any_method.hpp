#pragma once

#include "choices.hpp"

namespace cli {

/// One of the consistency methods that set targets, as a strategy or inside SaaS.
struct AnyMethod {
  using Kind = StrategyKind;
  using Family = consistency::Family;
  static constexpr bool distributes = true;

  /// Empty: none.
  std::string_view name{};
  PiModel pi{};
  TemporalEnsembling ensembling{};
  MeanTeacher teacher{};
  Vat vat{};
  FixMatch fix_match{};

  static const std::vector<std::string>& names() {
    static const std::vector<std::string> all{"pi-model", "temporal-ensembling", "mean-teacher",
                                              "vat", "fixmatch"};
    return all;
  }

  template <class Body>
  auto visit(const Body& body) const {
    if (name == "pi-model") return body(pi);
    if (name == "temporal-ensembling") return body(ensembling);
    if (name == "mean-teacher") return body(teacher);
    if (name == "vat") return body(vat);
    if (name == "fixmatch") return body(fix_match);
    return body(consistency::None{});
  }

  [[nodiscard]] Result<consistency::Pull> pull(const Problem& problem) const {
    return visit([&](const auto& method) { return method.pull(problem); });
  }

  [[nodiscard]] consistency::Room room(const Problem& problem, const Layout& layout,
                                       int rows) const {
    return visit([&](const auto& method) { return Hooks::room(method, problem, layout, rows); });
  }

  [[nodiscard]] bool needs_input_gradient() const {
    return visit([](const auto& method) { return Hooks::needs_input_gradient(method); });
  }

  template <class Lesson>
  void load(const Lesson& lesson) const {
    visit([&](const auto& method) { method.load(lesson); });
  }

  template <class Lesson>
  void after_step(const Lesson& lesson) const {
    visit([&](const auto& method) { Hooks::after_step(method, lesson); });
  }

  template <class Lesson>
  void after_training(const Lesson& lesson) const {
    visit([&](const auto& method) { Hooks::after_training(method, lesson); });
  }

  static constexpr auto defaults() { return PolicySet{Sgd{}}; }

  template <class Policies>
  auto resolve(const Problem& problem, const Policies& policies) const {
    return consistency::resolve(*this, problem, policies);
  }

 private:
  using Hooks = consistency::Hooks;
};

}  // namespace cli
