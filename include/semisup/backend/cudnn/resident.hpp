#pragma once

#include <semisup/backend/cudnn/calls.hpp>
#include <semisup/core/samples.hpp>
#include <vector>

namespace semisup::cudnn {

/// A copy of some samples that kernels can read, in their own element type.
struct Resident {
  Samples samples;
  Block block{nullptr, nullptr};
  Place place{};
};

namespace detail {

/// The values from a view's first to its last, or none if it runs backward or has gaps.
inline Index compact_extent(const Samples& samples) {
  const auto [row, y, x, channel] = samples.strides;
  const Shape shape = samples.shape;
  const Index extent = 1 + (samples.rows - 1) * row + (shape.height - 1) * y +
                       (shape.width - 1) * x + (shape.channels - 1) * channel;
  const bool forward = row >= 0 && y >= 0 && x >= 0 && channel >= 0;
  return forward && extent <= samples.rows * shape.size() ? extent : 0;
}

/// Copies row after row with channels last, through a small buffer.
template <class Value, class Device>
void gather_rows(Device& device, const Samples& samples, Value* to) {
  constexpr std::size_t buffered_values = std::size_t{1} << 20U;
  std::vector<Value> buffer;
  for (Index row = 0; row < samples.rows; ++row) {
    samples.for_each_value(
        row, [&](int /*channel*/, auto value) { buffer.push_back(static_cast<Value>(value)); });
    if (buffer.size() < buffered_values && row + 1 < samples.rows) continue;
    device.copy(to, buffer.data(), buffer.size() * sizeof(Value));
    to += buffer.size();
    buffer.clear();
  }
}

}  // namespace detail

template <class Device>
Result<Resident> make_resident(Device& device, const Samples& samples,
                               std::uint64_t max_device_bytes) {
  Resident resident{samples};
  if (samples.rows == 0) return resident;
  std::size_t value_bytes = 0;
  samples.visit([&](const auto* values) { value_bytes = sizeof *values; });
  const Shape shape = samples.shape;
  const auto bytes = static_cast<std::uint64_t>(samples.rows * shape.size()) * value_bytes;

  // The libraries load their kernels, and graphs take their memory, only after this.
  constexpr std::uint64_t headroom = std::uint64_t{1} << 30U;
  const bool fits = bytes <= max_device_bytes && bytes + headroom <= device.free_bytes();
  resident.place = fits ? Place::device : Place::pinned_host;
  Result<Block> block = device.allocate(bytes, resident.place);
  SEMISUP_TRY(block);
  resident.block = std::move(*block);
  resident.samples.data = resident.block.get();

  if (const Index extent = detail::compact_extent(samples); extent > 0) {
    device.copy(resident.block.get(), samples.data, static_cast<std::size_t>(extent) * value_bytes);
  } else {
    samples.visit([&]<class Value>(const Value* /*values*/) {
      detail::gather_rows(device, samples, reinterpret_cast<Value*>(resident.block.get()));
    });
    resident.samples.strides = {shape.size(), Index{shape.width} * shape.channels, shape.channels,
                                1};
  }
  SEMISUP_TRY(device.status());
  return resident;
}

}  // namespace semisup::cudnn
