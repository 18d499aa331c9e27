#pragma once

#include <semisup/core/samples.hpp>

#include "board.hpp"
#include "sensor.hpp"

/// Calls `body(reading, label)` for each test reading.
template <class Fit, class Body>
semisup::Status predict_tests(Fit& fit, semisup::Shape shape, sensor::Mounting mounting,
                              const Body& body) {
  for (int reading = sensor::first_test; reading < sensor::first_test + sensor::tests; ++reading) {
    std::array<std::uint8_t, sensor::window> values{};
    sensor::read(reading, mounting, values);
    int label[1]{};
    SEMISUP_TRY(fit.predict(semisup::view(values, shape), label));
    body(reading, label[0]);
  }
  return {};
}

template <class Fit>
semisup::Status print_error(const char* name, semisup::Result<Fit> fit, semisup::Shape shape,
                            sensor::Mounting mounting) {
  SEMISUP_TRY(fit);
  int wrong = 0;
  SEMISUP_TRY(predict_tests(*fit, shape, mounting, [&](int reading, int label) {
    wrong += label != sensor::class_of(reading) ? 1 : 0;
  }));
  const int per_mille = 1000 * wrong / sensor::tests;
  board::print(name, ": ", per_mille / 10, ".", per_mille % 10, "% test error");
  return {};
}
