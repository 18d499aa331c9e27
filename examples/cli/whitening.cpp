#include "choices.hpp"

namespace cli {

Result<std::vector<float>> OptionalZca::fit(const Samples& samples,
                                            const ChannelStatistics* statistics,
                                            const Tally& tally) const {
  return enabled ? zca.fit(samples, statistics, tally) : std::vector<float>{};
}

}  // namespace cli
