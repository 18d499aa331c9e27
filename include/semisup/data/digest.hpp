#pragma once

#include <bit>
#include <semisup/core/ranks.hpp>
#include <semisup/data/dataset.hpp>

namespace semisup {

/// 64 bits that tell whether data has changed. They guard against mistakes, not forgery. A CRC-32
/// would need the values gathered into a buffer first, and give only 32 bits.
class Digest {
 public:
  /// Each step is a bijection, so a single changed number always shows.
  void add(std::integral auto number) {
    value_ = (value_ ^ static_cast<std::uint64_t>(number)) * 0x9E3779B97F4A7C15U;
    value_ ^= value_ >> 32U;
  }

  void add_size(Index rows, Shape shape) {
    add(rows);
    for (const int side : {shape.height, shape.width, shape.channels}) add(side);
  }

  void add_row(const Samples& samples, Index row) {
    samples.for_each_entry(row, [&, this](int column, double value) {
      if (samples.is_sparse()) add(column);
      add(std::bit_cast<std::uint64_t>(value));
    });
    if (samples.is_sparse()) add(-1);
  }

  void add(const Samples& samples) {
    add_size(samples.rows, samples.shape);
    for (Index row = 0; row < samples.rows; ++row) add_row(samples, row);
  }

  void add_all_but_samples(const Dataset& data) {
    for (const Label& label : data.labels) add(label.value_or(-1));
    add(data.validation.samples);
    for (const int label : data.validation.labels) add(label);
    for (const int view : data.views) add(view);
  }

  void add(const Dataset& data) {
    add(data.samples);
    add_all_but_samples(data);
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_{1};
};

/// For work in which every rank must hold all the rows.
inline Status check_same(Ranks ranks, const Dataset& data, std::uint64_t seed) {
  if (!ranks) return {};
  Digest digest;
  digest.add(seed);
  digest.add(data);
  return ranks.agree({}, digest.value());
}

}  // namespace semisup
