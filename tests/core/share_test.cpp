#include <semisup/data/batch.hpp>

#include "../support/checks.hpp"

namespace semisup::test {

BOOST_AUTO_TEST_CASE(shares_split_the_pool_and_draw_the_batch_of_one_process) {
  for (int trial = 0; trial < 200; ++trial) {
    RandomStream random{{.seed = 5}, trial};
    const int ranks = 1 + random.below(6);
    const int lanes = ranks + random.below(12);
    const int pool = lanes + random.below(60);
    const Clock clock{.seed = 3, .step = random.below(40)};
    std::vector<int> alone(static_cast<std::size_t>(lanes));
    for (int slot = 0; slot < lanes; ++slot)
      PickFromLanes{alone.data(), lanes, pool, &clock, 0}(slot);

    std::vector<int> together;
    std::vector<int> holders(static_cast<std::size_t>(pool));
    for (Share share{0, ranks, lanes}; share.rank < ranks; ++share.rank) {
      for (int held = 0; held < share.held_of(pool); ++held)
        holders.at(share.member(held)) += share.holds(share.member(held)) ? 1 : 0;
      const int slots = share.size_of(lanes);
      std::vector<int> own(static_cast<std::size_t>(slots));
      for (int slot = 0; slot < slots; ++slot) {
        PickFromLanes{
            own.data(), slots, share.held_of(pool), &clock, 0, share.first_of(lanes)}(slot);
        together.push_back(static_cast<int>(share.member(own[slot])));
      }
    }
    BOOST_TEST(std::ranges::count(holders, 1) == pool);
    BOOST_TEST(together == alone);
  }
}

BOOST_AUTO_TEST_CASE(an_epoch_shows_every_unlabeled_row_and_the_next_has_other_batches) {
  constexpr int pool = 95;
  constexpr int lanes = 10;
  std::vector<int> seen(pool);
  std::vector<std::vector<int>> batches(20, std::vector<int>(lanes));
  for (Clock clock; clock.step < 20; ++clock.step) {
    std::vector<int>& batch = batches[clock.step];
    for (int slot = 0; slot < lanes; ++slot) {
      PickFromLanes{batch.data(), lanes, pool, &clock, 0}(slot);
      seen.at(batch[slot]) += clock.step < 10 ? 1 : 0;
    }
    BOOST_TEST(std::ranges::count(batches, batch) == 1);
  }
  BOOST_TEST(std::ranges::count(seen, 0) == 0);
}

}  // namespace semisup::test
