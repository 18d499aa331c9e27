#pragma once

#include <semisup/core/math.hpp>

namespace semisup::cudnn {

/// One thread's items: first, first + step, and so on, below end.
struct Stripe {
  int first;
  int step;
  int end;
};

/// Neighboring threads take neighboring channels, so that together they read whole lines.
template <class Rule>
struct RunStripes {
  Rule rule;
  int packs;
  int stripes;
  int items;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    const auto thread = static_cast<int>(index);
    rule(thread % packs * Rule::width, Stripe{thread / packs, stripes, items});
  }
};

/// Calls `rule(first channel, stripe)` until each pack of each item is covered.
template <class Device, class Rule>
void for_each_stripe(Device& device, int items, int channels, const Rule& rule) {
  // These fill a GPU. More would only read the channels' coefficients more often.
  constexpr int most_threads = 1 << 17;
  const int packs = channels / Rule::width;
  const int stripes = smaller(ceil_div(most_threads, packs), items);
  device.for_each_item(Index{packs} * stripes, RunStripes<Rule>{rule, packs, stripes, items});
}

}  // namespace semisup::cudnn
