#pragma once

#include <semisup/backend/cudnn/activation.hpp>
#include <semisup/backend/cudnn/convolution.hpp>
#include <semisup/backend/cudnn/resident.hpp>
#include <semisup/core/ranks.hpp>

namespace semisup::cudnn {

/// Queues rules and layer kernels on a device. docs/policies.md gives the contract.
///
/// `Device` is Gpu. It is a parameter so that tests can run all of this without one.
template <class Device, class T>
class Engine {
 public:
  using Activation = T;
  using Resident = cudnn::Resident;
  static constexpr bool uses_host_memory = false;
  /// Memory passes cost as much as convolutions here.
  static constexpr bool recomputes_activations = false;

  Engine(Device device, Arithmetic arithmetic, std::uint64_t max_device_data_bytes)
      : device_{std::move(device)},
        arithmetic_{arithmetic},
        max_device_data_bytes_{max_device_data_bytes} {}

  void reserve(const ConvolutionSpec& spec, int rows, bool /*input_gradient*/) {
    check_size(spec.input, rows);
    check_size(spec.output(), rows);
    scratch_size_.reserve(spec, rows);
  }

  void reserve(const ActivationSpec& spec, int rows) {
    check_size(spec.input, rows);
    scratch_size_.reserve(spec);
  }

  void take_scratch(Arena& arena) { scratch_ = Scratch<T>::take(arena, scratch_size_); }

  /// Zero-filled device memory that lives as long as the engine.
  Result<std::byte*> allocate(std::uint64_t bytes) {
    Result<Block> block = device_.allocate(bytes, Place::device);
    SEMISUP_TRY(block);
    return blocks_.emplace_back(std::move(*block)).get();
  }

  Result<Resident> make_resident(const Samples& samples) {
    return cudnn::make_resident(device_, samples, max_device_data_bytes_);
  }

  template <class Value>
  void upload(Value* to, const Value* from, Index count) {
    copy(to, from, count);
  }

  template <class Value>
  void download(Value* to, const Value* from, Index count) {
    copy(to, from, count);
  }

  template <class Rule>
  void for_each_element(Index count, const Rule& rule) {
    if (count <= 0) return;
    device_.begin({.uses_everything = true});
    device_.for_each_item(count, rule);
  }

  template <class Rule>
  void for_each_row(Index count, Index /*width*/, const Rule& rule) {
    for_each_element(count, rule);
  }

  void forward(const ConvolutionSpec& spec, const ConvolutionForward<T>& pass) {
    kernel(spec, pass.rows).forward(pass);
  }

  void backward(const ConvolutionSpec& spec, const ConvolutionBackward<T>& pass) {
    kernel(spec, pass.rows).backward(pass);
  }

  void forward(const ActivationSpec& spec, const ActivationForward<T>& pass) {
    kernel(spec).forward(pass);
  }

  void backward(const ActivationSpec& spec, const ActivationBackward<T>& pass) {
    kernel(spec).backward(pass);
  }

  Status join(Link& link) { return device_.join(link); }

  /// Across the ranks. Only rules wait for it, so the layers of a backward pass run beside it.
  void sum(float* values, Index count) {
    if (count == 0) return;
    device_.begin({.follows_everything = true});
    device_.sum(values, count);
  }

  /// The first step runs as it is called, which builds the plans. The others replay a recording.
  template <class Step>
  void repeat(int count, const Step& step) {
    repeating_ = true;
    if (count > 0) step();
    if (count > 1) {
      device_.record();
      step();
      device_.replay(count - 1);
    }
    repeating_ = false;
  }

  /// The first error, if any. This waits for the device.
  [[nodiscard]] Status status() { return device_.status(); }

 private:
  /// Kernels index with `int`, since 64-bit division is slow on a GPU, and may step past the end.
  static constexpr Index max_tensor_values = Index{15} << 27U;

  void check_size(Shape shape, int rows) {
    if (rows * shape.size() <= max_tensor_values) return;
    device_.fail(invalid_option("a batch of ", rows, " rows of ", shape,
                                " values is more than the ", max_tensor_values,
                                " that the GPU backend takes in one layer; use a smaller batch"));
  }

  template <class Value>
  void copy(Value* to, const Value* from, Index count) {
    if (repeating_) {
      return device_.fail(Error{ErrorCode::backend,
                                "a repeated step cannot upload or download, since it is replayed "
                                "without the host; keep what changes in the backend's memory"});
    }
    if (count > 0) device_.copy(to, from, static_cast<std::size_t>(count) * sizeof(Value));
  }

  ConvolutionKernel<Device, T> kernel(const ConvolutionSpec& spec, int rows) {
    Arithmetic arithmetic = arithmetic_;
    // Other passes, such as a prediction's last, are too few to repay the tuning.
    arithmetic.tune = arithmetic.tune && repeating_;
    return {device_, scratch_, spec, arithmetic, rows};
  }

  ActivationKernel<Device, T> kernel(const ActivationSpec& spec) {
    return {device_, scratch_, spec};
  }

  Device device_;
  Arithmetic arithmetic_;
  std::uint64_t max_device_data_bytes_;
  std::vector<Block> blocks_;
  ScratchSize scratch_size_{};
  Scratch<T> scratch_{};
  bool repeating_{};
};

}  // namespace semisup::cudnn
