#pragma once

#include <algorithm>
#include <semisup/backend/rank_sums.hpp>
#include <semisup/core/arena.hpp>
#include <semisup/core/host_block.hpp>
#include <span>

// Memory is measured, then taken once. `lay_out(Memory)` makes the same requests both times.
namespace semisup {

/// A backend and the memory it works in. A backend with its own memory owns that itself.
template <class Engine>
struct Resources {
  Engine engine;
  /// Empty when the caller supplied the arena.
  HostBlock host_block{};
  /// What other ranks found for their rows.
  HostBlock gathered{};
};

struct MemorySize {
  std::uint64_t host{};
  /// 0 for a backend that works in host memory.
  std::uint64_t device{};
};

/// A backend that has several devices to choose from takes the rank's number on its machine.
template <class Backend>
auto make_engine(const Backend& backend, Ranks ranks) -> decltype(backend.make_engine()) {
  if constexpr (requires { backend.choose_device(0); }) {
    if (ranks) SEMISUP_TRY(backend.choose_device(ranks.link().local_rank));
  }
  auto engine = backend.make_engine();
  if (engine) SEMISUP_TRY(join_ranks(*engine, ranks));
  return engine;
}

/// What cuDNN and cuBLAS ask of a buffer.
inline constexpr std::size_t device_alignment = 256;

template <class Engine, class LayOut>
constexpr auto lay_out_in(Engine& engine, Arena& host, Arena& device, const LayOut& lay_out) {
  const Memory memory{host, Engine::uses_host_memory ? host : device};
  auto buffers = lay_out(memory);
  engine.take_scratch(memory.device);
  return buffers;
}

template <class Engine, class LayOut>
constexpr MemorySize measure(Engine& engine, const LayOut& lay_out) {
  Arena host;
  Arena device{device_alignment};
  lay_out_in(engine, host, device, lay_out);
  return {host.bytes(), Engine::uses_host_memory ? 0 : device.bytes()};
}

/// Says that the arena comes from the heap. The other choice is a span of bytes.
struct OwnArena {};

inline Result<std::byte*> zeroed_block(OwnArena /*arena*/, std::uint64_t bytes, HostBlock& owner) {
  Result<HostBlock> block = HostBlock::allocate(bytes);
  SEMISUP_TRY(block);
  owner = std::move(*block);
  return owner.data();
}

inline Result<std::byte*> zeroed_block(std::span<std::byte> arena, std::uint64_t bytes,
                                       HostBlock& /*owner*/) {
  if (arena.size() < bytes) {
    return Error{ErrorCode::out_of_memory, "the arena holds ", arena.size(),
                 " bytes, but this run needs ", bytes};
  }
  std::fill_n(arena.data(), bytes, std::byte{});
  return arena.data();
}

/// For work with no backend, whose `lay_out` takes one Arena.
template <class LayOut>
constexpr std::uint64_t measure(const LayOut& lay_out) {
  Arena arena;
  lay_out(arena);
  return arena.bytes();
}

template <class Source, class LayOut>
auto provide(HostBlock& owner, Source source, const LayOut& lay_out)
    -> Result<decltype(lay_out(std::declval<Arena&>()))> {
  const Result<std::byte*> block = zeroed_block(source, measure(lay_out), owner);
  SEMISUP_TRY(block);
  Arena arena{*block, Arena::cache_line};
  return lay_out(arena);
}

/// Returns what `lay_out` does, with every buffer zeroed.
template <class Engine, class Source, class LayOut>
auto provide(Resources<Engine>& resources, Source source, const LayOut& lay_out)
    -> Result<decltype(lay_out(std::declval<Memory>()))> {
  const MemorySize size = measure(resources.engine, lay_out);
  const Result<std::byte*> block = zeroed_block(source, size.host, resources.host_block);
  SEMISUP_TRY(block);
  Arena host{*block, Arena::cache_line};
  Arena device;
  if constexpr (!Engine::uses_host_memory) {
    const Result<std::byte*> device_block = resources.engine.allocate(size.device);
    SEMISUP_TRY(device_block);
    device = Arena{*device_block, device_alignment};
  }
  return lay_out_in(resources.engine, host, device, lay_out);
}

}  // namespace semisup
