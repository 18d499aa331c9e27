#include "../support/allocation_count.hpp"
#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(memory_tests)

Verdict can_count(boost::unit_test::test_unit_id /*test*/) { return counts_allocations(); }

constexpr AnyNetwork every_kernel{[](Plan& plan) {
  plan.add(Convolution{8}, BatchNorm{}, Relu{}, MaxPool{}, Residual{8}, Dropout{0.1F},
           Residual{16, 2}, AveragePool{}, Classify{});
}};

QuickSaas short_image_run(int threads) {
  return {.strategy = {.rounds = 2, .epochs_per_round = 1, .batch = 27, .start_steps = 3},
          .model = every_kernel,
          .backend = {threads}};
}

BOOST_AUTO_TEST_CASE(steps_allocate_nothing, *boost::unit_test::precondition(can_count)) {
  const ToyData data{toy_images};
  std::vector<std::int64_t> counts;
  counts.reserve(100);
  QuickSaas run = short_image_run(2);
  run.probe.epoch = [&](const Progress& /*progress*/, CpuState& /*state*/) {
    counts.push_back(allocation_count());
    return Action::go_on;
  };
  const std::int64_t before = allocation_count();
  BOOST_TEST_REQUIRE(succeeds(run.fit(data.dataset())));
  BOOST_TEST_REQUIRE(counts.size() >= 3U);
  // The arena shows that the counter works. OpenMP starts its threads in the first epoch.
  BOOST_TEST(counts.front() > before);
  BOOST_TEST(counts.back() == counts.front());
}

BOOST_AUTO_TEST_CASE(fit_in_and_predict_use_no_heap, *boost::unit_test::precondition(can_count)) {
  const ToyData data{toy_images};
  Dataset dataset = data.dataset();
  dataset.validation = {data.samples(), data.truth};
  const auto trainer = short_image_run(1).trainer();
  std::vector<std::byte> arena(required(trainer.workspace_bytes(required(describe(dataset)))));
  std::vector<int> labels(data.truth.size());
  std::vector<float> probabilities(3 * labels.size());

  const std::int64_t before = allocation_count();
  auto fit = trainer.fit_in(arena, dataset);
  const bool done = fit && fit->predict(data.samples(), labels) &&
                    fit->predict_proba(data.samples(), probabilities);
  const std::int64_t after = allocation_count();
  BOOST_TEST(done);
  BOOST_TEST(after == before);
}

BOOST_AUTO_TEST_CASE(any_arena_of_the_stated_size_gives_the_same_bits) {
  const ToyData data{toy_images};
  const auto trainer = short_image_run(2).trainer();
  const std::size_t bytes = required(trainer.workspace_bytes(required(describe(data.dataset()))));
  const std::vector<float> expected = required(trainer.fit(data.dataset())).weights();
  for (const std::size_t offset : {0U, 1U, 49U}) {
    constexpr std::byte junk{0xFF};
    std::vector<std::byte> block(offset + bytes + 1, junk);
    auto fit = required(trainer.fit_in(std::span{block}.subspan(offset, bytes), data.dataset()));
    BOOST_TEST(same_bits(fit.weights(), expected));
    BOOST_TEST((block.back() == junk));
  }
}

BOOST_AUTO_TEST_CASE(too_small_an_arena_names_the_size) {
  const ToyData data;
  const auto trainer = QuickSaas{}.trainer();
  const std::size_t bytes = required(trainer.workspace_bytes(required(describe(data.dataset()))));
  std::vector<std::byte> arena(bytes - 1);
  BOOST_TEST(fails(trainer.fit_in(arena, data.dataset()), ErrorCode::out_of_memory,
                   "needs " + std::to_string(bytes)));
}

BOOST_AUTO_TEST_CASE(a_fit_outlives_its_trainer_and_data_and_can_move) {
  std::vector<CpuFit> fits;
  fits.push_back(required(QuickSaas{}.fit(ToyData{}.dataset())));
  fits.reserve(fits.capacity() + 1);
  const ToyData data{{.seed = 1}};
  BOOST_TEST(data.unlabeled_error(fits[0]) < 3);
  BOOST_TEST(*error_percent(required(fits[0].predict(data.samples())), data.truth) < 3);
  static_assert(!std::is_copy_constructible_v<CpuFit>);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
