#include "points.hpp"

namespace semisup::test::classical {

BOOST_AUTO_TEST_SUITE(every_classical_strategy)

BOOST_AUTO_TEST_CASE(labels_the_pool_and_new_rows_with_probabilities) {
  const Points points = blobs();
  const Points fresh = blobs({.seed = 1});
  for_each_method([&](const Method& method) {
    const Outcome outcome = method(points.data());
    BOOST_TEST(outcome.rows.size() == 168U);
    BOOST_TEST(points.accuracy(outcome) > 0.98);
    BOOST_TEST(rows_are_probabilities(outcome.posterior));
    BOOST_TEST((outcome.remarks.converged && outcome.remarks.used_unlabeled));
    const Matrix predicted = required(outcome.predict_proba(view(fresh.rows)));
    BOOST_TEST(rows_are_probabilities(predicted));
    BOOST_TEST(share_alike(best_columns(predicted), fresh.truth) > 0.98);
    BOOST_TEST(required(outcome.predict_proba(view(fresh.rows.topRows(0)))).rows() == 0);
    BOOST_TEST(refuses_data(outcome.predict_proba(view(fresh.rows.leftCols(2))), "shape"));
  });
}

BOOST_AUTO_TEST_CASE(the_same_seed_and_threads_give_the_same_bits) {
  // Enough rows to be shared out among threads.
  const Points points = blobs({.sizes = {300, 300}, .labeled = {5, 5}, .gap = 3});
  for_each_method([&](const Method& method) {
    const Outcome first = method(points.data(), {.seed = 5, .threads = 3});
    BOOST_TEST((first.posterior == method(points.data(), {.seed = 5, .threads = 3}).posterior));
    BOOST_TEST(share_alike(first.labels, method(points.data(), {.seed = 5}).labels) > 0.99);
  });
}

BOOST_AUTO_TEST_CASE(a_trainer_can_fit_twice_and_its_seed_matters) {
  const Points points = blobs({.gap = 2});
  const Trainer trainer{ClusterThenLabel{}};
  const Matrix first = required(trainer.fit(points.data())).posterior();
  BOOST_TEST((first != required(trainer.fit(points.data(), {.seed = 1})).posterior()));
  BOOST_TEST((first == required(trainer.fit(points.data())).posterior()));
}

BOOST_AUTO_TEST_CASE(sparse_and_dense_storage_agree) {
  for (const Points& points : {texts(), blobs({.gap = 4})}) {
    const Features sparse = sparse_copy(points.rows);
    std::vector<Method> methods = all_methods();
    // The default covariance depends on the storage.
    std::erase_if(methods, [](const Method& method) { return method.name == std::string{"EM"}; });
    methods.push_back(balancing("EM", Em{}, GaussianMixture{.covariance = Covariance::diagonal}));
    methods.push_back(
        balancing("RBF", Tsvm{.kernel = Tsvm::Kernel::rbf, .landmarks = 40}, LinearSvm{}));
    for_each_method(
        [&](const Method& method) {
          const Outcome from_dense = method(points.data());
          const Outcome from_sparse = method({sparse.samples(), points.labels});
          BOOST_TEST(share_alike(from_dense.labels, from_sparse.labels) > 0.98);
          for (const Outcome* fit : {&from_dense, &from_sparse}) {
            BOOST_TEST((required(fit->predict_proba(sparse.samples())) ==
                        required(fit->predict_proba(view(points.rows)))));
          }
        },
        methods);
  }
}

BOOST_AUTO_TEST_CASE(double_input_agrees_with_float_even_at_an_offset_that_float_cannot_hold) {
  const Points points = blobs({.gap = 4});
  const Eigen::MatrixXd wide = points.rows.cast<double>();
  const Eigen::MatrixXd far = wide.array() + 1e10;
  for_each_method([&](const Method& method) {
    const Outcome narrow = method(points.data());
    BOOST_TEST((narrow.posterior == method({view(wide), points.labels}).posterior));
    BOOST_TEST(share_alike(narrow.labels, method({view(far), points.labels}).labels) > 0.98);
  });
}

BOOST_AUTO_TEST_CASE(mixed_units_do_as_well_as_one_unit) {
  Points points = blobs();
  points.rows.col(0) *= 1e6F;
  points.rows.col(1) *= 1e-6F;
  points.rows.col(4) *= 1e-3F;
  for_each_method(
      [&](const Method& method) { BOOST_TEST(points.accuracy(method(points.data())) > 0.97); });
  const Setup as_a_whole{.scaling = {Scaling::Method::whole}};
  BOOST_TEST(points.accuracy(baseline(points.data(), as_a_whole)) < 0.8);
}

BOOST_AUTO_TEST_CASE(class_numbers_with_gaps_come_back_as_given) {
  Points points = blobs();
  for (int& k : points.truth) k = 7000 - 3000 * k;
  for (Label& label : points.labels) {
    if (label) label = 7000 - 3000 * *label;
  }
  for_each_method(
      [&](const Method& method) { BOOST_TEST(points.accuracy(method(points.data())) > 0.98); });
}

BOOST_AUTO_TEST_CASE(a_label_that_its_neighbors_contradict_is_kept) {
  Points points = blobs();
  points.labels[10] = 2;
  for_each_method([&](const Method& method) {
    BOOST_TEST(std::ranges::count(method(points.data()).rows, 10) == 0);
  });
  const auto fit = required(Trainer{LabelSpreading{}}.fit(points.data()));
  BOOST_TEST(fit.model().probabilities(10, 2) == 1);
}

BOOST_AUTO_TEST_CASE(identical_rows_and_empty_rows_give_finite_results) {
  Points repeated = blobs();
  for (int row = 20; row < 50; ++row) repeated.rows.row(row) = repeated.rows.row(0);
  Points constant = blobs();
  constant.rows.setOnes();
  Points with_empty = texts();
  for (const int row : {0, 30, 31, 100}) with_empty.rows.row(row).setZero();
  const Features sparse = sparse_copy(with_empty.rows);
  for_each_method([&](const Method& method) {
    for (const Dataset& data :
         {repeated.data(), constant.data(), Dataset{sparse.samples(), with_empty.labels}}) {
      const Outcome outcome = method(data);
      BOOST_TEST(rows_are_probabilities(outcome.posterior));
      BOOST_TEST(rows_are_probabilities(required(outcome.predict_proba(data.samples))));
    }
    BOOST_TEST(repeated.accuracy(method(repeated.data())) > 0.95);
  });
}

BOOST_AUTO_TEST_CASE(values_too_large_for_float_give_probabilities_or_an_error) {
  const Points points = blobs({.sizes = {20, 20}, .labeled = {3, 3}});
  const Matrix huge = 1e28F * points.rows;
  for_each_method([&](const Method& method) {
    BOOST_TEST(points.accuracy(method({view(huge), points.labels})) > 0.95);
    const Result<Outcome> raw = method.run({view(huge), points.labels}, {unscaled});
    BOOST_TEST((!raw || rows_are_probabilities(raw->posterior)));
    const Result<Matrix> predicted = method(points.data(), {unscaled}).predict_proba(view(huge));
    BOOST_TEST((!predicted || rows_are_probabilities(*predicted)));
  });
}

BOOST_AUTO_TEST_CASE(no_pool_is_supervised_and_too_few_labels_are_an_error) {
  const Points all = blobs({.sizes = {20, 20}, .labeled = {20, 20}});
  const Points fresh = blobs({.sizes = {20, 20}, .labeled = {0, 0}, .seed = 1});
  const Points one_class = blobs({.labeled = {4, 0, 0}});
  for_each_method([&](const Method& method) {
    const Outcome outcome = method(all.data());
    BOOST_TEST((outcome.labels.empty() && !outcome.remarks.used_unlabeled));
    BOOST_TEST(equal(best_columns(required(outcome.predict_proba(view(fresh.rows)))), fresh.truth));
    BOOST_TEST(refuses_data(method.run(fresh.data(), {}), "no row has a label"));
    BOOST_TEST(refuses_data(method.run(one_class.data(), {}), "one class"));
  });
}

BOOST_AUTO_TEST_CASE(three_rows_are_enough) {
  const Points points = blobs({.sizes = {2, 1}, .labeled = {1, 1}, .gap = 20});
  for_each_method(
      [&](const Method& method) { BOOST_TEST(equal(method(points.data()).labels, {0})); });
}

BOOST_AUTO_TEST_CASE(a_hundred_classes_work) {
  Points points = Points::noise(filled(100, 5), filled(100, 2), 8, 0);
  points.rows = 0.05F * points.rows + picked_rows(normal_noise(100, 8, 1), points.truth);
  for_each_method(
      [&](const Method& method) { BOOST_TEST(points.accuracy(method(points.data())) > 0.7); });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
