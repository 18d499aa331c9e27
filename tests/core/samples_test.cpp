#include <numeric>
#include <semisup/core/sample_checks.hpp>
#include <span>

#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xview.hpp>

// Since Clang 19, two of this old xtensor's specializations match its own vector equally well.
template <class X, class T, std::size_t N>
struct xt::rebind_container<X, xt::svector<T, N>> {
  using type = xt::svector<X, N>;
};
#endif

#include "../support/checks.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(samples_tests)

Verdict reads(const Samples& samples, Shape shape, const Values& expected) {
  if (const Status checked = check_samples(samples, "samples"); !checked) return succeeds(checked);
  Values seen;
  for (Index row = 0; row < samples.rows; ++row) {
    samples.for_each_value(row, [&](int /*channel*/, auto value) { seen.push_back(value); });
  }
  return samples.shape == shape ? near(seen, expected, 0) : Verdict{false};
}

template <class T>
std::vector<T> counting(std::size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{});
  return values;
}

template <class T>
concept Viewable = requires { view(std::declval<T>(), Shape{}); };

static_assert(Viewable<Matrix&> && Viewable<std::vector<float>&> && Viewable<std::span<float>>);
static_assert(!Viewable<Matrix> && !Viewable<std::vector<float>>, "the view would dangle");

BOOST_AUTO_TEST_CASE(spans_of_each_element_type) {
  const auto bytes = counting<std::uint8_t>(12);
  const auto floats = counting<float>(12);
  const auto doubles = counting<double>(12);
  BOOST_TEST(reads(view(bytes, {3, 1, 2}), {3, 1, 2}, widened(bytes)));
  BOOST_TEST(reads(view(doubles, {1, 1, 4}), {1, 1, 4}, widened(bytes)));
  BOOST_TEST(reads(view(std::span{floats}.last(4), {1, 2, 1}), {1, 2, 1}, {8, 9, 10, 11}));
}

BOOST_AUTO_TEST_CASE(eigen_matrices_in_either_order_and_their_blocks) {
  const auto values = counting<float>(12);
  const Matrix by_rows = Eigen::Map<const Matrix>{values.data(), 3, 4};
  const Eigen::MatrixXf by_columns = by_rows;
  const auto check = [&](const auto& matrix) {
    BOOST_TEST(view(matrix).data == matrix.data());
    BOOST_TEST(reads(view(matrix), {1, 1, 4}, widened(values)));
    BOOST_TEST(reads(view(matrix, {2, 1, 2}), {2, 1, 2}, widened(values)));
    BOOST_TEST(reads(view(matrix.block(1, 1, 2, 2)), {1, 1, 2}, {5, 6, 9, 10}));
    BOOST_TEST(reads(view(matrix.row(1)), {1, 1, 4}, {4, 5, 6, 7}));
    BOOST_TEST(reads(view(matrix.col(2)), {1, 1, 1}, {2, 6, 10}));
    BOOST_TEST(reads(view(matrix.leftCols(2).transpose()), {1, 1, 3}, {0, 4, 8, 1, 5, 9}));
  };
  check(by_rows);
  check(by_columns);
}

BOOST_AUTO_TEST_CASE(xtensor_arrays_of_two_to_four_dimensions) {
  const auto values = counting<float>(24);
  const auto check = [&](const std::vector<std::size_t>& extents, Shape shape) {
    const auto adapted = xt::adapt(values, extents);
    BOOST_TEST(view(adapted).data == values.data());
    BOOST_TEST(reads(view(adapted), shape, widened(values)));
    const xt::xarray<float, xt::layout_type::column_major> by_columns = adapted;
    BOOST_TEST(reads(view(by_columns), shape, widened(values)));
  };
  check({4, 6}, {1, 1, 6});
  check({2, 3, 4}, {3, 4, 1});
  check({2, 2, 3, 2}, {2, 3, 2});
  check({1, 4, 1, 6}, {4, 1, 6});
}

BOOST_AUTO_TEST_CASE(an_xtensor_view_with_an_offset_and_steps) {
  xt::xtensor<double, 2> table{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}};
  BOOST_TEST(view(table).data == table.data());
  BOOST_TEST(
      reads(view(xt::view(table, xt::range(1, 3), xt::range(0, 3, 2))), {1, 1, 2}, {3, 5, 6, 8}));
}

template <class T>
concept ViewableArray = requires { view(std::declval<T>()); };

static_assert(ViewableArray<xt::xarray<float>&> && ViewableArray<const xt::xarray<float>&>);
static_assert(!ViewableArray<xt::xarray<float>> && !ViewableArray<xt::xtensor<float, 2>>,
              "the view would dangle");

BOOST_AUTO_TEST_CASE(unreadable_arrays_are_named) {
  const auto refused = [](const Samples& samples, std::string_view cause) {
    return refuses_data(check_samples(samples, "samples"), cause);
  };
  const auto values = counting<float>(12);
  const Matrix matrix = Matrix::Zero(3, 4);
  BOOST_TEST(refused(view(values, {1, 1, 5}), "not a multiple"));
  BOOST_TEST(refused(view(values, {1, 0, 4}), "not a multiple"));
  BOOST_TEST(refused(view(values, {1 << 30, 1 << 30, 1 << 30}), "not a multiple"));
  BOOST_TEST(refused(view(matrix, {2, 3, 1}), "does not match the length of a row"));
  BOOST_TEST(refused(view(matrix.leftCols(0)), "its shape is 0"));
  const auto line = xt::adapt(values, std::vector<std::size_t>{12});
  BOOST_TEST(refused(view(line), "2, 3 or 4 dimensions"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
