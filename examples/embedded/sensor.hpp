#pragma once

#include <semisup/core/random.hpp>
#include <span>

// A made-up vibration sensor. It uses only integers, so a PC and a microcontroller agree on it.
namespace sensor {

inline constexpr int window = 64;
inline constexpr int classes = 10;

/// How the sensor is fixed to its machine.
struct Mounting {
  /// In 256ths of a period.
  int delay{};
  int drift{};
};

inline constexpr Mounting in_the_lab{};
inline constexpr Mounting in_the_field{.delay = 48, .drift = 20};

/// Readings from this number on are kept for testing.
inline constexpr int first_test = 100'000;
inline constexpr int tests = 500;

constexpr int class_of(int reading) { return reading % classes; }

/// A triangle wave whose frequency tells the class, with a varying phase and height, in noise.
inline void read(int reading, Mounting mounting, std::span<std::uint8_t, window> values) {
  semisup::RandomStream random{{}, reading};
  const int height = 16 + random.below(24);
  int phase = mounting.delay + random.below(80);
  for (std::uint8_t& value : values) {
    phase += 4 * (class_of(reading) + 2);
    const int wave = height * (std::abs(phase % 256 - 128) - 64) / 64;
    const int noise = random.below(61) - 30;
    value = static_cast<std::uint8_t>(128 + mounting.drift + wave + noise);
  }
}

}  // namespace sensor
