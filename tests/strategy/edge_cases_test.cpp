#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(edge_case_tests)

BOOST_AUTO_TEST_CASE(class_numbers_with_gaps_come_back_as_given) {
  constexpr std::array numbers{INT32_MAX, 7, 5000};
  ToyData data;
  for (std::size_t row = 0; row < data.truth.size(); ++row) {
    data.truth[row] = numbers[row % 3];
    if (data.labels[row]) data.labels[row] = data.truth[row];
  }
  auto fit = required(QuickSaas{}.fit(data.dataset()));
  BOOST_TEST(equal(fit.classes(), {7, 5000, INT32_MAX}));
  BOOST_TEST(data.unlabeled_error(fit) < 3);
  BOOST_TEST(*error_percent(required(fit.predict(data.samples())), data.truth) < 3);
}

BOOST_AUTO_TEST_CASE(labels_and_posterior_follow_the_unlabeled_rows) {
  ToyData data{{.rows = 12, .labeled = 12}};
  data.labels[0] = data.labels[4] = data.labels[11] = unlabeled;
  auto fit = required(QuickSaas{}.fit(data.dataset()));
  BOOST_TEST(equal(fit.unlabeled_rows(), {0, 4, 11}));
  BOOST_TEST(equal(fit.labels(), {0, 1, 2}));
  const Matrix all = required(fit.predict_proba(data.samples()));
  BOOST_TEST(rows_are_probabilities(all));
  for (int member = 0; member < 3; ++member) {
    BOOST_TEST(fit.posterior().row(member).isApprox(all.row(fit.unlabeled_rows().data()[member])));
  }
}

BOOST_AUTO_TEST_CASE(default_options_take_fewer_rows_than_a_batch) {
  const ToyData data{{.rows = 5, .labeled = 3, .noise = 0.1F}};
  const auto fit = required(QuickSaas{.strategy = {}}.fit(data.dataset()));
  BOOST_TEST(equal(fit.labels(), {0, 1}));
}

BOOST_AUTO_TEST_CASE(one_unlabeled_row_and_a_last_batch_of_one) {
  for (const int rows : {10, 26}) {
    const ToyData data{{.rows = rows, .noise = 0.1F}};
    BOOST_TEST(data.unlabeled_error(required(QuickSaas{}.fit(data.dataset()))) == 0);
  }
}

BOOST_AUTO_TEST_CASE(a_hundred_classes) {
  const ToyData data{{.shape = {1, 1, 32}, .classes = 100, .rows = 400, .labeled = 200}};
  QuickSaas run{.model = network_of<Mlp{.depth = 0}>};
  run.strategy.start_steps = 300;
  const auto fit = required(run.fit(data.dataset()));
  BOOST_TEST(rows_are_probabilities(fit.posterior()));
  BOOST_TEST(data.unlabeled_error(fit) < 5);
}

BOOST_AUTO_TEST_CASE(identical_rows_give_finite_probabilities) {
  for (const ToyOptions& options : {ToyOptions{}, toy_images}) {
    ToyData data{options};
    std::ranges::fill(data.values, 0);
    BOOST_TEST(rows_are_probabilities(required(QuickSaas{}.fit(data.dataset())).posterior()));
  }
}

BOOST_AUTO_TEST_CASE(columns_may_be_constant_or_in_any_unit) {
  ToyData data{{.shape = {1, 1, 20}}};
  for (std::size_t k = 0; k < data.values.size(); ++k) {
    const float value = data.values[k];
    data.values[k] = std::array{5.F, value * 1e25F, value * 1e-20F, value + 1e5F}[k % 4];
  }
  BOOST_TEST(data.unlabeled_error(required(QuickSaas{}.fit(data.dataset()))) < 3);
}

BOOST_AUTO_TEST_CASE(a_signal_one_pixel_high_trains_a_convolutional_network) {
  const ToyData data{{.shape = {1, 48, 3}}};
  BOOST_TEST(data.unlabeled_error(required(QuickSaas{.model = tiny_cnn}.fit(data.dataset()))) < 5);
}

BOOST_AUTO_TEST_CASE(a_prediction_does_not_depend_on_its_batch) {
  const ToyData data;
  auto fit = required(QuickSaas{}.fit(data.dataset()));
  const Matrix all = required(fit.predict_proba(data.samples()));
  const std::span<const float> values{data.values};
  BOOST_TEST(required(fit.predict_proba(view(values.last(6), data.shape))).isApprox(all.row(89)));
  BOOST_TEST(required(fit.predict(view(values.first(0), data.shape))).empty());
}

BOOST_AUTO_TEST_CASE(bytes_floats_and_doubles_give_the_same_model) {
  ToyData data;
  for (float& value : data.values) value = std::round(128 + 25 * value);
  const std::vector<std::uint8_t> bytes(data.values.begin(), data.values.end());
  const Eigen::MatrixXd columns = Eigen::Map<Matrix>{data.values.data(), 90, 6}.cast<double>();
  const Values expected = widened(QuickSaas{}.weights(data.dataset()));
  for (const Samples& samples : {view(bytes, data.shape), view(columns)}) {
    BOOST_TEST(near(widened(QuickSaas{}.weights({samples, data.labels})), expected, 1e-3));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
