#pragma once

#include <semisup/core/math.hpp>

// Small rules that any backend runs.
namespace semisup {

/// An element rule may have `bind()`, which reads what all elements share from the backend's memory
/// and returns the rule to call. That keeps those loads out of a vectorized loop.
template <class Rule>
SEMISUP_HOST_DEVICE auto bound(const Rule& rule) {
  if constexpr (requires { rule.bind(); }) {
    return rule.bind();
  } else {
    return rule;
  }
}

template <class T>
struct Fill {
  T* to;
  T value;

  SEMISUP_HOST_DEVICE void operator()(Index index) const { to[index] = value; }
};

template <class To, class From>
struct Convert {
  To* to;
  const From* from;

  SEMISUP_HOST_DEVICE void operator()(Index index) const {
    to[index] = static_cast<To>(static_cast<float>(from[index]));
  }
};

/// to = factor * from
struct Scale {
  float* to;
  const float* from;
  float factor;

  SEMISUP_HOST_DEVICE void operator()(Index index) const { to[index] = factor * from[index]; }
};

template <class Engine, class T>
void fill(Engine& engine, T* to, Index count, T value) {
  engine.for_each_element(count, Fill<T>{to, value});
}

template <class Engine, class To, class From>
void convert(Engine& engine, To* to, const From* from, Index count) {
  engine.for_each_element(count, Convert<To, From>{to, from});
}

/// One value from the backend's memory. This waits for the backend.
template <class Engine, class T>
T fetch(Engine& engine, const T* from) {
  T value{};
  engine.download(&value, from, 1);
  return value;
}

}  // namespace semisup
