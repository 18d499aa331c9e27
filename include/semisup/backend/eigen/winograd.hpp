#pragma once

#include <algorithm>
#include <semisup/backend/eigen/winograd_filters.hpp>

namespace semisup::eigen {

/// 3 x 3 convolutions of stride 1, with a quarter of the multiplications.
///
/// Tiles go through transform, 36 products and inverse transform in blocks. With few channels each
/// thread takes its own images, in blocks that stay in its cache. With many, the transformed
/// weights outgrow any cache, so the threads share large blocks and split the planes.
class WinogradKernel {
 public:
  static constexpr bool suits(const ConvolutionSpec& spec) {
    const Window window = spec.vertical;
    return window == spec.horizontal && window.size == 3 && window.stride == 1 &&
           window.padding <= 1 && smaller(spec.input.channels, spec.channels) >= 8 &&
           spec.output().pixels() > 4;
  }

  constexpr explicit WinogradKernel(const ConvolutionSpec& spec)
      : inputs_{spec.input.channels},
        outputs_{spec.channels},
        output_tiling_{spec.output(), ceil_div(spec.output().height, winograd::tile_outputs),
                       ceil_div(spec.output().width, winograd::tile_outputs), 0},
        input_tiling_{spec.input, output_tiling_.down, output_tiling_.across,
                      spec.vertical.padding},
        tiles_per_image_{output_tiling_.down * output_tiling_.across},
        shares_blocks_{Index{inputs_} * outputs_ > Index{128} * 128} {}

  [[nodiscard]] constexpr ScratchSize scratch(int rows, bool /*input_gradient*/) const {
    const Index filters = larger(winograd::Filters{nullptr, inputs_, outputs_}.size(),
                                 winograd::Filters{nullptr, outputs_, inputs_}.size());
    const Index desk = Desk{*this, block_limit(rows)}.size();
    if (shares_blocks_) return {desk + filters, outside_size()};
    return {filters, outside_size() + partial_size() + desk};
  }

  void forward(Team team, const Workers& workers, const ConvolutionForward<float>& pass) const {
    const Desk desk = prepare(team, workers, pass.rows);
    const winograd::Filters filters{desk.filters, inputs_, outputs_};
    to_filters(team, pass.weights, filters);
    team.wait();
    for_each_block(team, pass.rows, [&](Team crew, Range tiles, bool /*first*/) {
      to_planes<winograd::Input>(crew, pass.input, input_tiling_, tiles, desk.in, desk.outside);
      crew.wait();
      multiply_planes(crew, tiles.size(), desk.in, filters, desk.out);
      crew.wait();
      from_planes<winograd::Output>(crew, desk.out, output_tiling_, tiles, pass.output,
                                    {pass.addend, pass.bias}, desk.outside);
    });
  }

  void backward(Team team, const Workers& workers, const ConvolutionBackward<float>& pass) const {
    const Desk desk = prepare(team, workers, pass.rows);
    const winograd::Filters filters{desk.filters, outputs_, inputs_};
    const bool wants_input = pass.input_gradient.data != nullptr;
    const bool wants_weights = pass.weight_gradient.data != nullptr;
    if (wants_input) to_transposed_filters(team, pass.weights, filters);
    team.wait();
    for_each_block(team, pass.rows, [&, this](Team crew, Range tiles, bool first) {
      to_planes<winograd::OutputAdjoint>(crew, pass.output_gradient, output_tiling_, tiles,
                                         desk.out, desk.outside);
      if (wants_weights) {
        to_planes<winograd::Input>(crew, pass.input, input_tiling_, tiles, desk.in, desk.outside);
      }
      crew.wait();
      // Plane by plane, the input's gradient takes the place of the input.
      const Range mine = crew.share(winograd::planes);
      for (Index plane = mine.begin; plane < mine.end; ++plane) {
        if (wants_weights) add_filter_gradient(plane, tiles.size(), desk, first);
        if (wants_input) multiply_plane(plane, tiles.size(), desk.out, filters, desk.in);
      }
      crew.wait();
      if (!wants_input) return;
      from_planes<winograd::InputAdjoint>(crew, desk.in, input_tiling_, tiles,
                                          pass.input_gradient.data,
                                          {pass.input_gradient.previous()}, desk.outside);
      crew.wait();
    });
    if (wants_weights) finish_weight_gradient(team, workers, desk, pass);
  }

 private:
  /// Where one thread finds its buffers.
  struct Desk {
    winograd::Planes in;
    winograd::Planes out;
    winograd::Planes filter_gradient;
    float* filters{};
    winograd::Outside outside{};

    constexpr Desk(const WinogradKernel& kernel, int tiles)
        : in{tiles, kernel.inputs_},
          out{tiles, kernel.outputs_},
          filter_gradient{kernel.inputs_, kernel.outputs_} {}

    [[nodiscard]] constexpr Index size() const {
      return in.size() + out.size() + filter_gradient.size();
    }
  };

  [[nodiscard]] constexpr Index outside_size() const {
    return Index{2} * round_up(larger(inputs_, outputs_), 16);
  }
  [[nodiscard]] constexpr Index partial_size() const {
    return round_up<Index>(Index{9} * inputs_ * outputs_, 16);
  }

  [[nodiscard]] constexpr int block_limit(int rows) const {
    // A shared block fits a last-level cache, and a thread's own block its second-level one.
    // Neither is so small that reading the weights would take longer than using them.
    const int floats_per_tile = winograd::planes * (inputs_ + outputs_);
    const int tiles = shares_blocks_ ? larger(4'000'000 / floats_per_tile, 128)
                                     : larger(100'000 / floats_per_tile / 12 * 12, 48);
    return static_cast<int>(smaller<Index>(tiles, Index{rows} * tiles_per_image_));
  }

  [[nodiscard]] Desk prepare(Team team, const Workers& workers, int rows) const {
    Desk desk{*this, block_limit(rows)};
    float* own = workers.own(team.member);
    std::fill_n(own, outside_size(), 0.F);
    desk.outside = {own, own + outside_size() / 2};
    desk.in.data = shares_blocks_ ? workers.shared : own + outside_size() + partial_size();
    desk.out.data = desk.in.data + desk.in.size();
    desk.filter_gradient.data = desk.out.data + desk.out.size();
    desk.filters = workers.shared + (shares_blocks_ ? desk.size() : 0);
    return desk;
  }

  /// Calls `body(crew, tiles, first)`, where the crew is the threads that work on the block.
  template <class Body>
  void for_each_block(Team team, int rows, const Body& body) const {
    const Range images = shares_blocks_ ? Range{0, rows} : team.share(rows);
    const Index begin = images.begin * tiles_per_image_;
    const Index end = images.end * tiles_per_image_;
    if (begin == end) return;
    const Index limit = block_limit(rows);
    const Index even = ceil_div(end - begin, ceil_div(end - begin, limit));
    const Index block = smaller(round_up<Index>(even, 6), limit);
    for (Index tile = begin; tile < end; tile += block) {
      body(shares_blocks_ ? team : Team{}, Range{tile, smaller(tile + block, end)}, tile == begin);
    }
  }

  static void multiply_plane(Index plane, int tiles, const winograd::Planes& from,
                             const winograd::Filters& filters, const winograd::Planes& to) {
    multiply({.rows = tiles,
              .columns = whole_lanes(filters.columns),
              .depth = filters.depth,
              .left = from.plane(plane),
              .left_rows = {from.row_stride},
              .right = filters.data + plane * filters.plane_stride(),
              .right_stride = filters.row_stride(),
              .right_panel_stride = filters.panel_stride(),
              .out = to.plane(plane),
              .out_rows = {to.row_stride}});
  }

  static void multiply_planes(Team crew, int tiles, const winograd::Planes& from,
                              const winograd::Filters& filters, const winograd::Planes& to) {
    const Range mine = crew.share(winograd::planes);
    for (Index plane = mine.begin; plane < mine.end; ++plane) {
      multiply_plane(plane, tiles, from, filters, to);
    }
  }

  void add_filter_gradient(Index plane, int tiles, const Desk& desk, bool first) const {
    float* out = desk.filter_gradient.plane(plane);
    multiply({.rows = inputs_,
              .columns = whole_lanes(outputs_),
              .depth = tiles,
              .left = desk.in.plane(plane),
              .left_rows = {1},
              .left_depth = {desk.in.row_stride},
              .right = desk.out.plane(plane),
              .right_stride = desk.out.row_stride,
              .out = out,
              .out_rows = {desk.filter_gradient.row_stride},
              .start = first ? nullptr : out});
  }

  void finish_weight_gradient(Team team, const Workers& workers, const Desk& desk,
                              const ConvolutionBackward<float>& pass) const {
    if (shares_blocks_) {
      from_filter_gradient(team, desk.filter_gradient, inputs_, outputs_, pass.weight_gradient);
      return;
    }
    float* partial = workers.own(team.member) + outside_size();
    if (team.share(pass.rows).size() > 0) {
      from_filter_gradient(Team{}, desk.filter_gradient, inputs_, outputs_, {partial});
    } else {
      std::fill_n(partial, partial_size(), 0.F);
    }
    team.wait();
    sum_rows(team, workers.own(0) + outside_size(), team.size, workers.per_thread_stride,
             Index{9} * inputs_ * outputs_, pass.weight_gradient);
  }

  int inputs_;
  int outputs_;
  winograd::Tiling output_tiling_;
  winograd::Tiling input_tiling_;
  int tiles_per_image_;
  bool shares_blocks_;
};

}  // namespace semisup::eigen
