// Prints the sensor's readings as CSV, on a PC: the lab's for training, or the field's for testing.
#include <cstdio>
#include <string_view>

#include "sensor.hpp"

int main(int count, char** arguments) {
  const bool testing = count > 1 && std::string_view{arguments[1]} == "field";
  for (int step = 0; step < sensor::window; ++step) std::printf("t%d,", step);
  std::puts("label");
  for (int row = 0; row < (testing ? sensor::tests : 2000); ++row) {
    const int reading = testing ? sensor::first_test + row : 1000 + row;
    std::uint8_t values[sensor::window];
    sensor::read(reading, testing ? sensor::in_the_field : sensor::in_the_lab, values);
    for (const int value : values) std::printf("%d,", value);
    std::printf("%d\n", sensor::class_of(reading));
  }
}
