#include <set>

#include "points.hpp"

namespace semisup::test::classical {

/// What one call of a classifier's fit() was given. A row is known by its first value.
struct SeenLesson {
  std::multiset<float> rows;
  std::vector<int> classes;
  std::vector<float> weights;
};

/// A user's classifier: logistic regression that keeps a record of its lessons.
struct Recorder {
  using Kind = ModelKind;
  std::vector<SeenLesson>* lessons;

  [[nodiscard]] Result<LinearModel> fit(const Examples& examples) const {
    SeenLesson& seen = lessons->emplace_back();
    for (Index row = 0; row < examples.rows.rows(); ++row) {
      seen.rows.insert(examples.rows.dense()(row, 0));
    }
    seen.classes.assign(examples.classes.begin(), examples.classes.end());
    seen.weights.assign(examples.weights.begin(), examples.weights.end());
    return LogisticRegression{.c = 1.F}.fit(examples);
  }
};

struct Recorded {
  Points points = blobs({.gap = 3});
  std::vector<SeenLesson> lessons;

  template <class Selection>
  Outcome self_train(SelfTraining strategy, Selection selection) {
    return required(run(points.data(), {unscaled}, strategy, selection, Recorder{&lessons}));
  }

  /// Each lesson is the one before, and `added` rows that it did not hold.
  static void check_growth(std::span<const SeenLesson> seen, std::size_t added) {
    for (std::size_t round = 1; round < seen.size(); ++round) {
      const auto& rows = seen[round].rows;
      BOOST_TEST(std::ranges::includes(rows, seen[round - 1].rows));
      BOOST_TEST(rows.size() == seen[round - 1].rows.size() + added);
      BOOST_TEST((std::ranges::adjacent_find(rows) == rows.end()));
    }
  }
};

BOOST_FIXTURE_TEST_SUITE(wrappers, Recorded)

BOOST_AUTO_TEST_CASE(self_training_with_a_threshold_follows_the_textbook) {
  const Outcome outcome = self_train({.rounds = 4}, AboveThreshold{0.8F});
  std::vector<Label> known = points.labels;
  Matrix probabilities;
  for (int round = 0; round <= 4; ++round) {
    Lesson lesson;
    for (int row = 0; const Label& label : known) {
      if (label) lesson.add(row, *label);
      ++row;
    }
    const Features rows{points.rows};
    Context context;
    const Examples examples{rows.select(lesson.rows), lesson.classes, lesson.weights, 3, context};
    probabilities = required(LogisticRegression{.c = 1.F}.fit(examples)).predict_proba(rows);
    BOOST_TEST(lessons.at(round).rows.size() == lesson.rows.size());
    for (int row = 0; row < 180; ++row) {
      const int best = best_column(probabilities, row);
      if (!known[row] && probabilities(row, best) > 0.8F) known[row] = best;
    }
  }
  BOOST_TEST(near(values_of(outcome.posterior), values_of(picked_rows(probabilities, outcome.rows)),
                  1e-3));
}

BOOST_AUTO_TEST_CASE(exactly_the_chosen_rows_leave_the_pool) {
  self_train({.per_round = 10, .rounds = 5}, TopK{});
  BOOST_TEST(lessons.size() == 6U);
  check_growth(lessons, 10);
}

BOOST_AUTO_TEST_CASE(top_k_takes_the_most_confident_and_top_per_class_fills_quotas) {
  Matrix probabilities(5, 2);
  probabilities << 0.6F, 0.4F, 0.9F, 0.1F, 0.3F, 0.7F, 0.8F, 0.2F, 0.45F, 0.55F;
  const std::vector guesses{0, 0, 1, 0, 1};
  const std::vector shares{0.5F, 0.5F};
  const auto chosen = [&](auto selection, const std::vector<int>& taken) {
    std::vector<int> positions = counting(5);
    std::vector<int> counters(2);
    const std::span<int> rows = selection.choose(
        {{probabilities.data(), 5, 2}, guesses, 2, shares, taken, positions, counters});
    std::ranges::sort(rows);
    return std::vector(rows.begin(), rows.end());
  };
  BOOST_TEST(equal(chosen(TopK{}, {0, 0}), {1, 3}));
  BOOST_TEST(equal(chosen(TopPerClass{}, {0, 0}), {1, 2}));
  BOOST_TEST(equal(chosen(TopPerClass{}, {2, 0}), {2, 4}));
}

BOOST_AUTO_TEST_CASE(a_threshold_that_admits_nothing_ends_the_run_and_says_so) {
  const Outcome outcome = self_train({}, AboveThreshold{1});
  BOOST_TEST(lessons.size() == 1U);
  BOOST_TEST(!outcome.remarks.used_unlabeled);
  BOOST_TEST(outcome.says("supervised"));
}

BOOST_AUTO_TEST_CASE(confidence_weights_relabel_the_pool_and_keep_the_given_labels) {
  points.labels[4] = 2;
  self_train({.rounds = 3}, ConfidenceWeighted{});
  BOOST_TEST_REQUIRE(lessons.size() == 4U);
  check_growth(std::span{lessons}.subspan(1), 0);
  const SeenLesson& last = lessons.back();
  BOOST_TEST(last.rows.size() == 180U);
  BOOST_TEST(last.classes[4] == 2);
  BOOST_TEST(std::ranges::count(last.weights, 1.F) == 13);
  BOOST_TEST(std::ranges::min(last.weights) > 1.F / 3);
  BOOST_TEST((last.weights != lessons[1].weights));
}

BOOST_AUTO_TEST_CASE(each_view_learns_from_the_other_on_its_own_columns) {
  // View 1 is noise, and view 0 parts the classes fully.
  points = blobs({.gap = 20});
  points.rows.leftCols(3) = normal_noise(180, 3, 1);
  const std::vector views{1, 1, 1, 0, 0, 0};
  const auto wrong_lessons = [&](bool agreement) {
    std::vector<SeenLesson> strong;
    std::vector<SeenLesson> weak;
    required(run({view(points.rows), points.labels, {}, views}, {unscaled},
                 CoTraining{8, 4, agreement}, TopK{}, Recorder{&strong},
                 SecondView{Recorder{&weak}}));
    BOOST_TEST_REQUIRE(weak.size() == 5U);
    check_growth(weak, 8);
    const auto wrong = [&](const SeenLesson& lesson, int column) {
      std::vector<int> surplus = filled(3, 0);
      for (const int k : lesson.classes) ++surplus[k];
      for (int row = 0; row < 180; ++row) {
        if (lesson.rows.contains(points.rows(row, column))) --surplus[points.truth[row]];
      }
      return std::ranges::max(surplus);
    };
    BOOST_TEST(wrong(weak.back(), 0) == 0);
    return wrong(strong.back(), 3);
  };
  BOOST_TEST(wrong_lessons(true) == 0);
  BOOST_TEST(wrong_lessons(false) > 0);
}

BOOST_AUTO_TEST_CASE(a_classifier_never_sees_an_absent_class) {
  Context context;
  const Features rows{points.rows};
  const auto probabilities = [&](const Lesson& lesson) {
    return required(
        required(learn(Recorder{&lessons}, rows, lesson, 3, context)).predict_proba(rows));
  };
  BOOST_TEST(probabilities({{0, 1}, {1, 1}, {1, 1}}).col(1).minCoeff() == 1);
  BOOST_TEST(lessons.empty());
  const Matrix two = probabilities({{0, 179}, {0, 2}, {1, 1}});
  BOOST_TEST((two.col(1).maxCoeff() == 0 && two(179, 2) > 0.5F));
  BOOST_TEST(equal(lessons.at(0).classes, {0, 1}));
}

BOOST_AUTO_TEST_CASE(a_network_serves_as_a_classifier_of_dense_rows) {
  points = blobs({.gap = 6});
  // The policies that a wrapper gives a bare network, so that the docs' example shares its code.
  const NetworkClassifier network{Supervised{.steps = 100}, Mlp{.width = 16}, Sgd{}, CosineRate{},
                                  StrongAugmentation{},     EigenCpu{}};
  const Trainer trainer{SelfTraining{}, network};
  const auto fit = required(trainer.fit(points.data()));
  BOOST_TEST(share_alike(fit.labels(), picked(points.truth, fit.unlabeled_rows())) > 0.95);
  const Features sparse = sparse_copy(points.rows);
  BOOST_TEST(refuses_data(trainer.fit({sparse.samples(), points.labels}), "sparse"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
