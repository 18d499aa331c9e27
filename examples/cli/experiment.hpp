#pragma once

#include <semisup/io/image_set.hpp>

#include "commands.hpp"

namespace cli {

/// Labeled files, split into what training may see and what only scoring may.
class Experiment {
 public:
  static Result<Experiment> load(const DataChoice& choice, std::uint64_t seed) {
    Result<ImageSet> files = read_image_set(choice.path);
    SEMISUP_TRY(files);
    const Images& all = files->train;
    Experiment experiment;
    experiment.test_ = std::move(files->test).value_or(Images{all.shape});
    if (choice.test) {
      Result<ImageSet> test = read_image_set(*choice.test);
      SEMISUP_TRY(test);
      experiment.test_ = std::move(test->test).value_or(std::move(test->train));
    }
    if (experiment.test_.shape != all.shape) {
      return invalid_data("the test images have shape ", experiment.test_.shape,
                          ", but the training images have ", all.shape);
    }
    SEMISUP_TRY(experiment.split(all, choice, seed));
    return experiment;
  }

  /// The labeled rows come first.
  [[nodiscard]] Dataset dataset(bool with_unlabeled) const {
    const int rows = with_unlabeled ? train_.rows() : labeled_;
    return {train_rows(0, rows),
            std::span{labels_}.first(static_cast<std::size_t>(rows)),
            {validation_.samples(), validation_.labels}};
  }

  struct Scored {
    Samples samples;
    std::span<const int> truth;
  };

  [[nodiscard]] Scored pool() const {
    return {train_rows(labeled_, train_.rows() - labeled_),
            std::span{train_.labels}.subspan(static_cast<std::size_t>(labeled_))};
  }
  [[nodiscard]] Scored test() const { return {test_.samples(), test_.labels}; }

 private:
  [[nodiscard]] Samples train_rows(int first, int count) const {
    const Index size = train_.shape.size();
    return view(
        std::span{train_.pixels.data() + first * size, static_cast<std::size_t>(count * size)},
        train_.shape);
  }

  Status split(const Images& all, const DataChoice& choice, std::uint64_t seed) {
    if (choice.validation >= all.rows()) {
      return invalid_option("--validation ", choice.validation, " leaves none of the ", all.rows(),
                            " rows");
    }
    const auto drawn =
        draw_labels(all.labels, choice.labels.value_or(all.rows() - choice.validation), seed);
    SEMISUP_TRY(drawn);
    std::vector<int> rows;
    std::vector<int> others;
    for (const int row : shuffled_rows(all.rows(), seed, 1)) {
      ((*drawn)[static_cast<std::size_t>(row)] ? rows : others).push_back(row);
    }
    labeled_ = static_cast<int>(rows.size());
    const Index spare = std::ssize(others) - choice.validation;
    const Index pool = choice.unlabeled ? Index{*choice.unlabeled} : larger<Index>(spare, 0);
    if (pool > spare) {
      return invalid_option("the data has ", all.rows(), " rows, too few for ", labeled_,
                            " labeled, ", pool, " unlabeled and ", choice.validation,
                            " validation rows",
                            choice.labels ? "" : "; give --labels to hide some labels");
    }
    rows.insert(rows.end(), others.begin(), others.begin() + pool);
    train_ = all.select(rows);
    validation_ = all.select(std::span{others}.last(static_cast<std::size_t>(choice.validation)));
    labels_.assign(train_.labels.begin(), train_.labels.begin() + labeled_);
    labels_.resize(rows.size(), unlabeled);
    return {};
  }

  Images train_;
  Images validation_;
  Images test_;
  int labeled_{};
  std::vector<Label> labels_;
};

}  // namespace cli
