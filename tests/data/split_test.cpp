#include <semisup/data/split.hpp>

#include "../support/checks.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(split_tests)

/// Classes 2, 5 and 9, with 3, 20 and 77 rows.
std::vector<int> skewed_truth() {
  std::vector<int> truth(100, 9);
  std::fill_n(truth.begin(), 23, 5);
  std::fill_n(truth.begin(), 3, 2);
  return truth;
}

std::vector<int> kept_of_each_class(int count, std::uint64_t seed) {
  const std::vector<int> truth = skewed_truth();
  const std::vector<Label> labels = required(draw_labels(truth, count, seed));
  BOOST_TEST(std::ranges::equal(
      labels, truth, [](Label label, int right) { return label.value_or(right) == right; }));
  const auto kept = [&](int number) {
    return static_cast<int>(std::ranges::count(labels, number));
  };
  return {kept(2), kept(5), kept(9)};
}

BOOST_AUTO_TEST_CASE(a_draw_is_as_balanced_as_the_classes_allow) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    BOOST_TEST(equal(kept_of_each_class(3, seed), {1, 1, 1}));
    BOOST_TEST(equal(kept_of_each_class(23, seed), {3, 10, 10}));
    BOOST_TEST(equal(kept_of_each_class(100, seed), {3, 20, 77}));
    std::vector<int> uneven = kept_of_each_class(7, seed);
    std::ranges::sort(uneven);
    BOOST_TEST(equal(uneven, {2, 2, 3}));
  }
}

BOOST_AUTO_TEST_CASE(the_seed_decides_the_draw) {
  const auto drawn = [](std::uint64_t seed) {
    return required(draw_labels(skewed_truth(), 9, seed));
  };
  BOOST_TEST((drawn(1) == drawn(1)));
  BOOST_TEST((drawn(1) != drawn(2)));
}

BOOST_AUTO_TEST_CASE(impossible_draws_are_named) {
  BOOST_TEST(refuses_option(draw_labels(skewed_truth(), 101, 0), "only 100 rows"));
  BOOST_TEST(refuses_option(draw_labels(skewed_truth(), 2, 0), "too few for 3 classes"));
  BOOST_TEST(refuses_option(draw_labels(skewed_truth(), -1, 0), "too few"));
}

BOOST_AUTO_TEST_CASE(the_error_is_in_percent) {
  const std::array truth{1, 2, 3, 4};
  BOOST_TEST(required(error_percent(std::array{1, 2, 4, 4}, truth)) == 25);
  BOOST_TEST(refuses_data(error_percent(std::array{1}, truth), "1 guesses against 4 labels"));
  BOOST_TEST(refuses_data(error_percent({}, {}), "0 labels"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
