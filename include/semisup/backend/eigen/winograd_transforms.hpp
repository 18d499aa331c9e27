#pragma once

#include <semisup/backend/eigen/lanes.hpp>

// Winograd's F(4x4, 3x3) (Lavin and Gray 2016): Y = A' [(G g G') * (B' d B)] A. The backward
// passes are its adjoint, so each matrix also appears transposed.
namespace semisup::eigen::winograd {

inline constexpr int tile_outputs = 4;
inline constexpr int tile_inputs = 6;
inline constexpr int planes = tile_inputs * tile_inputs;

/// B'
struct Input {
  static constexpr int from = 6;
  static constexpr int to = 6;
  SEMISUP_INLINE static void apply(const Lanes (&d)[from], Lanes (&v)[to]) {
    const Lanes even_far = scale_add(-4, d[2], d[4]);
    const Lanes odd_far = scale_add(-4, d[1], d[3]);
    const Lanes even = d[4] - d[2];
    const Lanes odd = d[3] - d[1];
    v[0] = scale_add(4, d[0] - d[2], even);
    v[1] = even_far + odd_far;
    v[2] = even_far - odd_far;
    v[3] = scale_add(2, odd, even);
    v[4] = scale_add(-2, odd, even);
    v[5] = scale_add(-4, odd, d[5] - d[3]);
  }
};

/// B
struct InputAdjoint {
  static constexpr int from = 6;
  static constexpr int to = 6;
  SEMISUP_INLINE static void apply(const Lanes (&v)[from], Lanes (&d)[to]) {
    const Lanes even_far = v[1] + v[2];
    const Lanes odd_far = v[1] - v[2];
    const Lanes even = v[3] + v[4] + v[0];
    const Lanes odd = scale_add(-2, v[5], v[3] - v[4]);
    d[0] = splat(4) * v[0];
    d[1] = scale_add(-4, odd_far, splat(-2) * odd);
    d[2] = scale_add(-4, even_far, -even) - d[0];
    d[3] = scale_add(2, odd, odd_far - v[5]);
    d[4] = even_far + even;
    d[5] = v[5];
  }
};

/// A'
struct Output {
  static constexpr int from = 6;
  static constexpr int to = 4;
  SEMISUP_INLINE static void apply(const Lanes (&m)[from], Lanes (&y)[to]) {
    const Lanes near_sum = m[1] + m[2];
    const Lanes near_gap = m[1] - m[2];
    const Lanes far_sum = m[3] + m[4];
    const Lanes far_gap = m[3] - m[4];
    y[0] = m[0] + near_sum + far_sum;
    y[1] = scale_add(2, far_gap, near_gap);
    y[2] = scale_add(4, far_sum, near_sum);
    y[3] = scale_add(8, far_gap, near_gap) + m[5];
  }
};

/// A
struct OutputAdjoint {
  static constexpr int from = 4;
  static constexpr int to = 6;
  SEMISUP_INLINE static void apply(const Lanes (&y)[from], Lanes (&m)[to]) {
    const Lanes near_even = y[0] + y[2];
    const Lanes near_odd = y[1] + y[3];
    const Lanes far_even = scale_add(4, y[2], y[0]);
    const Lanes far_odd = scale_add(4, y[3], y[1]);
    m[0] = y[0];
    m[1] = near_even + near_odd;
    m[2] = near_even - near_odd;
    m[3] = scale_add(2, far_odd, far_even);
    m[4] = scale_add(-2, far_odd, far_even);
    m[5] = y[3];
  }
};

/// G
struct Filter {
  static constexpr int from = 3;
  static constexpr int to = 6;
  SEMISUP_INLINE static void apply(const Lanes (&g)[from], Lanes (&u)[to]) {
    const Lanes near = splat(-1.F / 6) * (g[0] + g[2]);
    const Lanes far = splat(1.F / 24) * scale_add(4, g[2], g[0]);
    u[0] = splat(1.F / 4) * g[0];
    u[1] = scale_add(-1.F / 6, g[1], near);
    u[2] = scale_add(1.F / 6, g[1], near);
    u[3] = scale_add(1.F / 12, g[1], far);
    u[4] = scale_add(-1.F / 12, g[1], far);
    u[5] = g[2];
  }
};

/// G'
struct FilterAdjoint {
  static constexpr int from = 6;
  static constexpr int to = 3;
  SEMISUP_INLINE static void apply(const Lanes (&u)[from], Lanes (&g)[to]) {
    const Lanes near = splat(-1.F / 6) * (u[1] + u[2]);
    const Lanes far = u[3] + u[4];
    g[0] = scale_add(1.F / 4, u[0], scale_add(1.F / 24, far, near));
    g[1] = scale_add(1.F / 6, u[2] - u[1], splat(1.F / 12) * (u[3] - u[4]));
    g[2] = scale_add(1.F / 6, far, near) + u[5];
  }
};

/// Applies a transform along both axes. `read(k)` and `write(k, value)` count row by row.
template <class Transform, class Read, class Write>
SEMISUP_INLINE void transform(const Read& read, const Write& write) {
  constexpr int from = Transform::from;
  constexpr int to = Transform::to;
  Lanes half[from][to];
  Lanes line[from];
  SEMISUP_UNROLL
  for (int x = 0; x < from; ++x) {
    SEMISUP_UNROLL
    for (int y = 0; y < from; ++y) line[y] = read(y * from + x);
    Transform::apply(line, half[x]);
  }
  SEMISUP_UNROLL
  for (int y = 0; y < to; ++y) {
    SEMISUP_UNROLL
    for (int x = 0; x < from; ++x) line[x] = half[x][y];
    Lanes result[to];
    Transform::apply(line, result);
    SEMISUP_UNROLL
    for (int x = 0; x < to; ++x) write(y * to + x, result[x]);
  }
}

}  // namespace semisup::eigen::winograd
