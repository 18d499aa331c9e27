#pragma once

#include <semisup/model/networks.hpp>

namespace semisup::test {

/// One type for every list of layers, so that tests share one compiled trainer.
struct AnyNetwork {
  using Kind = ModelKind;
  static constexpr int max_operations = 40;

  void (*layers)(Plan&);

  constexpr void add_to(Plan& plan) const { layers(plan); }
};

template <auto... Layers>
inline constexpr AnyNetwork network_of{[](Plan& plan) { plan.add(Layers...); }};

}  // namespace semisup::test
