#pragma once

#include <semisup/io/label_file.hpp>
#include <semisup/numeric/dense.hpp>

namespace semisup {

/// A model's two best guesses for one row.
struct Guess {
  int label{};
  float confidence{};
  int runner_up{};
  float runner_up_confidence{};
};

/// `classes` gives the class number of each column.
inline std::vector<Guess> guesses_of(const Matrix& probabilities, std::span<const int> classes) {
  std::vector<Guess> guesses;
  for (Index row = 0; row < probabilities.rows(); ++row) {
    const int best = best_column(probabilities, row);
    int second = best == 0 ? 1 : 0;
    for (int k = 0; k < probabilities.cols(); ++k) {
      if (k != best && probabilities(row, k) > probabilities(row, second)) second = k;
    }
    guesses.push_back(
        {classes[best], probabilities(row, best), classes[second], probabilities(row, second)});
  }
  return guesses;
}

inline std::vector<int> labels_of(std::span<const Guess> guesses) {
  std::vector<int> labels;
  for (const Guess& guess : guesses) labels.push_back(guess.label);
  return labels;
}

/// A guess below `min_confidence` leaves its row without a label.
inline RowLabel row_label(const Guess& guess, float min_confidence,
                          LabelSource source = LabelSource::inferred) {
  if (guess.confidence < min_confidence)
    return {unlabeled, guess.confidence, LabelSource::abstained};
  return {guess.label, guess.confidence, source};
}

/// The positions of the `count` guesses whose best two classes are closest. A label for these
/// teaches most.
inline std::vector<int> least_certain(std::span<const Guess> guesses, Index count) {
  std::vector<int> order = counting(std::ssize(guesses));
  const auto end = order.begin() + smaller(count, std::ssize(order));
  std::ranges::partial_sort(order, end, {}, [&](int at) {
    return std::pair{guesses[at].confidence - guesses[at].runner_up_confidence, at};
  });
  order.erase(end, order.end());
  return order;
}

}  // namespace semisup
