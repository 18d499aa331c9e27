#pragma once

#include <semisup/backend/eigen/lanes.hpp>
#include <semisup/backend/eigen/team.hpp>
#include <semisup/backend/operations.hpp>

// Transposes and sums that the layer kernels share.
namespace semisup::eigen {

/// Up to lane_count rows of lane_count columns, transposed in registers. Missing rows are zero.
struct TransposedBlock {
  SEMISUP_INLINE TransposedBlock(const float* from, Index stride, int rows) {
    SEMISUP_UNROLL
    for (int r = 0; r < lane_count; ++r) {
      block.packet[r] = r < rows ? load(from + r * stride) : Lanes{};
    }
    Eigen::internal::ptranspose(block);
  }

  SEMISUP_INLINE Lanes operator[](int column) const { return block.packet[column]; }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"
  Eigen::internal::PacketBlock<Packet, lane_count> block;
#pragma GCC diagnostic pop
};

/// The floats that transpose_weights() writes.
constexpr Index transposed_size(const ConvolutionSpec& spec) {
  return Index{spec.taps()} * spec.channels * spread_stride(spec.input.channels);
}

/// To taps x output channels x spread_stride(input channels). The caller waits for the team.
inline void transpose_weights(Team team, const ConvolutionSpec& spec, const float* weights,
                              float* to) {
  const int inputs = spec.input.channels;
  const int outputs = spec.channels;
  const Index stride = spread_stride(inputs);
  const int blocks = ceil_div(outputs, lane_count);
  const Range mine = team.share(Index{spec.taps()} * blocks);
  for (Index item = mine.begin; item < mine.end; ++item) {
    const Index tap = item / blocks;
    const int output = static_cast<int>(item % blocks) * lane_count;
    for (int input = 0; input < inputs; input += lane_count) {
      const TransposedBlock block{weights + (tap * inputs + input) * outputs + output, outputs,
                                  inputs - input};
      SEMISUP_UNROLL
      for (int k = 0; k < lane_count; ++k) {
        if (output + k < outputs)
          store(to + (tap * outputs + output + k) * stride + input, block[k]);
      }
    }
  }
}

/// Sums `rows` rows of `columns` floats that lie `stride` apart.
inline void sum_rows(Team team, const float* from, Index rows, Index stride, Index columns,
                     GradientTarget<float> to) {
  const Range mine = team.share(columns, lane_count);
  for (Index column = mine.begin; column < mine.end; column += lane_count) {
    Lanes sum = to.accumulate ? load(to.data + column) : Lanes{};
    for (Index row = 0; row < rows; ++row) sum += load(from + row * stride + column);
    store(to.data + column, sum, static_cast<int>(smaller<Index>(columns - column, lane_count)));
  }
}

inline void bias_gradient(Team team, const ConvolutionSpec& spec,
                          const ConvolutionBackward<float>& pass) {
  if (pass.bias_gradient.data == nullptr) return;
  sum_rows(team, pass.output_gradient, pass.rows * spec.output().pixels(), spec.channels,
           spec.channels, pass.bias_gradient);
}

}  // namespace semisup::eigen
