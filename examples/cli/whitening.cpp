#include "choices.hpp"

namespace cli {

Result<std::vector<float>> OptionalZca::fit(const Samples& samples,
                                            const ChannelStatistics* statistics) const {
  return enabled ? zca.fit(samples, statistics) : std::vector<float>{};
}

}  // namespace cli
