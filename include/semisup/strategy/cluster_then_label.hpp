#pragma once

#include <semisup/classical/clusterers.hpp>
#include <semisup/strategy/wrapping/wrapper.hpp>

namespace semisup {

template <class Clusters, class Fitted>
struct Clustering {
  Clusters clusters;
  /// A classifier for every cluster that has labels.
  std::vector<std::optional<Learned<Fitted>>> local;
};

/// Averages over some clusterings.
template <class Clusters, class Fitted>
struct ClusteredModel {
  using Clustering = semisup::Clustering<Clusters, Fitted>;

  /// It breaks ties between clusterings, and tempers a cluster whose few labels all agree.
  static constexpr float global_vote = 0.3F;

  /// Fitted to all labels. It stands in for a cluster that has none.
  Learned<Fitted> global;
  std::vector<Clustering> clusterings{};

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    const Result<Matrix> overall = global.predict_proba(features);
    SEMISUP_TRY(overall);
    Matrix sum = global_vote * static_cast<float>(clusterings.size()) * *overall;
    for (const auto& [clusters, local] : clusterings) {
      const auto members = members_by_group(clusters.assign(features), std::ssize(local));
      for (std::size_t cluster = 0; cluster < local.size(); ++cluster) {
        const auto& own = local[cluster];
        const Result<Matrix> part = own ? own->predict_proba(features.select(members[cluster]))
                                        : picked_rows(*overall, members[cluster]);
        SEMISUP_TRY(part);
        for (Index at = 0; const int row : members[cluster]) sum.row(row) += part->row(at++);
      }
    }
    return normalized_rows(std::move(sum));
  }
};

/// Clusters all rows, then fits a classifier to the labeled rows of each cluster.
struct ClusterThenLabel {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;
  static constexpr bool distributes = true;

  /// Unset: one for every 2.5 labels, but no fewer than the classes and no more than the root of
  /// the rows.
  std::optional<int> clusters{};
  /// Clusterings from different starts, whose predictions are averaged. Unset: 12, or 1 for a
  /// network.
  std::optional<int> repeats{};

  static constexpr auto defaults() {
    return wrapper::defaults().with_defaults(PolicySet{KMeans{}});
  }

  template <class Policies>
  static consteval bool check() {
    constexpr bool groups = Clusterer<PolicyOf<Policies, ClustererKind>>;
    static_assert(
        groups,
        "semisup: a clusterer's cluster(features, count, context) must give a Result with "
        "an object that has assign(features).");
    return groups && wrapper::check<Policies>();
  }

  template <class Policies>
  using ModelOf =
      ClusteredModel<ValueOf<decltype(std::declval<PolicyOf<Policies, ClustererKind>>().cluster(
                         Features{}, 2, std::declval<Context&>()))>,
                     wrapper::FittedOf<Policies>>;

  template <class Policies, class Model = ModelOf<Policies>>
  Result<Solution<Model>> solve(const Task& task, const Policies& policies) const {
    const auto classifier = wrapper::classifier(policies);
    const Index rows = task.features.rows();
    const auto root = static_cast<int>(std::sqrt(static_cast<double>(rows)));
    const int suited = larger(
        smaller(static_cast<int>(std::ssize(task.labeled.rows) * 2 / 5), root), task.classes);
    // With no pool there is nothing to learn from clusters.
    const int count = task.unlabeled.empty() ? 1 : clusters.value_or(suited);
    const int runs = repeats.value_or(wrapper::is_slow(classifier) ? 1 : 12);
    SEMISUP_TRY(first_error(check_count("clusters", count, smaller<Index>(rows, 1 << 16)),
                            check_count("repeats", runs, 1000)));

    auto global = task.learn(classifier, task.labeled);
    SEMISUP_TRY(global);
    Model model{std::move(*global)};
    const Features labeled = task.features.select(task.labeled.rows);
    for (int run = 0; run < runs; ++run) {
      auto found =
          policies.template get<ClustererKind>().cluster(task.features, count, task.context);
      SEMISUP_TRY(found);
      typename Model::Clustering clustering{std::move(*found), {}};
      for (const auto& members : members_by_group(clustering.clusters.assign(labeled), count)) {
        auto& local = clustering.local.emplace_back();
        if (members.empty() || count == 1) continue;
        Lesson lesson;
        for (const int at : members) lesson.add(task.labeled.rows[at], task.labeled.classes[at]);
        auto learned = task.learn(classifier, lesson);
        SEMISUP_TRY(learned);
        local.emplace(std::move(*learned));
      }
      model.clusterings.push_back(std::move(clustering));
      SEMISUP_TRY(task.context.report("clustering", run, runs, 0));
    }
    return Solution<Model>{std::move(model)};
  }
};

}  // namespace semisup
