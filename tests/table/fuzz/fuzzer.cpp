// The libFuzzer program for all targets. FUZZ_TARGET names one, and FUZZ_FOLDER is where it works.
#include "targets.hpp"

namespace {

using namespace semisup::fuzz;

Target chosen;
Path folder;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* name = std::getenv("FUZZ_TARGET");
  const char* place = std::getenv("FUZZ_FOLDER");
  require(name != nullptr && place != nullptr);
  for (const Target& target : targets()) {
    if (target.name == name) chosen = target;
  }
  require(chosen.run != nullptr);
  folder = place;
  for (int number = 0; const std::string& seed : chosen.seeds) {
    saved(folder / "corpus" / ("seed" + std::to_string(number++)), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  chosen.run(folder, semisup::detail::as_text({bytes, count}));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
