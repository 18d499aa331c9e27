#include "points.hpp"

namespace semisup::test::classical {

inline Scaler fitted_scaler(const Samples& samples, std::span<const int> views = {}) {
  return Scaling{}.fit({samples, {}, {}, views}, [](int /*view*/) { return false; });
}

inline std::vector<double> scaled_variances(const Matrix& rows) {
  return ColumnMoments{fitted_scaler(view(rows))(view(rows))}.variance;
}

BOOST_AUTO_TEST_SUITE(feature_scaling)

BOOST_AUTO_TEST_CASE(columns_in_one_unit_keep_their_proportions) {
  Matrix rows = normal_noise(500, 9);
  rows.col(0) *= 3;
  const auto variances = scaled_variances(rows);
  BOOST_TEST(near(variances[0] / variances[1], 9, 2));
  BOOST_TEST(near(std::accumulate(variances.begin(), variances.end(), 0.0), 1, 1e-3));
}

BOOST_AUTO_TEST_CASE(columns_in_mixed_units_are_evened_out_despite_a_mistyped_value) {
  Matrix rows = normal_noise(500, 9);
  rows.col(0) *= 1000;
  rows(7, 1) = 1e9F;
  const auto variances = scaled_variances(rows);
  BOOST_TEST(near(variances[0] / variances[2], 1, 0.5));
  BOOST_TEST(near(variances[1] / variances[2], 1.5, 1));
}

BOOST_AUTO_TEST_CASE(text_beside_numbers_stays_sparse_and_each_view_weighs_the_same) {
  Matrix rows = texts().rows;
  rows.rightCols(2) = 1e4F * normal_noise(180, 2).array() + 1e6F;
  std::vector<int> views = filled(298, 0);
  views.resize(300, 1);
  const Features sparse = sparse_copy(rows);
  const Scaler scaler = fitted_scaler(sparse.samples(), views);
  const Features scaled = scaler(sparse.samples());
  BOOST_TEST_REQUIRE(scaled.is_sparse());
  BOOST_TEST(scaled.sparse().nonZeros() == sparse.sparse().nonZeros());
  const ColumnMoments moments{scaled};
  BOOST_TEST(near(moments.variance[298] + moments.variance[299], 0.5, 1e-3));
  BOOST_TEST(near(moments.spread(), 1, 1e-3));
  BOOST_TEST(scaler(view(rows)).is_sparse());
}

BOOST_AUTO_TEST_CASE(a_column_first_seen_at_prediction_does_no_harm) {
  Points points = blobs();
  points.rows.col(5).setZero();
  const Outcome outcome = baseline(points.data());
  points.rows.col(5).setOnes();
  const Matrix predicted = required(outcome.predict_proba(view(points.rows)));
  BOOST_TEST(
      near(values_of(picked_rows(predicted, outcome.rows)), values_of(outcome.posterior), 1e-6));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
