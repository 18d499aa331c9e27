#include <boost/test/unit_test.hpp>

#include "contract.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(eigen_cpu_tests)

BOOST_AUTO_TEST_CASE(convolutions_match_the_definition) {
  for (const int threads : {1, 2, 3}) {
    BOOST_TEST_INFO(threads << " threads");
    BOOST_TEST(convolution_failures(EigenCpu{threads}, 5e-5) == "");
  }
}

BOOST_AUTO_TEST_CASE(the_fused_activation_matches_its_parts) {
  for (const int threads : {1, 2, 3}) {
    BOOST_TEST_INFO(threads << " threads");
    BOOST_TEST(activation_failures(EigenCpu{threads}, 2e-5) == "");
  }
}

BOOST_AUTO_TEST_CASE(saas_learns) { BOOST_TEST(learning_failures(EigenCpu{2}) == ""); }

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
