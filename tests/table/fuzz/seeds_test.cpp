#include "../../support/files.hpp"
#include "targets.hpp"

namespace semisup::test {

// A fuzzer that starts from refused inputs would see little of its parser.
BOOST_FIXTURE_TEST_CASE(fuzz_targets_accept_their_seeds, TemporaryFolder) {
  for (const fuzz::Target& target : fuzz::targets()) {
    for (const std::string& seed : target.seeds) {
      BOOST_TEST(target.run(folder, seed), target.name << " refuses " << seed);
    }
  }
}

}  // namespace semisup::test
