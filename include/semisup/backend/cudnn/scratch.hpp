#pragma once

#include <algorithm>
#include <semisup/backend/cudnn/channel_sums.hpp>
#include <semisup/core/arena.hpp>

namespace semisup::cudnn {

/// Layers share one set of buffers. Sizes count values.
struct ScratchSize {
  Index filter{};
  Index tensor{};
  Index norm_channels{};
  Index workspace_bytes{};

  constexpr void reserve(const ConvolutionSpec& spec, int rows) {
    // Twice what cuBLAS asks for on Hopper.
    constexpr Index least_workspace = Index{64} << 20U;
    filter = larger(filter, spec.weight_count());
    workspace_bytes = larger(workspace_bytes, least_workspace);
    if (spec.is_dense()) return;
    const Index input = rows * spec.input.size();
    const Index output = rows * spec.output().size();
    tensor = larger(tensor, larger(input, output));
    // Some cuDNN engines keep padded or reordered float32 copies of all three tensors.
    const Index copies = (input + output + spec.weight_count()) * Index{2 * sizeof(float)};
    workspace_bytes = larger(workspace_bytes, least_workspace + copies);
  }

  constexpr void reserve(const ActivationSpec& spec) {
    norm_channels = larger<Index>(norm_channels, spec.input.channels);
  }
};

/// Tasks that carry activations or their gradient from layer to layer run one after another: each
/// counts as writing `workspace`, which stands for `tensor`, `partials` and `drift` too. Weights
/// are converted, and their gradients computed, beside that chain.
template <class T>
struct Scratch {
  /// Weights in the type and order that the libraries take. Layers take turns with these.
  std::array<T*, 3> filters{};
  /// A convolution's result on its way to being added to something.
  T* tensor{};
  NormSums* partials{};
  float* drift{};
  Workspace workspace{};
  T* filter_gradient{};
  /// It stands for `filter_gradient` too.
  Workspace weight_workspace{};

  static Scratch take(Arena& arena, const ScratchSize& size) {
    const auto filter = [&] { return arena.take<T>(size.filter); };
    const auto workspace = [&] {
      return Workspace{arena.take<std::byte>(size.workspace_bytes), size.workspace_bytes};
    };
    return {{filter(), filter(), filter()},
            arena.take<T>(size.tensor),
            arena.take<NormSums>(partial_sums),
            arena.take<float>(2 * size.norm_channels),
            workspace(),
            filter(),
            workspace()};
  }

  /// The one that was handed out longest ago.
  T* next_filter() {
    std::ranges::rotate(filters, filters.begin() + 1);
    return filters.back();
  }
};

}  // namespace semisup::cudnn
