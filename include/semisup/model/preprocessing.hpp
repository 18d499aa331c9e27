#pragma once

#include <semisup/core/kinds.hpp>
#include <semisup/data/channel_statistics.hpp>
#include <semisup/model/plan.hpp>

namespace semisup {

/// Samples always reach a network standardized, channel by channel. A preprocessing policy may add
/// fixed layers after that, and fits their weights before training. To be distributed, its fit()
/// takes a Tally too.
template <class P>
concept Preprocessing =
    OfKind<P, PreprocessingKind> && requires(const P policy, const Samples samples,
                                             const ChannelStatistics* statistics, Plan plan) {
      policy.add_to(plan);
      { policy.fit(samples, statistics).error() } -> std::convertible_to<Error>;
    };

/// Standardizing alone.
struct Standardize {
  using Kind = PreprocessingKind;

  static constexpr void add_to(Plan& /*plan*/) {}

  static Result<std::array<float, 0>> fit(const Samples& /*samples*/,
                                          const ChannelStatistics* /*statistics*/) {
    return {};
  }
};

}  // namespace semisup
