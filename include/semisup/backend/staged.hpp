#pragma once

#include <semisup/core/arena.hpp>

namespace semisup {

/// An array that both the host and the backend use. It exists once if they share memory.
template <class T, class Engine>
struct Staged {
  Index count;
  T* host;
  T* device;

  constexpr Staged(Memory memory, Index size)
      : count{size},
        host{memory.host.take<T>(size)},
        device{Engine::uses_host_memory ? host : memory.device.take<T>(size)} {}

  void push(Engine& engine) const {
    if constexpr (!Engine::uses_host_memory) engine.upload(device, host, count);
  }

  /// Waits for the backend.
  void pull(Engine& engine) const {
    if constexpr (!Engine::uses_host_memory) engine.download(host, device, count);
  }
};

/// Sums terms on a backend, in an order that depends on their count alone.
template <class Engine>
class Summer {
 public:
  constexpr Summer(Memory memory, Index most_terms)
      : partials_{memory, clamped<Index>(most_terms / 256, 1, 8192)} {}

  template <class Term>
  struct Partial {
    Term term;
    Index terms;
    Index chunks;
    float* sums;

    SEMISUP_HOST_DEVICE void operator()(Index chunk) const {
      float sum = 0;
      for (Index k = terms * chunk / chunks; k < terms * (chunk + 1) / chunks; ++k) sum += term(k);
      sums[chunk] = sum;
    }
  };

  /// The sum of `term(k)` over k below `terms`. Each term touches about `width` values.
  template <class Term>
  double operator()(Engine& engine, Index terms, Index width, const Term& term) const {
    const Index chunks = partials_.count;
    engine.for_each_row(chunks, terms * width / chunks,
                        Partial<Term>{term, terms, chunks, partials_.device});
    partials_.pull(engine);
    double total = 0;
    for (Index chunk = 0; chunk < chunks; ++chunk)
      total += static_cast<double>(partials_.host[chunk]);
    return total;
  }

 private:
  Staged<float, Engine> partials_;
};

}  // namespace semisup
