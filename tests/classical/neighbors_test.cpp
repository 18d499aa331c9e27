#include "points.hpp"

namespace semisup::test::classical {

inline constexpr int wanted_neighbors = 5;

inline double squared_gap(const Matrix& a, Index i, const Matrix& b, Index j) {
  const float* x = row_of(a, i);
  const float* y = row_of(b, j);
  double sum = 0;
  for (Index at = 0; at < a.cols(); ++at) sum += (double{x[at]} - y[at]) * (double{x[at]} - y[at]);
  return sum;
}

/// The share of the neighbors found for some of the queries that brute force confirms.
inline double recall(const Neighbors& found, const Matrix& queries, const Matrix& points,
                     bool own) {
  double right = 0;
  double all = 0;
  for (Index query = 0; query < queries.rows(); query += 1 + queries.rows() / 100) {
    std::vector<double> gaps = filled(points.rows(), HUGE_VAL);
    for (Index row = 0; row < points.rows(); ++row) {
      if (!own || row != query) gaps[row] = squared_gap(queries, query, points, row);
    }
    std::vector<double> sorted = gaps;
    std::ranges::nth_element(sorted, sorted.begin() + wanted_neighbors - 1);
    for (const auto& [squared_distance, row] : found.of(query)) {
      // Ruling a row out afterwards catches one that is listed twice.
      const double gap = std::exchange(gaps[row], HUGE_VAL);
      right += gap <= 1.001 * sorted[wanted_neighbors - 1] &&
               std::abs(squared_distance - gap) < 1e-3 * (1 + gap);
      ++all;
    }
  }
  return right / all;
}

BOOST_AUTO_TEST_SUITE(neighbor_search)

BOOST_AUTO_TEST_CASE(exact_search_equals_brute_force) {
  for (const auto& [rows, columns] : {std::pair{6, 3}, {65, 1}, {3000, 2}, {1500, 19}, {90, 300}}) {
    Matrix points = normal_noise(rows, columns);
    if (columns > 10) points = points.cwiseMax(0.F);
    const Matrix queries = normal_noise(30, columns, 1);
    for (const bool sparse : {false, true}) {
      // The sparse search does not center its rows, so it is less precise in few dimensions.
      if (sparse && columns < 3) continue;
      const auto stored = [&](const Matrix& m) { return sparse ? sparse_copy(m) : Features{m}; };
      const NeighborSearch search{stored(points), wanted_neighbors, Search::exact, {}};
      BOOST_TEST_CONTEXT(rows << " x " << columns << ", sparse: " << sparse) {
        BOOST_TEST(recall(search.find(stored(points), true), points, points, true) == 1);
        BOOST_TEST(recall(search.find(stored(queries), false), queries, points, false) == 1);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(exact_search_copes_with_a_crowd_of_identical_rows) {
  Matrix points = normal_noise(2500, 4);
  points.topRows(1500).setOnes();
  const NeighborSearch search{Features{points}, wanted_neighbors, Search::exact, {}};
  BOOST_TEST(recall(search.find(Features{points}, true), points, points, true) == 1);
}

BOOST_AUTO_TEST_CASE(threads_do_not_change_which_of_equally_near_rows_are_found) {
  const Features points{normal_noise(3000, 6).array().round()};
  const NeighborSearch search{points, wanted_neighbors, Search::exact, {}};
  const auto found_by = [&](int threads) {
    const ThreadScope scope{threads};
    const Neighbors found = search.find(points, true);
    std::vector<int> rows(static_cast<std::size_t>(points.rows()));
    for (Index query = 0; int& row : rows) row = found.of(query++).back().row;
    return rows;
  };
  BOOST_TEST(equal(found_by(1), found_by(3)));
}

BOOST_AUTO_TEST_CASE(approximate_search_finds_more_with_more_probes) {
  const Matrix points = normal_noise(12'000, 6);
  const Matrix queries = points.topRows(100);
  const auto recall_with = [&](std::optional<int> probes) {
    const NeighborSearch search{Features{points}, wanted_neighbors, Search::approximate, probes};
    return recall(search.find(Features{queries}, true), queries, points, true);
  };
  BOOST_TEST(recall_with(1) < 0.9);
  BOOST_TEST(recall_with(4) > 0.95);
  BOOST_TEST(recall_with({}) > 0.99);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test::classical
