#pragma once

#include <semisup/classical/two_views.hpp>
#include <semisup/strategy/wrapping/arena_learner.hpp>
#include <semisup/strategy/wrapping/heap_learner.hpp>

namespace semisup {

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

  static constexpr auto defaults() {
    return wrapper::defaults().with_defaults(
        PolicySet{SecondView{SameModel{}}, TopPerClass{}, ClassPriorView{}});
  }

  template <class Policies>
  static constexpr auto second_classifier(const Policies& policies) {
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

  template <class Select, class First, class Second, class Run>
  Status teach(Pool<Select>& pool, First& first, Second& second, const Run& run) const {
    SEMISUP_TRY(first.learn());
    SEMISUP_TRY(second.learn());
    for (int round = 0; round < pool.rounds() && !pool.rows().empty(); ++round) {
      const auto a = first.guess(pool.rows());
      const auto b = second.guess(pool.rows());
      SEMISUP_TRY(first_error(a, b));
      const double doubt = (mean_doubt(*a) + mean_doubt(*b)) / 2;
      for (int member = 0; agreement && member < a->rows; ++member) {
        if (argmax((*a)[member]) != argmax((*b)[member])) pool.bar(member);
      }
      SEMISUP_TRY(pool.take(*a, second));
      SEMISUP_TRY(pool.take(*b, first));
      if (!pool.end_round()) break;
      SEMISUP_TRY(first.learn());
      SEMISUP_TRY(second.learn());
      SEMISUP_TRY(run.report("co-training", round, pool.rounds(), doubt, pool.taken_shares()));
    }
    return {};
  }

  template <class Policies, class Model = TwoViewModel<
                                wrapper::FittedOf<Policies>,
                                FittedBy<decltype(second_classifier(std::declval<Policies>()))>>>
  Result<Solution<Model>> solve(const Task& task, const Policies& policies) const {
    if (task.features.columns() < 2) return invalid_data("co-training needs two or more columns");
    const auto columns = split_columns(task);
    const auto a = wrapper::classifier(policies);
    const auto b = second_classifier(policies);
    HeapLearner first{a, task, task.features.select_columns(columns[0])};
    HeapLearner second{b, task, task.features.select_columns(columns[1])};
    SEMISUP_TRY(with_pool(
        task, policies, pace(wrapper::is_slow(a) || wrapper::is_slow(b)),
        [&, this](auto& pool) { return this->teach(pool, first, second, task.context); }));
    const std::vector<float> shares = shares_of(first.lesson.classes, task.classes);
    return Solution<Model>{{{columns[0], std::move(first.model)},
                            {columns[1], std::move(second.model)},
                            Eigen::RowVectorXf::Map(shares.data(), task.classes)}};
  }

  template <class TrainFirst, class TrainSecond, class Select>
  struct ArenaPlan;

  template <in_arena::Wraps Policies>
    requires requires(const Policies policies) { second_classifier(policies).trainer(); }
  constexpr auto plan(const Problem& problem, const Policies& policies) const {
    auto first = wrapper::classifier(policies).trainer();
    auto second = second_classifier(policies).trainer();
    using Plan = ArenaPlan<decltype(first), decltype(second), PolicyOf<Policies, SelectionKind>>;
    return Plan::make(*this, problem, policies.template get<SelectionKind>(), first, second);
  }

 private:
  [[nodiscard]] constexpr Pace pace(bool slow) const {
    return {per_round, rounds, slow ? 4 : 10, 2};
  }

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

template <class TrainFirst, class TrainSecond, class Select>
struct CoTraining::ArenaPlan {
  using First = in_arena::Learner<TrainFirst>;
  using Second = in_arena::Learner<TrainSecond>;
  using Model = TwoNetworks<typename First::Fit, typename Second::Fit>;

  CoTraining strategy;
  Problem problem;
  Select selection;
  TrainFirst train_first;
  TrainSecond train_second;
  std::uint64_t first_bytes;
  std::uint64_t second_bytes;

  /// A problem does not tell the views' widths, so each gets room for all the columns.
  static constexpr Result<ArenaPlan> make(const CoTraining& strategy, const Problem& problem,
                                          const Select& selection, const TrainFirst& first,
                                          const TrainSecond& second) {
    if (!problem.shape.is_flat() || problem.shape.channels < 2) {
      return invalid_data("co-training in an arena needs flat rows of two or more columns");
    }
    const auto a = in_arena::learner_bytes(first, problem);
    const auto b = in_arena::learner_bytes(second, problem);
    SEMISUP_TRY(first_error(a, b));
    return ArenaPlan{strategy, problem, selection, first, second, *a, *b};
  }

  struct Buffers {
    Pool<Select> pool;
    typename First::Buffers first;
    typename Second::Buffers second;
    MatrixView<float> second_guesses;
    std::span<float> shares;
    std::span<float> one_row;
  };

  constexpr Buffers lay_out(Arena& arena) const {
    return {{arena, selection, problem.unlabeled, problem.classes},
            {arena, problem, first_bytes},
            {arena, problem, second_bytes},
            arena.take_matrix<float>(problem.unlabeled, problem.classes),
            arena.take_span<float>(problem.classes),
            arena.take_span<float>(problem.classes)};
  }

  template <class Task>
  Result<Model> run(Buffers& own, Task& task) const {
    const Result<ColumnRuns> views = ColumnRuns::of(task.data);
    SEMISUP_TRY(views);
    const Samples& samples = task.data.samples;
    First first{train_first, own.first, task, views->first(samples), task.results.posterior};
    Second second{train_second, own.second, task, views->second(samples), own.second_guesses};
    SEMISUP_TRY(in_arena::start_pool(own.pool, task, strategy.pace(true)));
    SEMISUP_TRY(strategy.teach(own.pool, first, second, task));
    in_arena::write_label_shares(own.first.labels, task.results.classes, own.shares);
    return Model{first.take_fit(), second.take_fit(), *views, own.shares, own.one_row};
  }
};

}  // namespace semisup
