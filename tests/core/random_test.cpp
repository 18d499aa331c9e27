#include <Random123/philox.h>

#include <numbers>
#include <numeric>
#include <semisup/core/random.hpp>
#include <set>

#include "../support/checks.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(random_tests)

BOOST_AUTO_TEST_CASE(philox_matches_random123) {
  // Each output feeds the next counter and key, so all their bits get exercised.
  philox4x32_ctr_t counter{};
  philox4x32_key_t key{};
  for (int trial = 0; trial < 200; ++trial) {
    const RandomBits ours = philox({{counter.v[0], counter.v[1], counter.v[2], counter.v[3]}},
                                   std::uint64_t{key.v[1]} << 32U | key.v[0]);
    counter = philox4x32_R(10, counter, key);
    BOOST_TEST_REQUIRE(std::ranges::equal(ours.word, counter.v));
    key = {{key.v[1] + counter.v[0], key.v[0] + counter.v[3]}};
  }
}

BOOST_AUTO_TEST_CASE(every_part_of_a_key_changes_the_draw) {
  std::set<std::uint32_t> seen{RandomKey{}.bits(1).word[0], RandomKey{}.bits(0, 1).word[0]};
  for (const RandomKey key :
       {RandomKey{}, RandomKey{.seed = 1}, RandomKey{.seed = std::uint64_t{1} << 32U},
        RandomKey{.purpose = Purpose::posterior}, RandomKey{.stage = 1}, RandomKey{.step = 1},
        RandomKey{.view = 1}, RandomKey{.view = 255}}) {
    seen.insert(key.bits(0).word[0]);
  }
  BOOST_TEST(seen.size() == 10U);
}

BOOST_AUTO_TEST_CASE(uniform_draws_never_reach_the_ends) {
  BOOST_TEST(to_uniform(0) > 0);
  BOOST_TEST(to_uniform(UINT32_MAX) < 1);
  BOOST_TEST(to_uniform(0) == 1 - to_uniform(UINT32_MAX));
}

BOOST_AUTO_TEST_CASE(to_normal_inverts_the_normal_distribution) {
  const auto below = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  // From the far tail to the middle, in steps of 1%.
  for (std::uint32_t bits = 0; bits < 1U << 31U; bits += 512 + bits / 100) {
    const double quantile = to_normal(bits);
    BOOST_TEST_CONTEXT("bits " << bits) {
      BOOST_TEST(below(1.002 * quantile) <= to_uniform(bits));
      BOOST_TEST(below(0.998 * quantile) >= to_uniform(bits));
      BOOST_TEST(to_normal(~bits) == -quantile);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_stream_draws_evenly) {
  RandomStream random{{.seed = 3}, 0};
  Values shares = Values::zeros(7);
  for (int draw = 0; draw < 70'000; ++draw) {
    shares.at(static_cast<std::size_t>(random.below(7))) += 1e-4;
  }
  BOOST_TEST(near(shares, Values(7, 1.0), 0.04));
}

BOOST_AUTO_TEST_CASE(a_shuffle_is_a_permutation) {
  for (const int count : {1, 2, 15, 16, 17, 1000, 4097}) {
    std::vector<int> positions(static_cast<std::size_t>(count));
    std::ranges::iota(positions, 0);
    std::vector<int> landed = positions;
    for (int& position : landed) position = shuffled({.seed = 2}, position, count);
    BOOST_TEST((count < 3 || landed != positions));
    std::ranges::sort(landed);
    BOOST_TEST(equal(landed, positions));
  }
}

BOOST_AUTO_TEST_CASE(a_shuffle_sends_a_position_anywhere_alike) {
  Values shares = Values::zeros(10);
  for (std::uint64_t seed = 0; seed < 20'000; ++seed) shares[shuffled({seed}, 3, 10)] += 5e-4;
  BOOST_TEST(near(shares, Values(10, 1.0), 0.09));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
