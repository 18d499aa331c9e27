#pragma once

#include <semisup/classical/pool.hpp>
#include <semisup/classical/wrapper.hpp>

namespace semisup {

/// A classifier on some of the features.
template <class Fitted>
struct ViewModel {
  std::vector<int> columns;
  Learned<Fitted> learned{};

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    return learned.predict_proba(features.select_columns(columns));
  }
};

/// Predicts with the product of two views' probabilities.
template <class First, class Second>
struct TwoViewModel {
  ViewModel<First> first;
  ViewModel<Second> second;
  /// The classes' shares of the lessons. Both views have learned them, and they must count once.
  Eigen::RowVectorXf shares;

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    const Result<Matrix> a = first.predict_proba(features);
    const Result<Matrix> b = second.predict_proba(features);
    SEMISUP_TRY(first_error(a, b));
    // Views that rule out each other's class still leave those two ahead.
    constexpr float floor = 1e-12F;
    return normalized_rows(
        (((a->array() + floor) * (b->array() + floor)).rowwise() / shares.array()).matrix());
  }
};

/// Two classifiers see different columns, and each teaches the other its most confident guesses
/// (Blum and Mitchell 1998). Dataset::views sets view 0 against the rest; with one view, the first
/// half of the columns is set against the second.
struct CoTraining {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;

  /// Rows that each view teaches in a round. Unset: enough to take 90% of the pool in `rounds`.
  std::optional<int> per_round{};
  /// The most rounds. Unset: as for SelfTraining, but 10 in place of 20.
  std::optional<int> rounds{};
  /// Teach only rows on which both views agree, so that a weak view cannot spoil a strong one.
  bool agreement{true};

  static auto defaults() {
    return wrapper::defaults().with_defaults(
        PolicySet{SecondView{SameModel{}}, TopPerClass{}, ClassPrior{}});
  }

  template <class Policies>
  static auto second_classifier(const Policies& policies) {
    const auto& model = policies.template get<SecondViewKind>().model;
    if constexpr (std::same_as<decltype(model), const SameModel&>) {
      return wrapper::classifier(policies);
    } else {
      return wrapper::classifier(model, policies);
    }
  }

  template <class Policies>
  static consteval bool check() {
    using Second = decltype(PolicyOf<Policies, SecondViewKind>::model);
    if constexpr (!std::same_as<Second, SameModel>) {
      if (!wrapper::check_model<Second>()) return false;
    }
    return wrapper::check<Policies>() && check_selection<Policies>();
  }

  template <class Policies, class Model = TwoViewModel<
                                wrapper::FittedOf<Policies>,
                                FittedBy<decltype(second_classifier(std::declval<Policies>()))>>>
  Result<Solution<Model>> solve(const Task& task, const Policies& policies) const {
    if (task.features.columns() < 2) return invalid_data("co-training needs two or more columns");
    const auto columns = split_columns(task);
    Learner first{wrapper::classifier(policies), task, columns[0]};
    Learner second{second_classifier(policies), task, columns[1]};
    const bool slow = wrapper::is_slow(first.classifier) || wrapper::is_slow(second.classifier);
    auto pool = Pool<PolicyOf<Policies, SelectionKind>>::make(
        task, policies.template get<SelectionKind>(), policies.template get<ClassPriorKind>(),
        {per_round, rounds, slow ? 4 : 10, 2});
    SEMISUP_TRY(pool);
    SEMISUP_TRY(first_error(first.learn(task), second.learn(task)));

    for (int round = 0; round < pool->rounds() && !pool->rows().empty(); ++round) {
      const Result<Matrix> a = first.guess(pool->rows());
      const Result<Matrix> b = second.guess(pool->rows());
      SEMISUP_TRY(first_error(a, b));
      std::vector<int> eligible = counting(a->rows());
      std::erase_if(eligible, [&](int at) {
        return agreement && best_column(*a, at) != best_column(*b, at);
      });
      SEMISUP_TRY(pool->take(*a, eligible, second.lesson));
      SEMISUP_TRY(pool->take(*b, eligible, first.lesson));
      if (!pool->end_round()) break;
      SEMISUP_TRY(first_error(first.learn(task), second.learn(task)));
      SEMISUP_TRY(task.context.report("co-training", round, pool->rounds(),
                                      (mean_doubt(*a) + mean_doubt(*b)) / 2, pool->taken_shares()));
    }
    const std::vector<float> shares = shares_of(first.lesson.classes, task.classes);
    return Solution<Model>{{std::move(first.model), std::move(second.model),
                            Eigen::RowVectorXf::Map(shares.data(), task.classes)}};
  }

 private:
  template <class Classify>
  struct Learner {
    Classify classifier;
    ViewModel<FittedBy<Classify>> model;
    Features features;
    Lesson lesson;

    Learner(Classify given, const Task& task, const std::vector<int>& columns)
        : classifier{std::move(given)},
          model{columns},
          features{task.features.select_columns(columns)},
          lesson{task.labeled} {}

    Status learn(const Task& task) {
      auto learned =
          semisup::learn(classifier, features, lesson, task.classes, task.context, &model.learned);
      SEMISUP_TRY(learned);
      model.learned = std::move(*learned);
      return {};
    }

    [[nodiscard]] Result<Matrix> guess(std::span<const int> rows) const {
      return model.learned.predict_proba(features.select(rows));
    }
  };

  static std::vector<std::vector<int>> split_columns(const Task& task) {
    const auto [lowest, highest] = std::ranges::minmax(task.views);
    if (lowest == highest) {
      task.context.note(
          "no views were given, so the first half of the columns is set against the second");
    }
    std::vector<int> side;
    side.reserve(task.views.size());
    for (const int view : task.views) {
      side.push_back(
          (lowest == highest ? 2 * side.size() >= task.views.size() : view > lowest) ? 1 : 0);
    }
    return members_by_group(side, 2);
  }
};

}  // namespace semisup
