#include "plain_libraries.hpp"

#include <cuda_bf16.h>

#include <vector>

namespace semisup::test {
namespace {

using cudnn::Precision;
using cudnn::Role;

float read(const void* data, Precision precision, Index at) {
  if (precision == Precision::float32) return static_cast<const float*>(data)[at];
  return static_cast<float>(static_cast<const __nv_bfloat16*>(data)[at]);
}

void write(void* data, Precision precision, Index at, float value) {
  if (precision == Precision::float32) {
    static_cast<float*>(data)[at] = value;
  } else {
    static_cast<__nv_bfloat16*>(data)[at] = static_cast<__nv_bfloat16>(value);
  }
}

/// A float32 copy of a tensor; zeros for the call's result.
struct Tensor : cudnn::TensorLayout {
  std::vector<float> values;

  Tensor(const cudnn::ConvolutionCall& call, Role role, const void* data)
      : TensorLayout{call.layout(role)}, values(static_cast<std::size_t>(sizes[0] * strides[0])) {
    for (Index k = 0; role != call.result && k < std::ssize(values); ++k) {
      values.data()[k] = read(data, call.arithmetic.precision, k);
    }
  }

  float* pixel(Index n, Index y, Index x) {
    return values.data() + n * strides[0] + y * strides[2] + x * strides[3];
  }
};

/// One output value, and the channels of one input pixel and of one tap.
void connect(Role result, Tensor& input, float* pixel, Tensor& filter, float* tap, float& output) {
  const Index in = input.strides[1];
  const Index across = filter.strides[1];
  const Index channels = filter.sizes[1];
  float value = output;
  if (result == Role::output) {
    for (Index c = 0; c < channels; ++c) value += pixel[c * in] * tap[c * across];
    output = value;
  } else if (result == Role::input) {
    for (Index c = 0; c < channels; ++c) pixel[c * in] += value * tap[c * across];
  } else {
    for (Index c = 0; c < channels; ++c) tap[c * across] += value * pixel[c * in];
  }
}

}  // namespace

void plain_convolution(const cudnn::ConvolutionCall& call,
                       const cudnn::ConvolutionTensors& tensors) {
  Tensor input{call, Role::input, tensors.input};
  Tensor filter{call, Role::filter, tensors.filter};
  Tensor output{call, Role::output, tensors.output};
  const auto [rows, channels, height, width] = output.sizes;
  for (Index pixel = 0; pixel < rows * height * width; ++pixel) {
    const Index n = pixel / width / height;
    const Index p = pixel / width % height;
    const Index q = pixel % width;
    for (Index tap = 0; tap < filter.sizes[2] * filter.sizes[3]; ++tap) {
      const Index r = tap / filter.sizes[3];
      const Index s = tap % filter.sizes[3];
      const Index y = p * call.spec.vertical.stride + r - call.spec.vertical.padding;
      const Index x = q * call.spec.horizontal.stride + s - call.spec.horizontal.padding;
      if (y < 0 || y >= input.sizes[2] || x < 0 || x >= input.sizes[3]) continue;
      for (Index k = 0; k < channels; ++k) {
        connect(call.result, input, input.pixel(n, y, x), filter, filter.pixel(k, r, s),
                output.pixel(n, p, q)[k * output.strides[1]]);
      }
    }
  }
  const auto give = [&](const Tensor& tensor, const void* to) {
    Index at = 0;
    for (const float value : tensor.values) {
      write(const_cast<void*>(to), call.arithmetic.precision, at++, value);
    }
  };
  if (call.result == Role::input) give(input, tensors.input);
  if (call.result == Role::filter) give(filter, tensors.filter);
  if (call.result == Role::output) give(output, tensors.output);
}

void plain_product(const cudnn::ProductCall& call) {
  const auto entry = [&](const cudnn::Factor& factor, Index row, Index column) {
    if (factor.transposed) std::swap(row, column);
    return read(factor.data, call.arithmetic.precision, column * factor.column_stride + row);
  };
  for (Index at = 0; at < Index{call.rows} * call.columns; ++at) {
    float sum = call.accumulate ? read(call.out, call.out_precision, at) : 0;
    for (Index k = 0; k < call.depth; ++k) {
      sum += entry(call.left, at % call.rows, k) * entry(call.right, k, at / call.rows);
    }
    write(call.out, call.out_precision, at, sum);
  }
}

}  // namespace semisup::test
