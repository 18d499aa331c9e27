#pragma once

#include <semisup/classical/arena_family.hpp>
#include <semisup/classical/pool.hpp>
#include <semisup/strategy/wrapping/wrapper.hpp>

// What self-training and co-training work with in fit_in().
namespace semisup::in_arena {

/// A network, or a NetworkClassifier.
template <class Model>
concept Network = NetworkModel<Model> || requires(const Model model) { model.trainer(); };

/// Whether a wrapper strategy can run on these with no heap.
template <class Policies>
concept Wraps =
    Network<PolicyOf<Policies, ModelKind>> && !Pool<PolicyOf<Policies, SelectionKind>>::revises;

/// The most that a trainer needs as the pool's rows get labels.
template <class Train>
constexpr Result<std::uint64_t> learner_bytes(const Train& trainer, Problem problem) {
  problem.labeled += problem.unlabeled;
  problem.validation = 0;
  return trainer.workspace_bytes(problem);
}

/// A network, and the rows that it has been taught.
template <class Train>
class Learner {
 public:
  using Fit = ValueOf<decltype(std::declval<Train>().fit_in({}, {}))>;

  struct Buffers {
    std::span<Label> labels;
    std::span<std::byte> workspace;

    constexpr Buffers(Arena& arena, const Problem& problem, std::uint64_t bytes)
        : labels{arena.take_span<Label>(problem.labeled + problem.unlabeled)},
          workspace{arena.take_span<std::byte>(static_cast<Index>(bytes))} {}
  };

  /// `guesses` has room for the whole pool.
  template <class Policies>
  Learner(const Train& trainer, const Buffers& buffers, Task<Policies>& task,
          const Samples& samples, MatrixView<float> guesses)
      : trainer_{trainer},
        buffers_{buffers},
        samples_{samples},
        classes_{task.results.classes},
        guesses_{guesses},
        seed_{task.next_seed()} {
    std::uninitialized_copy(task.data.labels.begin(), task.data.labels.end(),
                            buffers.labels.begin());
  }

  void teach(int row, int class_position, float /*weight*/) {
    buffers_.labels[row] = classes_[class_position];
  }

  Status learn() {
    fit_ = trainer_.fit_in(buffers_.workspace, {samples_, buffers_.labels}, {.seed = seed_++});
    return first_error(fit_);
  }

  /// The result lasts until the next call.
  Result<MatrixView<float>> guess(std::span<const int> rows) {
    guesses_.rows = static_cast<int>(rows.size());
    SEMISUP_TRY(predict_rows(*fit_, samples_, rows, guesses_));
    return guesses_;
  }

  /// After learn() has succeeded.
  [[nodiscard]] Fit take_fit() { return std::move(*fit_); }

 private:
  const Train& trainer_;
  Buffers buffers_;
  Samples samples_;
  std::span<const int> classes_;
  MatrixView<float> guesses_;
  std::uint64_t seed_;
  Result<Fit> fit_{invalid_option("nothing has been learned")};
};

/// With no heap there is no graph to count the pool's classes on, so the labels' shares stand in.
template <class Select, class Policies>
Status start_pool(Pool<Select>& pool, const Task<Policies>& task, Pace pace) {
  return pool.start(task.results.unlabeled_rows, pace, task.prior(), [&](std::span<float> shares) {
    write_label_shares(task.data.labels, task.results.classes, shares);
    return Status{};
  });
}

}  // namespace semisup::in_arena
