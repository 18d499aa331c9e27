#pragma once

#include <algorithm>
#include <semisup/backend/eigen/activation.hpp>
#include <semisup/backend/eigen/dense.hpp>
#include <semisup/backend/eigen/direct.hpp>
#include <semisup/backend/eigen/few_pixels.hpp>
#include <semisup/backend/eigen/winograd.hpp>
#include <semisup/backend/rules.hpp>
#include <semisup/core/arena.hpp>
#include <semisup/core/samples.hpp>

namespace semisup::eigen {

/// Runs rules and layer kernels on the processor's cores. docs/policies.md gives the contract.
class Engine {
 public:
  using Activation = float;
  static constexpr bool uses_host_memory = true;
  /// Memory passes are cheap beside convolutions here, so normalized tensors are not kept.
  static constexpr bool recomputes_activations = true;

  constexpr explicit Engine(int threads) : workers_{.threads = threads} {}

  constexpr void reserve(const ConvolutionSpec& spec, int rows, bool input_gradient) {
    // A pass may have fewer rows than were reserved, and so another kernel.
    for (const int count : {smaller(rows, FewPixelsKernel::most_rows(spec)), rows}) {
      if (count == 0) continue;
      with_kernel(spec, count,
                  [&, this](const auto& kernel) { grow(kernel.scratch(count, input_gradient)); });
    }
  }

  constexpr void reserve(const ActivationSpec& spec, int /*rows*/) {
    grow(ActivationKernel<0>{spec}.scratch());
  }

  /// Takes the scratch memory for all that was reserved.
  constexpr void take_scratch(Arena& arena) {
    // A spare line keeps one thread's reads past a tail out of the next thread's memory.
    workers_.per_thread_stride = round_up<Index>(scratch_.per_thread, 16) + 16;
    workers_.shared = arena.take<float>(scratch_.shared);
    workers_.per_thread = arena.take<float>(workers_.per_thread_stride * workers_.threads);
  }

  struct Resident {
    Samples samples;
  };

  /// A view that rules can read for as long as the result lives.
  static Result<Resident> make_resident(const Samples& samples) { return Resident{samples}; }

  template <class T>
  void upload(T* to, const T* from, Index count) const {
    std::copy_n(from, count, to);
  }

  template <class T>
  void download(T* to, const T* from, Index count) const {
    std::copy_n(from, count, to);
  }

  /// Calls `rule(index)` for independent elements, several at a time in SIMD lanes.
  template <class Rule>
  void for_each_element(Index count, const Rule& rule) const {
    workers_.run(static_cast<double>(count) / 2, [&](Team team) {
      const Range mine = team.share(count, 16);
      const auto own = bound(rule);
      SEMISUP_OMP(simd)
      for (Index index = mine.begin; index < mine.end; ++index) own(index);
    });
  }

  /// Calls `rule(index)` for independent items that each touch about `width` values.
  template <class Rule>
  void for_each_row(Index count, Index width, const Rule& rule) const {
    workers_.run(10 * static_cast<double>(count) * static_cast<double>(width), [&](Team team) {
      const Range mine = team.share(count);
      const Rule own = rule;
      for (Index index = mine.begin; index < mine.end; ++index) own(index);
    });
  }

  void forward(const ConvolutionSpec& spec, const ConvolutionForward<float>& pass) const {
    workers_.run(cycles(spec, pass.rows), [&](Team team) {
      with_kernel(spec, pass.rows,
                  [&](const auto& kernel) { kernel.forward(team, workers_, pass); });
    });
  }

  void backward(const ConvolutionSpec& spec, const ConvolutionBackward<float>& pass) const {
    workers_.run(cycles(spec, pass.rows), [&](Team team) {
      with_kernel(spec, pass.rows,
                  [&](const auto& kernel) { kernel.backward(team, workers_, pass); });
      bias_gradient(team, spec, pass);
    });
  }

  void forward(const ActivationSpec& spec, const ActivationForward<float>& pass) const {
    workers_.run(cycles(spec, pass.rows), [&](Team team) {
      with_kernel(spec, [&](const auto& kernel) { kernel.forward(team, workers_, pass); });
    });
  }

  void backward(const ActivationSpec& spec, const ActivationBackward<float>& pass) const {
    workers_.run(cycles(spec, pass.rows), [&](Team team) {
      with_kernel(spec, [&](const auto& kernel) { kernel.backward(team, workers_, pass); });
    });
  }

  /// `step` must make the same calls with the same arguments every time.
  template <class Step>
  void repeat(int count, const Step& step) const {
    for (int done = 0; done < count; ++done) step();
  }

  /// Nothing here can fail.
  [[nodiscard]] static Status status() { return {}; }

 private:
  template <class Body>
  static constexpr void with_kernel(const ConvolutionSpec& spec, [[maybe_unused]] int rows,
                                    const Body& body) {
    if (spec.is_dense()) return body(DenseKernel{spec});
    // A processor with no SIMD is a small one, and Winograd's form takes more code and memory.
    if constexpr (lane_count > 1) {
      if (rows <= FewPixelsKernel::most_rows(spec)) return body(FewPixelsKernel{spec, rows});
      if (WinogradKernel::suits(spec)) return body(WinogradKernel{spec});
    }
    body(DirectKernel{spec});
  }

  template <class Body>
  static void with_kernel(const ActivationSpec& spec, const Body& body) {
    if (!spec.pools()) {
      body(ActivationKernel<1>{spec});
    } else if (spec.pool_height == 2 && spec.pool_width == 2) {
      body(ActivationKernel<2>{spec});
    } else {
      body(ActivationKernel<0>{spec});
    }
  }

  static double cycles(const ConvolutionSpec& spec, int rows) {
    return product_cycles(rows * spec.output().pixels(), spec.weight_count());
  }

  // Rated high: the neighboring layers left half of the data in another core's cache.
  static double cycles(const ActivationSpec& spec, int rows) {
    return static_cast<double>(rows * spec.input.size()) * 2;
  }

  constexpr void grow(ScratchSize need) {
    scratch_ = {larger(scratch_.shared, need.shared), larger(scratch_.per_thread, need.per_thread)};
  }

  Workers workers_;
  ScratchSize scratch_{};
};

}  // namespace semisup::eigen
