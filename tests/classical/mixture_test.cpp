#include "points.hpp"

namespace semisup::test::classical {

inline constexpr Covariance covariances[] = {Covariance::spherical, Covariance::diagonal,
                                             Covariance::tied, Covariance::full};

/// For one and several components, with estimated and with fixed class shares.
template <class Model>
void check_objective_never_falls(const Dataset& data, Model model) {
  for (const int components : {1, 3}) {
    for (const ClassPrior& prior : {ClassPrior{}, ClassPrior{{1, 2, 5}}}) {
      model.components = components;
      const Em em{.unlabeled_weight = 0.5F, .tolerance = 0, .max_steps = 25};
      const auto losses = required(run(data, {}, em, model, prior)).losses;
      BOOST_TEST_REQUIRE(losses.size() == 25U);
      BOOST_TEST(losses.back() < losses.front() - 1e-3F);
      for (std::size_t step = 1; step < losses.size(); ++step) {
        BOOST_TEST(losses[step] <= losses[step - 1] + 2e-6F * (1 + std::abs(losses[step])));
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE(mixtures)

BOOST_AUTO_TEST_CASE(the_objective_of_em_never_falls) {
  const Points points = blobs({.gap = 2.5F});
  for (const Covariance covariance : covariances) {
    BOOST_TEST_CONTEXT("covariance " << static_cast<int>(covariance)) {
      check_objective_never_falls(points.data(), GaussianMixture{.covariance = covariance});
    }
  }
  const Points counts = texts({60, 60, 60}, {1, 1, 1});
  const Features sparse = sparse_copy(counts.rows);
  check_objective_never_falls({sparse.samples(), counts.labels}, MultinomialMixture{});
}

BOOST_AUTO_TEST_CASE(gaussian_densities_follow_their_formula) {
  // Mean (1, 2); variances 5 and 2, whose mean is 3.5; covariance 3.
  Matrix rows(4, 2);
  rows << 4, 4, -2, 0, 2, 2, 0, 2;
  const double ridge = 0.2 * 3.5;
  const auto shrunk = [&](double variance) { return (4 * (variance + ridge) + 2 * 3.5) / 6; };
  for (const Covariance covariance : covariances) {
    const double xx = shrunk(covariance == Covariance::spherical ? 3.5 : 5);
    const double yy = shrunk(covariance == Covariance::spherical ? 3.5 : 2);
    const double xy = covariance >= Covariance::tied ? 4 * 3.0 / 6 : 0;
    const double determinant = xx * yy - xy * xy;
    const double distance = (9 * yy - 2 * 6 * xy + 4 * xx + ridge * (xx + yy)) / determinant;
    const auto estimator = required(GaussianMixture{1, covariance, 0.2F}.estimator(Features{rows}));
    const Matrix got = required(estimator.estimate(Matrix::Ones(4, 1))).log_density(Features{rows});
    BOOST_TEST(near(got(0, 0), -std::log(2 * pi) - (std::log(determinant) + distance) / 2, 1e-5));
  }
}

BOOST_AUTO_TEST_CASE(every_covariance_gains_from_the_pool) {
  const Points points = blobs({.sizes = {200, 200, 200}, .labeled = {2, 2, 2}, .gap = 4.5F});
  for (const Covariance covariance : covariances) {
    const GaussianMixture model{.covariance = covariance};
    const double alone = points.accuracy(required(run(points.data(), {}, Supervised{}, model)));
    BOOST_TEST(points.accuracy(balancing("", Em{}, model)(points.data())) > alone + 0.01);
  }
}

BOOST_AUTO_TEST_CASE(several_components_describe_a_class_in_two_parts) {
  Points points = Points::noise({50, 50, 50, 50}, {4, 4, 4, 4}, 2, 0);
  // The corners of a square, with opposite ones in one class.
  for (Index row = 0; row < 200; ++row) {
    int& k = points.truth[row];
    points.rows(row, 0) += k < 2 ? 8 : 0;
    points.rows(row, 1) += k % 3 == 0 ? 8 : 0;
    k %= 2;
    if (points.labels[row]) points.labels[row] = k;
  }
  const auto accuracy = [&](int components) {
    const GaussianMixture model{components, Covariance::spherical};
    return points.accuracy(balancing("", Em{}, model)(points.data()));
  };
  BOOST_TEST(accuracy(1) < 0.8);
  BOOST_TEST(accuracy(2) > 0.98);
}

BOOST_AUTO_TEST_CASE(a_multinomial_model_takes_only_counts) {
  Points points = texts();
  const Method em = balancing("", Em{}, MultinomialMixture{});
  const Outcome outcome = em(points.data());
  BOOST_TEST(points.accuracy(outcome) > 0.98);
  points.rows(70, 3) = -1;
  BOOST_TEST(refuses_data(em.run(points.data(), {}), "column 3 has a negative value"));
  BOOST_TEST(refuses_data(outcome.predict_proba(view(points.rows)), "negative value"));
}

BOOST_AUTO_TEST_CASE(gaussian_clusters_serve_cluster_then_label) {
  const Points points = blobs({.sizes = {200, 200, 200}, .labeled = {3, 3, 3}, .gap = 5});
  const Outcome outcome = required(run(points.data(), {}, ClusterThenLabel{}, GaussianClusters{}));
  BOOST_TEST(points.accuracy(outcome) > points.accuracy(baseline(points.data())));
}

BOOST_AUTO_TEST_CASE(k_means_takes_the_steps_of_plain_lloyd) {
  // Bounds rule out many rows in few columns, and hardly any in many.
  for (const auto& [count, columns] : {std::pair{1, 3}, {5, 3}, {40, 3}, {150, 3}, {40, 30}}) {
    const Matrix rows = normal_noise(700, columns);
    Matrix plain = rows.topRows(count);
    std::vector<int> nearest = filled(700, 0);
    for (int step = 0; step <= 15; ++step) {
      Matrix sums = Matrix::Zero(count, columns);
      std::vector<float> sizes = filled(count, 0.F);
      for (int row = 0; row < 700; ++row) {
        float least = largest_float;
        for (int k = 0; k < count; ++k) {
          float distance = 0;
          for (int j = 0; j < columns; ++j) distance += std::pow(rows(row, j) - plain(k, j), 2.F);
          if (distance < least) nearest[row] = k;
          least = std::min(least, distance);
        }
        sums.row(nearest[row]) += rows.row(row);
        ++sizes[nearest[row]];
      }
      for (int k = 0; k < count; ++k) plain.row(k) = sums.row(k) / sizes[k];
    }
    for (const Features& features : {Features{rows}, sparse_copy(rows)}) {
      Centers centers{features.select(counting(count))};
      refine_centers(features, centers, 15, 0);
      BOOST_TEST(equal(centers.assign(features), nearest));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
