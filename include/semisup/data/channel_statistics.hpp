#pragma once

#include <semisup/data/tally.hpp>

namespace semisup {

/// Of one image channel or table column, over all training rows. A network sees
/// (value - mean) * scale.
struct ChannelStatistics {
  float mean{};
  /// One over the deviation; 0 for a channel that never varies.
  float scale{};
  /// The extremes, less the mean.
  float low{};
  float high{};
};

/// Sums about a channel's first value, so that a large mean does not swamp the variance.
class ChannelSums {
 public:
  void add(double value) {
    if (count_ == 0) origin_ = value;
    const double offset = value - origin_;
    ++count_;
    sum_ += offset;
    squares_ += offset * offset;
    low_ = smaller(low_, offset);
    high_ = larger(high_, offset);
  }

  void add(const ChannelSums& other) {
    if (other.count_ == 0) return;
    if (count_ == 0) origin_ = other.origin_;
    const double shift = other.origin_ - origin_;
    const auto count = static_cast<double>(other.count_);
    count_ += other.count_;
    sum_ += other.sum_ + count * shift;
    squares_ += other.squares_ + shift * (2 * other.sum_ + count * shift);
    low_ = smaller(low_, other.low_ + shift);
    high_ = larger(high_, other.high_ + shift);
  }

  [[nodiscard]] ChannelStatistics finish() const {
    const auto count = static_cast<double>(count_);
    const auto mean = static_cast<float>(origin_ + sum_ / count);
    // About the mean as a float holds it, since that is what gets subtracted.
    const double center = static_cast<double>(mean) - origin_;
    const double deviation = std::sqrt((squares_ - 2 * center * sum_) / count + center * center);
    const bool varies = high_ > low_ && deviation > 1e-30;
    return {mean, varies ? static_cast<float>(1 / deviation) : 0, static_cast<float>(low_ - center),
            static_cast<float>(high_ - center)};
  }

 private:
  std::int64_t count_{};
  double origin_{};
  double sum_{};
  double squares_{};
  double low_{};
  double high_{};
};

namespace detail {

template <std::size_t Count>
SEMISUP_NOINLINE void add_across(Ranks ranks, std::array<ChannelSums, Count>& sums) {
  const auto own = std::exchange(sums, {});
  for (int rank = 0; rank < ranks.share().ranks; ++rank) {
    for (std::size_t c = 0; const ChannelSums& theirs : ranks.value_of(rank, own))
      sums[c++].add(theirs);
  }
}

}  // namespace detail

/// Fills `out`, one entry per channel.
inline void measure_channels(const Samples& samples, ChannelStatistics* out,
                             const Tally& tally = {}) {
  // A few channels at a time, so the sums fit on the stack.
  constexpr int batch = 16;
  for (int first = 0; first < samples.shape.channels; first += batch) {
    std::array<ChannelSums, batch> sums{};
    const Samples part =
        samples.channels_from(first, smaller(batch, samples.shape.channels - first));
    for (Index row = 0; row < samples.rows; ++row) {
      if (!tally.counts(row)) continue;
      part.for_each_value(row, [&](int c, auto value) {
        sums[static_cast<std::size_t>(c)].add(static_cast<double>(value));
      });
    }
    if (tally.ranks) detail::add_across(tally.ranks, sums);
    for (int c = 0; c < part.shape.channels; ++c) {
      out[first + c] = sums[static_cast<std::size_t>(c)].finish();
    }
  }
}

}  // namespace semisup
