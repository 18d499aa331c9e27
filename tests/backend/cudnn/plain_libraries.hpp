#pragma once

#include <semisup/backend/cudnn/calls.hpp>

// cuDNN's convolutions and cuBLAS's product by their definitions. They go by the sizes and strides
// that the real libraries are given.
namespace semisup::test {

void plain_convolution(const cudnn::ConvolutionCall& call,
                       const cudnn::ConvolutionTensors& tensors);
void plain_product(const cudnn::ProductCall& call);

}  // namespace semisup::test
