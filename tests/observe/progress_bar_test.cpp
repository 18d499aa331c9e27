#include <semisup/observe/progress_bar.hpp>

#include "../support/checks.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(progress_bar_tests)

BOOST_AUTO_TEST_CASE(a_file_gets_one_line_for_each_round) {
  std::array<char, 500> text{};
  std::FILE* stream = fmemopen(text.data(), text.size(), "w");
  BOOST_TEST_REQUIRE(stream != nullptr);
  ProgressBar bar{stream};
  bar.on_epoch({"search", 1, 5, 10, 20, 9, {}, 0});
  bar.timing.started -= std::chrono::seconds{3600};
  bar.on_epoch({"search", 1, 5, 20, 20, 0.5F, 12.5F, 0.75F});
  bar.on_finish();
  std::fclose(stream);
  BOOST_TEST(text.data() ==
             "[###############-----]  75%  search, round 2/5  loss 0.500  val 12.5%  20:00 left\n");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
