#pragma once

#include <semisup/backend/eigen/matrix_kernels.hpp>
#include <semisup/backend/eigen/product.hpp>
#include <semisup/backend/eigen/winograd_tiles.hpp>

// Moves 3 x 3 weights, and their gradients, between their own layout and Winograd's planes.
namespace semisup::eigen::winograd {

/// 36 right-hand factors, each cut into the panels that the product streams.
struct Filters {
  float* data{};
  int depth{};
  int columns{};

  [[nodiscard]] constexpr int row_stride() const {
    return smaller(whole_lanes(columns), panel_width);
  }
  [[nodiscard]] constexpr Index panel_stride() const { return Index{depth} * row_stride(); }
  [[nodiscard]] constexpr Index plane_stride() const {
    return round_up<Index>(ceil_div(columns, panel_width) * panel_stride(), 32) + 16;
  }
  [[nodiscard]] constexpr Index size() const { return planes * plane_stride(); }
  [[nodiscard]] float* at(int row, int column) const {
    return data + column / panel_width * panel_stride() + Index{row} * row_stride() +
           column % panel_width;
  }
};

/// From taps x depth x columns.
inline void to_filters(Team team, const float* weights, const Filters to) {
  const Index tap_stride = Index{to.depth} * to.columns;
  const Index plane_stride = to.plane_stride();
  const Range mine = team.share(to.depth);
  for (int panel = 0; panel < to.columns; panel += panel_width) {
    for (auto row = static_cast<int>(mine.begin); row < mine.end; ++row) {
      for (int c = panel; c < smaller(panel + panel_width, to.columns); c += lane_count) {
        const float* in = weights + Index{row} * to.columns + c;
        float* out = to.at(row, c);
        transform<Filter>([&](int tap) { return load(in + tap * tap_stride); },
                          [&](int k, Lanes value) { store(out + k * plane_stride, value); });
      }
    }
  }
}

/// From taps x columns x depth.
inline void to_transposed_filters(Team team, const float* weights, const Filters to) {
  const Index tap_stride = Index{to.depth} * to.columns;
  const Index plane_stride = to.plane_stride();
  const Range mine = team.share(to.depth, lane_count);
  for (int panel = 0; panel < to.columns; panel += panel_width) {
    for (auto first = static_cast<int>(mine.begin); first < mine.end; first += lane_count) {
      for (int c = panel; c < smaller(panel + panel_width, to.columns); c += lane_count) {
        Lanes taps[9][lane_count];
        for (int tap = 0; tap < 9; ++tap) {
          const TransposedBlock block{weights + tap * tap_stride + Index{c} * to.depth + first,
                                      to.depth, to.columns - c};
          SEMISUP_UNROLL
          for (int row = 0; row < lane_count; ++row) taps[tap][row] = block[row];
        }
        for (int row = 0; row < smaller(lane_count, to.depth - first); ++row) {
          float* out = to.at(first + row, c);
          transform<Filter>([&](int tap) { return taps[tap][row]; },
                            [&](int k, Lanes value) { store(out + k * plane_stride, value); });
        }
      }
    }
  }
}

/// Turns the planes of a weight gradient, one row per input channel, into taps x inputs x outputs.
inline void from_filter_gradient(Team team, const Planes from, int inputs, int outputs,
                                 GradientTarget<float> to) {
  const Index tap_stride = Index{inputs} * outputs;
  const Range mine = team.share(inputs);
  for (Index row = mine.begin; row < mine.end; ++row) {
    for (int c = 0; c < outputs; c += lane_count) {
      const float* in = from.data + row * from.row_stride + c;
      transform<FilterAdjoint>([&](int k) { return load(in + k * from.plane_stride); },
                               [&](int tap, Lanes value) {
                                 float* out = to.data + tap * tap_stride + row * outputs + c;
                                 store(out, to.accumulate ? value + load(out) : value, outputs - c);
                               });
    }
  }
}

}  // namespace semisup::eigen::winograd
