#pragma once

#include <semisup/fast_preset.hpp>
#include <semisup/io/checkpoints.hpp>
#include <semisup/observe/history.hpp>

#include "any_method.hpp"
#include "processes.hpp"

namespace cli {

struct NetworkOptions {
  Saas saas{};
  Supervised supervised{};
  /// The name of a method in `methods`, or empty.
  std::string saas_consistency{};
  AnyMethod methods{};
  Gan gan{};
  Budget budget{};
  AnyOptimizer optimizer{};
  AnySchedule schedule{};
  Sgd final_optimizer{};
  AnySchedule final_schedule{};
  AnyProjection projection{};
  PosteriorLoss loss{};
  StrongAugmentation augmentation{};
  OptionalZca whitening{};

  /// For `--preset fast`, which is completed once the data is read.
  bool fast{false};
  std::optional<double> minutes{};
  std::vector<std::function<void(StrongAugmentation&)>> augmentation_flags{};
};

struct ClassifierOptions {
  LogisticRegression logistic{};
  LinearSvm svm{};
  GaussianMixture gaussian{};
  MultinomialMixture multinomial{};
  Scaling scaling{};
};

struct ClassicalOptions {
  SelfTraining self_training{};
  CoTraining co_training{};
  std::string selection{"top-per-class"};
  AboveThreshold threshold{};
  Em em{};
  ClusterThenLabel cluster_then_label{};
  bool gaussian_clusters{false};
  KMeans k_means{};
  Tsvm tsvm{};
  LabelSpreading spreading{};
  Harmonic harmonic{};
  Poisson poisson{};
  GraphSmoothing smoothing{};
  Graph graph{};
  ClassPrior prior{};
};

/// The policies of one training, as the flags gave them. The names choose among them.
struct Training {
  std::string strategy{};
  /// Its name may also be a classifier's, or empty for a strategy with no model.
  AnyNetwork model{};
  NetworkOptions network{};
  ClassifierOptions classifier{};
  ClassicalOptions classical{};
  std::uint64_t seed{0};
  int threads{0};
  Processes processes{};

  bool quiet{false};
  std::optional<RecordHistory> history{};
  Checkpoints checkpoints{};
  std::optional<StepTimer> timer{};

  [[nodiscard]] bool is(std::initializer_list<std::string_view> strategies) const {
    return std::ranges::count(strategies, strategy) > 0;
  }

  [[nodiscard]] bool has_network() const { return AnyNetwork::is_named(model.name); }
  [[nodiscard]] bool has_budget() const {
    return is({"gan"}) || std::ranges::count(AnyMethod::names(), strategy) > 0;
  }
  [[nodiscard]] bool needs_network() const { return is({"saas"}) || has_budget(); }
  [[nodiscard]] bool trains_one_network() const {
    return has_network() && (needs_network() || is({"supervised"}));
  }
  /// Of the consistency loss, if there is one.
  [[nodiscard]] const std::string& method_name() const {
    return is({"saas"}) ? network.saas_consistency : strategy;
  }
  [[nodiscard]] bool spreads_labels() const {
    return is({"label-spreading", "harmonic", "poisson"});
  }
  [[nodiscard]] bool uses_graph() const { return spreads_labels() || is({"graph-smoothing"}); }

  [[nodiscard]] bool distributes() const {
    static_assert(!(can_distribute<LabelSpreading> || can_distribute<Harmonic> ||
                    can_distribute<Poisson> || can_distribute<GraphSmoothing> ||
                    can_distribute<CoTraining> || can_distribute<Tsvm>));
    return !uses_graph() && !is({"co-training", "tsvm"});
  }

  /// With SaaS's consistency loss, as in saas-vat.
  [[nodiscard]] std::string whole_strategy() const {
    return is({"saas"}) && !method_name().empty() ? strategy + "-" + method_name() : strategy;
  }

  [[nodiscard]] std::string name() const {
    return model.name.empty() ? whole_strategy() : whole_strategy() + " (" + model.name + ")";
  }
};

}  // namespace cli
