#pragma once

#include <semisup/classical/arena_fit.hpp>
#include <semisup/classical/class_prior.hpp>
#include <semisup/core/communicator.hpp>
#include <semisup/core/observer.hpp>
#include <semisup/core/random.hpp>
#include <semisup/data/dataset.hpp>
#include <semisup/training/fit_options.hpp>
#include <semisup/training/resources.hpp>

// How a classical strategy runs with no heap. It reads the samples where they lie, and keeps no
// scaled copy.
//
// The strategy's `plan(problem, policies)` gives a Result with a plan, which has
// `lay_out(arena)`, and `run(what that gave, task)`, which gives a Result with the model.
namespace semisup::in_arena {

template <class Policies>
concept Runs = !is_distributed<Policies> &&
               requires(const PolicyOf<Policies, StrategyKind> strategy, const Policies policies) {
                 strategy.plan(Problem{}, policies);
               };

/// Writes the share of the labels that each of `classes` has.
inline void write_label_shares(std::span<const Label> labels, std::span<const int> classes,
                               std::span<float> shares) {
  const auto total = static_cast<float>(std::ssize(labels) - std::ranges::count(labels, Label{}));
  std::ranges::transform(classes, shares.begin(), [&](int number) {
    return static_cast<float>(std::ranges::count(labels, Label{number})) / total;
  });
}

template <class Policies>
struct Task {
  const Dataset& data;
  /// A strategy may use the posterior's memory while it runs.
  ArenaResults& results;
  Policies& policies;
  RandomKey key;

  [[nodiscard]] std::uint64_t next_seed() {
    ++key.stage;
    return key.bits(0).word[0];
  }

  [[nodiscard]] std::span<const float> prior() const {
    return policies.template get<ClassPriorKind>().weights;
  }

  /// As Context::report().
  Status report(std::string_view phase, int round, int rounds, double loss,
                std::span<const float> class_shares) const {
    NoState state;
    return notify_epoch(policies, Progress::of_round(phase, round, rounds, loss, class_shares),
                        state);
  }
};

template <class Plan>
constexpr auto lay_out(const Problem& problem, const Plan& plan) {
  return [&](Arena& arena) {
    const ArenaResults results{arena, problem};
    return std::pair{results, plan.lay_out(arena)};
  };
}

template <Runs Policies>
constexpr Result<std::uint64_t> workspace_bytes(const Problem& problem, const Policies& policies) {
  const auto plan = policies.template get<StrategyKind>().plan(problem, policies);
  SEMISUP_TRY(plan);
  return measure(lay_out(problem, *plan));
}

template <Runs Policies,
          class Plan = ValueOf<decltype(std::declval<PolicyOf<Policies, StrategyKind>>().plan(
              Problem{}, std::declval<Policies>()))>>
Result<ArenaFit<typename Plan::Model>> fit(const Dataset& data, const Problem& problem,
                                           Policies& policies, const FitOptions& options,
                                           std::span<std::byte> arena) {
  const Result<Plan> plan = policies.template get<StrategyKind>().plan(problem, policies);
  SEMISUP_TRY(first_error(check_dense(data.samples, "fit_in()"), plan));
  HostBlock none;
  auto buffers = provide(none, arena, lay_out(problem, *plan));
  SEMISUP_TRY(buffers);
  ArenaResults& results = buffers->first;
  for_each_class(data.labels,
                 [next = results.classes.begin()](int number) mutable { *next++ = number; });
  for (int row = 0, member = 0; const Label& label : data.labels) {
    if (!label) results.unlabeled_rows[member++] = row;
    ++row;
  }

  NoState state;
  SEMISUP_TRY(notify_start(policies, state));
  Task<Policies> task{data, results, policies, {options.seed, Purpose::order}};
  auto model = plan->run(buffers->second, task);
  notify_finish(policies);
  SEMISUP_TRY(model);
  SEMISUP_TRY(predict_rows(*model, data.samples, results.unlabeled_rows, results.posterior));
  for (int member = 0; int& label : results.labels) {
    label = results.classes[argmax(results.posterior[member++])];
  }
  return ArenaFit{std::move(*model), results};
}

}  // namespace semisup::in_arena
