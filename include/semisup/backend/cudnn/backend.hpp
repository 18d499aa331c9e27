#pragma once

#include <semisup/backend/cudnn/engine.hpp>
#include <semisup/core/kinds.hpp>

namespace semisup::cudnn {

/// The policy behind `Cudnn` and `CudnnBf16`. `T` is the type of the activations.
template <class Device, class T>
struct Backend {
  using Kind = BackendKind;
  using Engine = cudnn::Engine<Device, T>;

  /// Leaves out the cuDNN engines whose result varies from call to call.
  bool deterministic{true};
  /// Times several engines for each convolution of a training step, once per process. Another
  /// process may then pick another engine; turn it off to get the same bits there too.
  bool tune{true};
  /// Lets float32 products run on tensor cores, which keep 10 bits of each input's mantissa.
  bool tensor_float{false};
  /// Larger data sets stay in pinned host memory, as do those that the device has no room for.
  std::uint64_t max_device_data_bytes{UINT64_MAX};

  /// The ranks on a machine take its devices in turn.
  static Status choose_device(int local_rank) { return Device::choose(local_rank); }

  [[nodiscard]] Result<Engine> make_engine() const {
    Result<Device> device = Device::open();
    SEMISUP_TRY(device);
    return Engine{std::move(*device),
                  {precision_of<T>, deterministic, tune, tensor_float},
                  max_device_data_bytes};
  }
};

}  // namespace semisup::cudnn
