#pragma once

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/projection/projection.hpp>

#include "../support/checks.hpp"

namespace semisup::test {

/// Entries from -scale to scale. Few `levels` give many ties.
inline Matrix random_scores(int rows, int classes, float scale, std::uint64_t seed,
                            int levels = 1 << 20) {
  const Values values = random_values(Index{rows} * classes, seed, levels);
  return scale * Eigen::MatrixXd::Map(values.data(), rows, classes).cast<float>();
}

struct ProjectionOptions {
  /// Empty: even.
  std::vector<float> label_shares{};
  int threads{1};
};

template <Projection P>
Matrix projected(const P& policy, Matrix scores, ProjectionOptions options = {}) {
  const auto rows = static_cast<int>(scores.rows());
  const auto classes = static_cast<int>(scores.cols());
  const RuleOf<P> rule = required(policy.resolve({{}, classes, classes, rows}));
  options.label_shares.resize(static_cast<std::size_t>(classes), 1 / static_cast<float>(classes));
  // A rule may not count on what its workspace holds.
  std::vector<float> workspace(static_cast<std::size_t>(projection_workspace(rule)), not_a_number);
  EigenCpu::Engine engine{options.threads};
  BOOST_TEST_REQUIRE(succeeds(
      project(engine, rule,
              {{scores.data(), rows, classes}, 0, options.label_shares.data(), workspace.data()})));
  return scores;
}

/// Calls `body(scores)` for seeded matrices of many sizes and scales, with and without ties.
template <class Body>
void for_many_scores(int rows, const Body& body) {
  std::uint64_t seed = 0;
  for (const int classes : {2, 3, 10, 37}) {
    for (const float scale : {0.F, 0.01F, 1.F, 20.F}) {
      for (const int levels : {2, 1 << 20}) {
        BOOST_TEST_CONTEXT(classes << " classes, scale " << scale << ", levels " << levels) {
          body(random_scores(rows, classes, scale, ++seed, levels));
        }
      }
    }
  }
}

/// What every projection must do: turn any scores into rows of probabilities, the same ones on
/// any number of threads.
template <Projection P>
void check_projection_contract(const P& policy) {
  for (const int rows : {1, 9}) {
    for_many_scores(rows, [&](const Matrix& scores) {
      BOOST_TEST(rows_are_probabilities(projected(policy, scores)));
    });
  }
  const Matrix many = random_scores(3001, 10, 1, 1);
  BOOST_TEST((projected(policy, many, {.threads = 3}) == projected(policy, many)));
}

}  // namespace semisup::test
