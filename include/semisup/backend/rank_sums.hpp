#pragma once

#include <semisup/core/ranks.hpp>

// Sums across the ranks, of arrays in a backend's memory. A backend with its own memory has
// join(link) and sum(values, count) for them.
namespace semisup {

template <class Engine>
concept SumsAcrossRanks = requires(Engine engine, Link& link, float* values) {
  engine.join(link);
  engine.sum(values, Index{});
};

template <class Engine>
Status join_ranks([[maybe_unused]] Engine& engine, Ranks ranks) {
  if (Engine::uses_host_memory || !ranks) return {};
  if constexpr (SumsAcrossRanks<Engine>) {
    return engine.join(ranks.link());
  } else {
    return invalid_option("this backend cannot be distributed");
  }
}

/// For use inside a step. The values are ready after finish_sums().
template <class Engine>
void start_sum([[maybe_unused]] Engine& engine, Ranks ranks, float* values, Index count) {
  if (!ranks) return;
  if constexpr (SumsAcrossRanks<Engine>) {
    engine.sum(values, count);
  } else {
    ranks.link().start_sum({values, static_cast<std::size_t>(count)});
  }
}

inline void finish_sums(Ranks ranks) {
  if (ranks) ranks.link().finish_sums();
}

/// For use between steps, where a rank may have failed.
template <class Engine>
Status sum_between_steps(Engine& engine, Ranks ranks, float* values, Index count) {
  if (!ranks) return {};
  SEMISUP_TRY(ranks.agree(engine.status(), static_cast<std::uint64_t>(count)));
  start_sum(engine, ranks, values, count);
  finish_sums(ranks);
  return {};
}

}  // namespace semisup
