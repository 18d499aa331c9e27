#pragma once

#include <semisup/backend/cudnn/calls.hpp>
#include <semisup/backend/cudnn/pack.hpp>
#include <semisup/backend/cudnn/stripes.hpp>
#include <semisup/backend/norm_rules.hpp>

// Two sums per channel over the pixels of a batch. There are no atomics, so the order of the
// additions depends on the shape alone.
namespace semisup::cudnn {

template <int Width>
struct LaneSums {
  Floats<Width> plain;
  Floats<Width> weighted;
};

/// A block sums one chunk of the items, for one tile of the channels. `terms(channel, stripe)`
/// gives one thread's sums, and `use(channel, sums)` takes a channel's total.
template <class Terms, class Use>
struct SumChannels {
  static constexpr int width = Terms::width;

  struct Shared {
    float plain[block_threads * width];
    float weighted[block_threads * width];
  };

  Terms terms;
  Use use;
  int items;
  int channels;
  /// Channels in a tile; a multiple of `width`.
  int tile;
  int chunks;
  /// With several chunks, a row of sums for each goes here, and `use` is not called.
  NormSums* partials;

  /// How many threads of a block share a channel.
  SEMISUP_HOST_DEVICE int sharers() const { return block_threads * width / tile; }

  SEMISUP_HOST_DEVICE void gather(int block, int thread, Shared& shared) const {
    const int channel = block / chunks * tile + thread * width % tile;
    const int sharer = thread * width / tile;
    if (channel >= channels || sharer >= sharers()) return;
    const LaneSums<width> sums =
        terms(channel, Stripe{block % chunks * sharers() + sharer, chunks * sharers(), items});
    for_each_lane<width>([&](int lane) {
      shared.plain[thread * width + lane] = sums.plain[lane];
      shared.weighted[thread * width + lane] = sums.weighted[lane];
    });
  }

  SEMISUP_HOST_DEVICE void finish(int block, int thread, const Shared& shared) const {
    const int channel = block / chunks * tile + thread;
    if (thread >= tile || channel >= channels) return;
    NormSums sums;
    for (int sharer = 0; sharer < sharers(); ++sharer) {
      sums.plain += shared.plain[sharer * tile + thread];
      sums.weighted += shared.weighted[sharer * tile + thread];
    }
    if (chunks == 1) {
      use(channel, sums);
    } else {
      partials[block % chunks * channels + channel] = sums;
    }
  }
};

struct PartialTerms {
  static constexpr int width = 1;

  const NormSums* partials;
  int channels;

  SEMISUP_HOST_DEVICE LaneSums<1> operator()(int channel, Stripe chunks) const {
    LaneSums<1> sums{};
    for (int chunk = chunks.first; chunk < chunks.end; chunk += chunks.step) {
      sums.plain[0] += partials[chunk * channels + channel].plain;
      sums.weighted[0] += partials[chunk * channels + channel].weighted;
    }
    return sums;
  }
};

inline constexpr int widest_tile = 64;
/// About four for each multiprocessor.
inline constexpr int most_summing_blocks = 512;
/// The room that `partials` needs, whatever the shape.
inline constexpr int partial_sums = widest_tile * most_summing_blocks;

template <class Device, class Terms, class Use>
void sum_channels(Device& device, NormSums* partials, int items, int channels, const Terms& terms,
                  const Use& use) {
  constexpr int least_items_per_thread = 4;
  SumChannels<Terms, Use> rule{terms, use,     items, channels, smaller(channels, widest_tile),
                               1,     partials};
  const int tiles = ceil_div(channels, rule.tile);
  rule.chunks = larger(
      smaller(items / (rule.sharers() * least_items_per_thread), most_summing_blocks / tiles), 1);
  device.for_each_block(tiles * rule.chunks, rule);
  if (rule.chunks == 1) return;
  constexpr int narrow_tile = 8;
  device.for_each_block(
      ceil_div(channels, narrow_tile),
      SumChannels<PartialTerms, Use>{
          {partials, channels}, use, rule.chunks, channels, narrow_tile, 1, nullptr});
}

}  // namespace semisup::cudnn
