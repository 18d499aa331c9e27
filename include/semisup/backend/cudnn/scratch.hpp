#pragma once

#include <semisup/backend/cudnn/channel_sums.hpp>
#include <semisup/core/arena.hpp>

namespace semisup::cudnn {

/// Layers run one after another, so they share one set of buffers. Sizes count values.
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

template <class T>
struct Scratch {
  /// A layer's weights or their gradient, in the type and order that the libraries take.
  T* filter{};
  /// A convolution's result on its way to being added to something.
  T* tensor{};
  NormSums* partials{};
  float* drift{};
  Workspace workspace{};

  static Scratch take(Arena& arena, const ScratchSize& size) {
    return {arena.take<T>(size.filter),
            arena.take<T>(size.tensor),
            arena.take<NormSums>(partial_sums),
            arena.take<float>(2 * size.norm_channels),
            {arena.take<std::byte>(size.workspace_bytes), size.workspace_bytes}};
  }
};

}  // namespace semisup::cudnn
