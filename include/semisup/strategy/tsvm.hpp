#pragma once

#include <semisup/classical/classical_family.hpp>
#include <semisup/classical/nystrom.hpp>
#include <semisup/model/linear_svm.hpp>
#include <semisup/strategy/wrapping/pool_shares.hpp>

namespace semisup {

struct KernelSvmModel {
  /// Unset for the linear kernel.
  std::optional<NystromMap> map{};
  Learned<LinearModel> svm{};

  SEMISUP_ON_DEMAND
  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    return svm.predict_proba(map ? (*map)(features) : features);
  }
};

/// The transductive SVM (Joachims 1999; Sindhwani and Keerthi 2006) moves the boundary away from
/// unlabeled rows. By turns it gives them the labels of least loss that have the pool's class
/// shares, and fits the SVM again, while their weight rises.
struct Tsvm {
  using Kind = StrategyKind;
  using Family = ClassicalFamily;

  enum class Kernel : std::uint8_t { linear, rbf };

  Kernel kernel{Kernel::linear};
  /// The final weight of all unlabeled rows, over that of all labeled ones.
  float unlabeled_weight{4.F};
  /// The weight doubles from each stage to the next.
  int stages{8};
  /// A stage ends when a turn changes no more than this share of the labels.
  float tolerance{2e-3F};
  int max_turns{100};
  /// For Kernel::rbf. Unset: 1 over the rows' variance.
  std::optional<float> gamma{};
  /// For Kernel::rbf: the rows that span its features.
  int landmarks{400};

  static auto defaults() { return PolicySet{LinearSvm{}, ClassPrior{}}; }

  template <class Policies>
  static consteval bool check() {
    constexpr bool svm = std::same_as<PolicyOf<Policies, ModelKind>, LinearSvm>;
    static_assert(svm, "semisup: Tsvm's model must be LinearSvm{}.");
    return svm;
  }

  template <class Policies>
  Result<Solution<KernelSvmModel>> solve(const Task& given, const Policies& policies) const {
    SEMISUP_TRY(check_options());
    KernelSvmModel model;
    Task task = given;
    if (kernel == Kernel::rbf) {
      const float width =
          gamma.value_or(static_cast<float>(1 / ColumnMoments{task.features}.spread()));
      Result<NystromMap> map =
          NystromMap::fit(task.features, landmarks, width, task.context.next_key());
      SEMISUP_TRY(map);
      task.features = model.map.emplace(std::move(*map))(task.features);
    }
    const auto shares = pool_shares(task, policies.template get<ClassPriorKind>().weights);
    SEMISUP_TRY(shares);
    auto svm = anneal(task, policies.template get<ModelKind>(), *shares);
    SEMISUP_TRY(svm);
    model.svm = std::move(*svm);
    return Solution<KernelSvmModel>{std::move(model)};
  }

 private:
  [[nodiscard]] Status check_options() const {
    if (!is_positive(unlabeled_weight)) return invalid_option("unlabeled_weight must be above 0");
    if (!within(tolerance, 0, 1)) return invalid_option("tolerance must be from 0 to 1");
    if (gamma && !is_positive(*gamma)) return invalid_option("gamma must be above 0");
    return first_error(check_count("stages", stages, 30),
                       check_count("max_turns", max_turns, max_steps),
                       check_count("landmarks", landmarks, 4096));
  }

  template <class Svm>
  Result<LearnedBy<Svm>> anneal(const Task& task, const Svm& svm,
                                std::span<const float> shares) const {
    Result<LearnedBy<Svm>> learned = task.learn(svm, task.labeled);
    if (!learned || task.unlabeled.empty()) return learned;
    const Features pool = task.features.select(task.unlabeled);
    const auto pool_size = static_cast<float>(pool.rows());
    std::vector<int> labels = cheapest_labels(*learned, pool, shares);

    for (int stage = 0; stage < stages; ++stage) {
      const float weight = std::ldexp(unlabeled_weight, stage + 1 - stages) *
                           static_cast<float>(task.labeled.rows.size()) / pool_size;
      float changed = 1;
      for (int turn = 0; turn < max_turns && changed > tolerance; ++turn) {
        Lesson lesson = task.labeled;
        for (std::size_t at = 0; at < labels.size(); ++at)
          lesson.add(task.unlabeled[at], labels[at], weight);
        learned = task.learn(svm, lesson, &*learned);
        SEMISUP_TRY(learned);
        const std::vector<int> before =
            std::exchange(labels, cheapest_labels(*learned, pool, shares));
        changed = std::inner_product(labels.begin(), labels.end(), before.begin(), 0.F, std::plus{},
                                     std::not_equal_to{}) /
                  pool_size;
      }
      if (changed > tolerance) task.context.not_converged("the transductive SVM", "max_turns");
      SEMISUP_TRY(task.context.report("annealing", stage, stages, changed,
                                      shares_of(labels, task.classes)));
    }
    return learned;
  }

  SEMISUP_ON_DEMAND
  static std::vector<int> cheapest_labels(const Learned<LinearModel>& svm, const Features& pool,
                                          std::span<const float> shares) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): every lesson holds all classes.
    Matrix scores = svm.fitted->scores(pool);
    // What a row's loss falls by when it changes from outside a class to inside.
    for (float& score : std::span(scores.data(), scores.size())) {
      const float outside = LinearSvm::hinge(-score);
      const float inside = LinearSvm::hinge(score);
      score = outside * outside - inside * inside;
    }
    match_shares(scores, shares);
    return best_columns(scores);
  }
};

}  // namespace semisup
