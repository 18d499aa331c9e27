#include "points.hpp"

namespace semisup::test::classical {

/// The variables that the examples take for granted.
struct DocData {
  Points points = blobs();
  Matrix rows = points.rows;
  std::vector<Label> labels = points.labels;
  SparseMatrix word_counts = sparse_copy(texts().rows).sparse();
  SparseMatrix citations = *required(Graph{}.build(Features{rows})).edges;
};

#define DOC_EXAMPLE(name) BOOST_FIXTURE_TEST_CASE(name, DocData)
#define DOC_CHECK(fit) \
  BOOST_TEST(share_alike(required(std::move(fit)).labels(), hidden_truth(points)) > 0.95)

inline std::vector<int> hidden_truth(const Points& points) {
  std::vector<int> rows = counting(points.rows.rows());
  std::erase_if(rows, [&](int row) { return points.labels[row].has_value(); });
  return picked(points.truth, rows);
}

BOOST_AUTO_TEST_SUITE(classical_docs)
#include "classical_examples.hpp"
BOOST_AUTO_TEST_SUITE_END()

#undef DOC_EXAMPLE
#undef DOC_CHECK

}  // namespace semisup::test::classical
