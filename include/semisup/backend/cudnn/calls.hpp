#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <semisup/backend/cudnn/task_order.hpp>
#include <semisup/backend/operations.hpp>
#include <type_traits>

// What the engine asks of CUDA, cuDNN and cuBLAS, as plain values in those libraries' own terms.
namespace semisup::cudnn {

enum class Precision : std::uint8_t { float32, bfloat16 };

template <class T>
inline constexpr Precision precision_of =
    std::is_same_v<T, float> ? Precision::float32 : Precision::bfloat16;

/// Which of the libraries' kernels may run. Backend explains the flags.
struct Arithmetic {
  Precision precision{};
  bool deterministic{};
  bool tune{};
  bool tensor_float{};

  bool operator==(const Arithmetic&) const = default;
};

enum class Place : std::uint8_t { device, pinned_host };

/// Memory that kernels can use, wherever it lies.
using Block = std::unique_ptr<std::byte, void (*)(std::byte*)>;

/// Device memory that a library may overwrite during a call.
struct Workspace {
  std::byte* data{};
  Index bytes{};
};

/// cuDNN lists axes as N, C, H, W whatever their order in memory.
struct TensorLayout {
  std::array<std::int64_t, 4> sizes;
  std::array<std::int64_t, 4> strides;
};

constexpr TensorLayout channels_last(int count, Shape shape) {
  return {{count, shape.channels, shape.height, shape.width},
          {shape.size(), 1, Index{shape.width} * shape.channels, shape.channels}};
}

/// A convolution ties three tensors together, and each pass computes one from the other two.
enum class Role : std::uint8_t { input, filter, output };

struct ConvolutionCall {
  ConvolutionSpec spec{};
  int rows{};
  /// The output going forward; the gradient of the input or of the filter going backward.
  Role result{};
  Arithmetic arithmetic{};

  [[nodiscard]] constexpr TensorLayout layout(Role role) const {
    if (role == Role::filter) {
      return channels_last(spec.channels,
                           {spec.vertical.size, spec.horizontal.size, spec.input.channels});
    }
    return channels_last(rows, role == Role::input ? spec.input : spec.output());
  }

  bool operator==(const ConvolutionCall&) const = default;
};

/// The one that is the call's result is written.
struct ConvolutionTensors {
  const void* input;
  const void* filter;
  const void* output;
};

/// A column-major matrix.
struct Factor {
  const void* data;
  int column_stride;
  bool transposed{};
};

/// out = left * right, or out += left * right. `out` is column-major and has no gaps.
struct ProductCall {
  int rows;
  int columns;
  int depth;
  Factor left;
  Factor right;
  void* out;
  Precision out_precision;
  bool accumulate;
  Arithmetic arithmetic;
};

/// The threads of one block. A *block rule* has a `Shared` type, and two halves with a barrier
/// between them: `gather(block, thread, shared)` and `finish(block, thread, shared)`.
inline constexpr int block_threads = 256;

}  // namespace semisup::cudnn
