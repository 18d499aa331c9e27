#include "points.hpp"

namespace semisup::test::classical {

/// The derivative of a row's loss by each of its scores.
using Slope = Values (*)(Values scores, int label);

inline Values logistic_slope(Values scores, int label) {
  double sum = 0;
  for (const double score : scores) sum += std::exp(score);
  for (double& score : scores) score = std::exp(score) / sum;
  scores[label] -= 1;
  return scores;
}

inline Values squared_hinge_slope(Values scores, int label) {
  for (int k = 0; k < scores.count(); ++k) {
    const double sign = k == label ? 1 : -1;
    scores[k] = -2 * sign * std::max(1 - sign * scores[k], 0.0);
  }
  return scores;
}

/// The largest entry of the gradient of sum(weight * loss) + |W|^2 / (2 c), over the total weight.
inline double steepest_slope(const AffineMap& map, const Matrix& rows, const Lesson& lesson,
                             double c, Slope slope) {
  const Index width = rows.cols();
  Values gradient = Values::zeros((width + 1) * map.outputs);
  for (Index at = 0; at < width * map.outputs; ++at) {
    gradient[at] = map.weights(at / map.outputs, at % map.outputs) / c;
  }
  double total = 0;
  for (std::size_t at = 0; at < lesson.rows.size(); ++at) {
    const auto input = [&](Index j) -> double { return j < width ? rows(lesson.rows[at], j) : 1; };
    Values scores = Values::zeros(map.outputs);
    for (Index j = 0; j <= width; ++j) {
      for (int k = 0; k < map.outputs; ++k) scores[k] += input(j) * map.weights(j, k);
    }
    const Values slopes = slope(scores, lesson.classes[at]);
    for (Index j = 0; j <= width; ++j) {
      for (int k = 0; k < map.outputs; ++k) {
        gradient[j * map.outputs + k] += lesson.weights[at] * input(j) * slopes[k];
      }
    }
    total += lesson.weights[at];
  }
  return relative_error(gradient, Values::zeros(gradient.count())) / total;
}

BOOST_AUTO_TEST_SUITE(linear_models)

BOOST_AUTO_TEST_CASE(reach_a_zero_gradient_on_weighted_rows) {
  // 17 classes take more than one register.
  for (const int classes : {2, 3, 17}) {
    const Points points = blobs({filled(classes, 600 / classes), filled(classes, 0), 3});
    Lesson lesson;
    for (int row = 0; const int k : points.truth) {
      lesson.add(row, k, 0.5F + static_cast<float>(row % 3));
      ++row;
    }
    for (const Features& rows : {Features{points.rows}, sparse_copy(points.rows)}) {
      Context context;
      const Examples examples{rows, lesson.classes, lesson.weights, classes, context};
      const auto logistic = required(LogisticRegression{0.2F, 1e-5F}.fit(examples));
      // Two weight vectors that differ by scikit-learn's one have half its penalty.
      const double c = classes == 2 ? 0.1 : 0.2;
      BOOST_TEST(steepest_slope(logistic.scores, points.rows, lesson, c, logistic_slope) < 2e-5);
      const auto svm = required(LinearSvm{0.2F, 1e-5F}.fit(examples));
      BOOST_TEST(steepest_slope(svm.scores, points.rows, lesson, 0.2, squared_hinge_slope) < 1e-4);
      BOOST_TEST(context.remarks.converged);
    }
  }
}

BOOST_AUTO_TEST_CASE(unscaled_columns_far_from_zero_are_fitted_as_well_as_centered_ones) {
  const Points points = blobs({.labeled = {30, 30, 30}, .gap = 4});
  const Matrix far = points.rows.array() + 1e4F;
  const auto agreement = [&](const auto& model) {
    return share_alike(
        required(run(points.data(), {unscaled}, Supervised{}, model)).labels,
        required(run({view(far), points.labels}, {unscaled}, Supervised{}, model)).labels);
  };
  // The shift rounds the values, so a row on the border may change sides.
  BOOST_TEST(agreement(LinearSvm{}) > 0.97);
  BOOST_TEST(agreement(LogisticRegression{}) > 0.97);
}

BOOST_AUTO_TEST_CASE(the_dual_alone_solves_an_svm_on_text_with_a_free_bias) {
  const Points points = texts({150, 40, 10});
  Lesson lesson;
  for (int row = 0; const int k : points.truth) lesson.add(row++, k, k == 1 ? 2 : 1);
  Context context;
  const AffineMap map = descend_svm_dual(
      {sparse_copy(points.rows), lesson.classes, lesson.weights, 3, context}, 0.01, 1e-6F);
  BOOST_TEST(steepest_slope(map, points.rows, lesson, 0.01, squared_hinge_slope) < 1e-4);
}

BOOST_AUTO_TEST_CASE(wide_rows_get_the_same_probabilities_in_parts_as_alone) {
  Matrix rows = Matrix::Zero(600, 4000);
  const Points points = blobs({.sizes = {200, 200, 200}});
  rows.leftCols(6) = points.rows;
  const auto fit = required(
      Trainer{Supervised{}, LogisticRegression{}, unscaled}.fit({view(rows), points.labels}));
  const Matrix all = required(fit.predict_proba(view(rows)));
  BOOST_TEST(all.bottomRows(196).isApprox(fit.posterior().bottomRows(196)));
  const Features sparse = sparse_copy(rows);
  BOOST_TEST(all.isApprox(required(fit.predict_proba(sparse.samples()))));
  for (const int row : {0, 299, 300, 599})
    BOOST_TEST(all.row(row).isApprox(required(fit.predict_proba(view(rows.row(row))))));
}

BOOST_AUTO_TEST_CASE(tsvm_ends_where_neither_labels_nor_weights_can_improve) {
  const Points points = blobs({.sizes = {65, 145}, .labeled = {5, 5}, .gap = 3});
  const auto fit = required(Trainer{Tsvm{.unlabeled_weight = 2, .tolerance = 0},
                                    LinearSvm{0.3F, 1e-5F}, ClassPrior{{3, 7}}, unscaled}
                                .fit(points.data()));
  BOOST_TEST(fit.remarks().converged);
  const AffineMap map = fit.model().svm.fitted.value_or(LinearModel{}).scores;
  const Matrix scores = map(Features{points.rows});
  // With two classes, the best labels in given shares follow the order of the scores.
  std::vector<int> pool{fit.unlabeled_rows().begin(), fit.unlabeled_rows().end()};
  std::ranges::sort(pool, {}, [&](int row) { return scores(row, 1); });
  Lesson lesson;
  for (int at = 0; at < 200; ++at) lesson.add(pool[at], at < 60 ? 0 : 1, 2.F * 10 / 200);
  for (int row = 0; row < 210; ++row) {
    if (points.labels[row]) lesson.add(row, points.truth[row]);
  }
  BOOST_TEST(steepest_slope(map, points.rows, lesson, 0.3, squared_hinge_slope) < 1e-4);
}

BOOST_AUTO_TEST_CASE(tsvm_moves_the_boundary_into_the_gap) {
  // Two long bands, with labels at opposite ends.
  Points points = Points::noise({100, 100}, {1, 1}, 2, 0);
  for (Index row = 0; const int k : points.truth) {
    points.rows(row, 0) = 0.2F * points.rows(row, 0) + (k == 0 ? -1.F : 1.F);
    ++row;
  }
  points.rows(0, 1) = -0.9F;
  points.rows(100, 1) = 0.9F;
  BOOST_TEST(points.accuracy(required(run(points.data(), {}, Supervised{}, LinearSvm{}))) < 0.9);
  BOOST_TEST(points.accuracy(balancing("", Tsvm{}, LinearSvm{})(points.data())) > 0.99);
}

BOOST_AUTO_TEST_CASE(the_rbf_kernel_parts_what_a_line_cannot) {
  const Points points = rings();
  const Tsvm rbf{.kernel = Tsvm::Kernel::rbf};
  BOOST_TEST(points.accuracy(balancing("", rbf, LinearSvm{})(points.data())) > 0.98);
  BOOST_TEST(points.accuracy(balancing("", Tsvm{}, LinearSvm{})(points.data())) < 0.75);
}

BOOST_AUTO_TEST_CASE(nystrom_features_give_the_kernel) {
  const Matrix rows = normal_noise(200, 2);
  const Matrix mapped =
      required(NystromMap::fit(Features{rows}, 200, 0.5F, {}))(Features{rows}).dense();
  for (Index row = 0; row < 50; ++row) {
    const double kernel = std::exp(-0.5 * (rows.row(row) - rows.row(row + 1)).squaredNorm());
    BOOST_TEST(near(mapped.row(row).dot(mapped.row(row + 1)), kernel, 5e-3));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
