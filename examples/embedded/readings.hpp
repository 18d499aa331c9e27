#pragma once

#include <semisup/data/dataset.hpp>

#include "sensor.hpp"

/// What the device has gathered, as bytes in RAM. Only the first readings have labels.
template <int Labeled, int Unlabeled>
class Readings {
 public:
  static constexpr semisup::Problem problem(semisup::Shape shape) {
    return {shape, sensor::classes, Labeled, Unlabeled};
  }

  semisup::Dataset gather(sensor::Mounting mounting, semisup::Shape shape) {
    for (int reading = 0; reading < rows; ++reading) {
      sensor::read(
          reading, mounting,
          std::span{values_}.subspan(reading * sensor::window).template first<sensor::window>());
    }
    return {semisup::view(values_, shape), labels};
  }

 private:
  static constexpr int rows = Labeled + Unlabeled;
  static constexpr auto labels = [] {
    std::array<semisup::Label, rows> known{};
    for (int reading = 0; reading < Labeled; ++reading) known[reading] = sensor::class_of(reading);
    return known;
  }();

  std::array<std::uint8_t, rows * sensor::window> values_{};
};
