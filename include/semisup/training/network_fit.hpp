#pragma once

#include <semisup/training/predictor.hpp>
#include <semisup/training/resources.hpp>
#include <semisup/training/shared_rows.hpp>
#include <tuple>
#include <vector>

namespace semisup {

/// A trained network. It refers to neither the trainer nor the training data.
///
/// Prediction uses buffers inside the fit, so one thread at a time may predict.
template <class Engine>
class NetworkFit {
 public:
  struct Inferred {
    std::span<const int> rows;
    const int* labels;
    const float* probabilities;
  };

  NetworkFit(Resources<Engine> resources, const Predictor<Engine>& model, Inferred inferred)
      : resources_{std::move(resources)}, model_{model}, inferred_{inferred} {}

  /// Puts all ranks' unlabeled rows in the place of this rank's.
  Status gather(Ranks ranks, const Problem& problem, std::span<const Label> labels) {
    const int pool = problem.unlabeled;
    HostBlock block;
    const auto arrays = provide(block, OwnArena{}, [&](Arena& arena) {
      return std::tuple{arena.take_span<int>(pool), arena.take<int>(pool),
                        arena.take_matrix<float>(pool, problem.classes)};
    });
    SEMISUP_TRY(arrays);
    const auto [rows, guesses, posterior] = *arrays;
    gather_rows(ranks, problem.share, pool, problem.classes, inferred_.probabilities,
                posterior.data);
    for (int row = 0, member = 0; member < pool; ++row) {
      if (labels[row]) continue;
      rows[member] = row;
      guesses[member] = model_.most_likely(posterior[member]);
      ++member;
    }
    inferred_ = {rows, guesses, posterior.data};
    resources_.gathered = std::move(block);
    return {};
  }

  /// The class numbers that had labels, in rising order. Columns of probabilities follow it.
  [[nodiscard]] std::span<const int> classes() const {
    return {model_.class_numbers, static_cast<std::size_t>(model_.classes)};
  }

  /// The rows that had no label, in rising order. labels() and posterior() follow it.
  [[nodiscard]] std::span<const int> unlabeled_rows() const { return inferred_.rows; }

  [[nodiscard]] std::span<const int> labels() const {
    return {inferred_.labels, inferred_.rows.size()};
  }

  /// The final model's probabilities for the unlabeled rows.
  [[nodiscard]] Eigen::Map<const Matrix> posterior() const {
    return {inferred_.probabilities, std::ssize(inferred_.rows), model_.classes};
  }

  /// Parameters and running statistics, as FitOptions::initial_weights takes them.
  [[nodiscard]] std::vector<float> weights() {
    const Layout& layout = model_.network.layout();
    std::vector<float> values(static_cast<std::size_t>(layout.parameters + layout.statistics));
    resources_.engine.download(values.data(), model_.weights, std::ssize(values));
    return values;
  }

  /// The layers and weights, in the memory of engine().
  [[nodiscard]] const Predictor<Engine>& predictor() const { return model_; }
  [[nodiscard]] Engine& engine() const { return resources_.engine; }

  /// Needs no heap. `labels` has one entry for each sample.
  Status predict(const Samples& samples, std::span<int> labels) {
    return run(samples, std::ssize(labels), 1, [&](int row, RowView<const float> probabilities) {
      labels.data()[row] = model_.most_likely(probabilities);
    });
  }

  /// Needs no heap. `out` takes a row of probabilities for each sample.
  Status predict_proba(const Samples& samples, std::span<float> out) {
    return run(samples, std::ssize(out), model_.classes,
               [&](Index row, RowView<const float> probabilities) {
                 std::copy(probabilities.begin(), probabilities.end(),
                           out.data() + row * model_.classes);
               });
  }

  Result<std::vector<int>> predict(const Samples& samples) {
    std::vector<int> labels(static_cast<std::size_t>(samples.rows));
    SEMISUP_TRY(predict(samples, labels));
    return labels;
  }

  Result<Matrix> predict_proba(const Samples& samples) {
    Matrix probabilities(samples.rows, model_.classes);
    SEMISUP_TRY(predict_proba(
        samples, {probabilities.data(), static_cast<std::size_t>(probabilities.size())}));
    return probabilities;
  }

 private:
  template <class Body>
  Status run(const Samples& samples, Index room, int per_row, const Body& body) {
    SEMISUP_TRY(first_error(check_predictable(samples, model_.shape), check_dense(samples),
                            check_room(samples, room, per_row)));
    const auto resident = resources_.engine.make_resident(samples);
    SEMISUP_TRY(resident);
    return model_.for_each_prediction(resources_.engine, resident->samples,
                                      {nullptr, static_cast<int>(samples.rows)}, body);
  }

  /// Even reading from a backend changes its queue.
  mutable Resources<Engine> resources_;
  Predictor<Engine> model_;
  Inferred inferred_;
};

}  // namespace semisup
