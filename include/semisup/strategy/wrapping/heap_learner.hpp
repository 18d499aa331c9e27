#pragma once

#include <semisup/classical/pool.hpp>
#include <semisup/strategy/wrapping/pool_shares.hpp>
#include <semisup/training/resources.hpp>

// What self-training and co-training work with in fit().
namespace semisup {

/// A classifier, and the rows that it has been taught. ArenaLearner does the same with no heap.
template <class Classify>
class HeapLearner {
 public:
  Lesson lesson;
  LearnedBy<Classify> model{};

  HeapLearner(Classify classifier, const Task& task, Features features)
      : lesson{task.labeled},
        classifier_{std::move(classifier)},
        task_{task},
        features_{std::move(features)} {}

  void teach(int row, int class_position, float weight) { lesson.add(row, class_position, weight); }
  void forget_guesses() { lesson = task_.labeled; }

  Status learn() {
    auto learned =
        semisup::learn(classifier_, features_, lesson, task_.classes, task_.context, &model);
    SEMISUP_TRY(learned);
    model = std::move(*learned);
    return {};
  }

  /// The result lasts until the next call.
  Result<MatrixView<float>> guess(std::span<const int> rows) {
    Result<Matrix> guesses = task_.predict(model, features_, rows);
    SEMISUP_TRY(guesses);
    guesses_ = std::move(*guesses);
    return matrix_view(guesses_);
  }

 private:
  Classify classifier_;
  const Task& task_;
  Features features_;
  Matrix guesses_;
};

/// Calls `body(pool)` with the task's unlabeled rows.
template <class Policies, class Body>
Status with_pool(const Task& task, const Policies& policies, Pace pace, const Body& body) {
  HostBlock memory;
  auto pool = provide(memory, OwnArena{}, [&](Arena& arena) {
    return Pool{arena, policies.template get<SelectionKind>(),
                static_cast<int>(task.unlabeled.size()), task.classes};
  });
  SEMISUP_TRY(pool);
  SEMISUP_TRY(pool->start(task.unlabeled, pace, policies.template get<ClassPriorKind>().weights,
                          [&](auto shares) -> Status {
                            const Result<std::vector<float>> guessed = pool_shares(task);
                            SEMISUP_TRY(guessed);
                            std::ranges::copy(*guessed, shares.begin());
                            return {};
                          }));
  SEMISUP_TRY(body(*pool));
  if (pool->was_of_no_use()) {
    task.context.remarks.used_unlabeled = false;
    task.context.note("no unlabeled row was selected, so the result is a supervised one");
  }
  return {};
}

}  // namespace semisup
