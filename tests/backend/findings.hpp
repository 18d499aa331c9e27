#pragma once

#include <semisup/core/arena.hpp>
#include <semisup/core/result.hpp>
#include <string>

#include "../support/values.hpp"

namespace semisup::test {

/// Collects a line for each way in which a backend differs from a reference.
struct Findings {
  double tolerance{};
  std::string context{};
  std::string text{};

  void add(const std::string& what) { text += "\n" + context + ": " + what; }

  void compare(const std::string& what, const Values& got, const Values& expected) {
    const double error = relative_error(got, expected);
    if (error > tolerance) add(what + " is off by " + std::to_string(error));
  }

  template <class T>
  bool succeeded(const Result<T>& result) {
    if (!result) add(result.error().message());
    return static_cast<bool>(result);
  }
};

/// A buffer in a backend's memory, with a guard after it that no kernel may write.
template <class T>
struct Guarded {
  static constexpr Index guard = 16;

  Index capacity;
  T* data;

  Guarded(Memory memory, Index count)
      : capacity{count}, data{memory.device.take<T>(count + guard)} {}

  /// What `values` do not cover is filled with a marker.
  template <class Engine>
  T* holding(Engine& engine, Values values) const {
    values.resize(static_cast<std::size_t>(capacity + guard), marker);
    upload(engine, data, values);
    return data;
  }

  template <class Engine>
  void expect(Engine& engine, Findings& findings, const std::string& what,
              const Values& expected) const {
    findings.compare(what, download(engine, data, expected.count()), expected);
    if (download(engine, data + capacity, guard) != Values(std::size_t{guard}, marker)) {
      findings.add(what + " was written past its end");
    }
  }

 private:
  static constexpr double marker = 96;
};

}  // namespace semisup::test
