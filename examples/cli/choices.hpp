#pragma once

#include <semisup/model/zca.hpp>
#include <semisup/semisup.hpp>
#include <string>

// Policies that pick another at run time. None does so inside a per-value loop, so they cost
// nothing, and they keep the table of compiled trainers short.
namespace cli {

using namespace semisup;

struct AnyNetwork {
  using Kind = ModelKind;
  static constexpr int max_operations = ResNet18::max_operations;

  /// Empty: DefaultNetwork.
  std::string name{};
  std::optional<int> width{};
  std::optional<int> depth{};
  std::optional<float> dropout{};

  static const std::vector<std::string>& names() {
    static const std::vector<std::string> all{"mlp", "small-cnn", "deep-cnn", "conv-large",
                                              "resnet18"};
    return all;
  }
  static bool is_named(const std::string& name) { return std::ranges::count(names(), name) > 0; }

  void add_to(Plan& plan) const {
    const bool mlp = name == "mlp" || (name.empty() && plan.shape().is_flat());
    const bool conv_large = name == "conv-large";
    if (depth && !mlp) return plan.fail("--depth applies to mlp only");
    if (dropout && !mlp && !conv_large)
      return plan.fail("--dropout applies to mlp and conv-large only");
    if (width && conv_large) return plan.fail("--width does not apply to conv-large");
    if (mlp) {
      plan.add(Mlp{width.value_or(Mlp{}.width), depth.value_or(Mlp{}.depth),
                   dropout.value_or(Mlp{}.dropout)});
    } else if (conv_large) {
      plan.add(ConvLarge{dropout.value_or(ConvLarge{}.dropout)});
    } else if (name == "deep-cnn") {
      plan.add(DeepCnn{width.value_or(DeepCnn{}.width)});
    } else if (name == "resnet18") {
      plan.add(ResNet18{width.value_or(ResNet18{}.width)});
    } else {
      plan.add(SmallCnn{width.value_or(SmallCnn{}.width)});
    }
  }
};

struct AnyOptimizer {
  using Kind = OptimizerKind;
  static constexpr int state_slots = Adam::state_slots;
  enum class Type : std::uint8_t { sgd, sgld, adam };

  Type type{Type::sgd};
  /// Sgd takes its options from here too.
  Sgld sgld{};
  Adam adam{};

  template <class Body>
  void visit(const Body& body) const {
    const Sgd sgd{sgld.learning_rate, sgld.momentum, sgld.weight_decay, sgld.nesterov};
    if (type == Type::sgd) body(sgd);
    if (type == Type::sgld) body(Sgld::Rule{sgd, sgld.temperature});
    if (type == Type::adam) body(adam);
  }

  void operator()(const Parameter& weight, const UpdateContext& context) const {
    visit([&](const auto& rule) { rule(weight, context); });
  }

  [[nodiscard]] Result<AnyOptimizer> resolve(const Problem& problem) const {
    SEMISUP_TRY(first_error(sgld.resolve(problem), adam.resolve(problem)));
    return *this;
  }
};

struct AnySchedule {
  using Kind = ScheduleKind;
  enum class Type : std::uint8_t { constant, cosine, plateau };

  Type type{Type::cosine};
  CosineRate cosine{};
  HalveOnPlateau plateau{};

  SEMISUP_HOST_DEVICE float operator()(int step, int steps) const {
    return type == Type::cosine ? cosine(step, steps) : 1;
  }

  void after_epoch(ScheduleState& state, float score) const {
    if (type == Type::plateau) plateau.after_epoch(state, score);
  }

  [[nodiscard]] Result<AnySchedule> resolve(const Problem& problem) const {
    SEMISUP_TRY(first_error(cosine.resolve(problem), plateau.resolve(problem)));
    return *this;
  }
};

struct AnyProjection {
  using Kind = ProjectionKind;
  enum class Type : std::uint8_t { simplex, thresholded, prior_matched };

  Type type{Type::prior_matched};
  std::optional<float> alpha{};
  PriorMatched matching{PriorMatched::cautious()};
  std::vector<float> prior{};

  struct Rule {
    bool matches;
    Thresholded::Rule rows;
    PriorMatched::Rule matching;

    [[nodiscard]] Index workspace() const { return matching.workspace(); }

    template <class Engine>
    Status operator()(Engine& engine, const ProjectionContext& context) const {
      return matches ? project(engine, matching, context) : project(engine, rows, context);
    }
  };

  [[nodiscard]] Result<Rule> resolve(const Problem& problem) const {
    PriorMatched options = matching;
    options.alpha = alpha.value_or(0);
    options.prior = prior;
    const auto matching_rule = options.resolve(problem);
    const auto row_rule = Thresholded{type == Type::simplex ? 0 : alpha}.resolve(problem);
    SEMISUP_TRY(first_error(matching_rule, row_rule));
    return Rule{type == Type::prior_matched, *row_rule, *matching_rule};
  }
};

struct OptionalZca {
  using Kind = PreprocessingKind;

  bool enabled{false};
  Zca zca{};

  void add_to(Plan& plan) const {
    if (enabled) plan.add(zca);
  }

  /// Defined apart, so that the eigenvalue solver is compiled once for all backends.
  [[nodiscard]] Result<std::vector<float>> fit(const Samples& samples,
                                               const ChannelStatistics* statistics,
                                               const Tally& tally = {}) const;
};

}  // namespace cli
