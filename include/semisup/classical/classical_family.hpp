#pragma once

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/classical/arena_family.hpp>
#include <semisup/classical/classical_fit.hpp>
#include <semisup/classical/scaling.hpp>
#include <semisup/classical/task.hpp>
#include <semisup/core/communicator.hpp>
#include <semisup/data/digest.hpp>
#include <semisup/model/networks.hpp>
#include <semisup/training/fit_options.hpp>
#include <semisup/training/resources.hpp>

namespace semisup {

/// Whether the trainer's model, or its second one, is a network.
template <class Policies>
consteval bool has_network() {
  bool found = false;
  if constexpr (Policies::template has<ModelKind>)
    found |= NetworkModel<PolicyOf<Policies, ModelKind>>;
  if constexpr (Policies::template has<SecondViewKind>) {
    found |= NetworkModel<decltype(PolicyOf<Policies, SecondViewKind>::model)>;
  }
  return found;
}

/// Fits with any strategy that works on a matrix of features: scales the samples, hands the
/// strategy's `solve(task, policies)` a Task, and wraps its Solution.
class ClassicalFamily {
 public:
  static constexpr auto defaults() { return PolicySet{EigenCpu{}, Scaling{}, SingleProcess{}}; }

  template <class Policies>
  static consteval bool check() {
    constexpr bool runs =
        has_network<Policies>() || std::same_as<PolicyOf<Policies, BackendKind>, EigenCpu>;
    static_assert(runs,
                  "semisup: only networks run on a GPU, and this trainer has none; remove the "
                  "backend.");
    return runs;
  }

  /// Ranks split the work, but each holds all the rows.
  static constexpr Result<Share> share(const Problem& /*problem*/, const auto& /*policies*/) {
    return Share{};
  }

  template <class Policies>
  static constexpr Result<std::uint64_t> workspace_bytes(
      [[maybe_unused]] const Problem& problem, [[maybe_unused]] const Policies& policies) {
    if constexpr (in_arena::Runs<Policies>) {
      return in_arena::workspace_bytes(problem, policies);
    } else {
      return invalid_option("this trainer takes its memory from the heap, not from an arena");
    }
  }

  template <class Policies>
  static auto fit(const Dataset& data, const Problem& problem, Policies& policies,
                  const FitOptions& options, std::span<std::byte> arena, Ranks /*ranks*/) {
    static_assert(in_arena::Runs<Policies>,
                  "semisup: this trainer takes its memory from the heap (docs/embedded.md lists "
                  "those that do not); call fit(), not fit_in().");
    if constexpr (in_arena::Runs<Policies>) {
      const Status checked = check_options(options);
      return checked ? in_arena::fit(data, problem, policies, options, arena) : checked.error();
    } else {
      return Status{};
    }
  }

  template <class Policies>
  using SolutionOf = ValueOf<decltype(std::declval<PolicyOf<Policies, StrategyKind>>().solve(
      std::declval<const Task&>(), std::declval<const Policies&>()))>;

  template <class Policies>
  static auto fit(const Dataset& data, const Problem& problem, Policies& policies,
                  const FitOptions& options, OwnArena /*arena*/, Ranks ranks)
      -> Result<ClassicalFit<decltype(SolutionOf<Policies>::model)>> {
    using Fit = ClassicalFit<decltype(SolutionOf<Policies>::model)>;
    SEMISUP_TRY(check_options(options));
    SEMISUP_TRY(HostBlock::check_fits(least_bytes(data, problem)));
    const Result<int> threads = thread_count(policies.template get<BackendKind>());
    SEMISUP_TRY(threads);
    const ThreadScope scope{*threads};
    const ThreadScope common{fewest_threads(ranks)};
    if constexpr (is_distributed<Policies>) SEMISUP_TRY(check_same(ranks, data, options.seed));

    const auto& strategy = policies.template get<StrategyKind>();
    Scaler scaler = policies.template get<ScalingKind>().fit(
        data, [&](int view) { return wants_raw<Policies>(view); });
    std::vector<int> classes;
    for_each_class(data.labels, [&](int number) { classes.push_back(number); });
    NoState state;
    const auto observe = [&](const auto& notify) {
      return ranks.agree(ranks.is_first() ? notify() : Status{});
    };
    Context context{options.seed, [&](const Progress& progress) {
                      return observe([&] { return notify_epoch(policies, progress, state); });
                    }};
    context.ranks = ranks;
    context.remarks.used_unlabeled = problem.unlabeled > 0;
    Task task{scaler(data.samples), scaler.feature_views(), problem.classes, {}, {}, context};
    sort_rows(data.labels, classes, task);

    SEMISUP_TRY(observe([&] { return notify_start(policies, state); }));
    auto solution = strategy.solve(task, std::as_const(policies));
    if (ranks.is_first()) notify_finish(policies);
    SEMISUP_TRY(solution);
    Result<Matrix> posterior = Matrix(0, problem.classes);
    if (std::optional<Matrix>& given = solution->posterior; given) {
      posterior = std::move(*given);
    } else if (problem.unlabeled > 0) {
      posterior = task.predict(solution->model, task.features, task.unlabeled);
    }
    SEMISUP_TRY(posterior);
    SEMISUP_TRY(Fit::check_finite(*posterior));
    return Fit{{std::move(scaler), std::move(solution->model), std::move(classes), *threads,
                std::move(task.unlabeled), std::move(*posterior), std::move(solution->unreached),
                std::move(context.remarks)}};
  }

 private:
  static Status check_options(const FitOptions& options) {
    if (options.initial_weights.empty()) return {};
    return invalid_option("initial_weights is for strategies that train one network");
  }

  /// The ranks must get the same bits from the work that each does for itself.
  static int fewest_threads(Ranks ranks) {
    int fewest = ThreadScope::threads();
    for (int rank = 0; rank < ranks.share().ranks; ++rank)
      fewest = smaller(fewest, ranks.value_of(rank, ThreadScope::threads()));
    return fewest;
  }

  template <class Model>
  static constexpr bool takes_raw = wants_raw_values<Model> || NetworkModel<Model>;

  template <class Policies>
  static bool wants_raw([[maybe_unused]] int view) {
    if constexpr (Policies::template has<SecondViewKind>) {
      using Second = decltype(PolicyOf<Policies, SecondViewKind>::model);
      if (view > 0 && !std::same_as<Second, SameModel>) return takes_raw<Second>;
    }
    if constexpr (Policies::template has<ModelKind>)
      return takes_raw<PolicyOf<Policies, ModelKind>>;
    return false;
  }

  /// Every strategy holds the features twice, and a few matrices of scores.
  static std::uint64_t least_bytes(const Dataset& data, const Problem& problem) {
    const Index width = data.samples.is_sparse() ? 0 : problem.shape.size();
    return sizeof(float) * data.samples.rows * (2 * width + Index{3} * problem.classes);
  }

  template <class Backend>
  static Result<int> thread_count(const Backend& backend) {
    if constexpr (std::same_as<Backend, EigenCpu>) {
      SEMISUP_TRY(backend.make_engine());
      return backend.threads;
    } else {
      return 0;
    }
  }

  static void sort_rows(std::span<const Label> labels, std::span<const int> classes, Task& task) {
    for (int row = 0; row < std::ssize(labels); ++row) {
      if (const Label& label = labels[row]) {
        task.labeled.add(
            row, static_cast<int>(std::ranges::lower_bound(classes, *label) - classes.begin()));
      } else {
        task.unlabeled.push_back(row);
      }
    }
  }
};

}  // namespace semisup
