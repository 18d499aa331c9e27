#include "points.hpp"

namespace semisup::test::classical {

/// The variables that the examples take for granted.
struct DocData {
  Points points = blobs();
  Matrix rows = points.rows;
  std::vector<Label> labels = points.labels;
  SparseMatrix word_counts = sparse_copy(texts().rows).sparse();
  SparseMatrix citations = *required(Graph{}.build(Features{rows})).edges;

  template <class Fit>
  void check(const Result<Fit>& fit) const {
    BOOST_TEST_REQUIRE(succeeds(fit));
    BOOST_TEST(share_alike(fit->labels(), picked(points.truth, fit->unlabeled_rows())) > 0.95);
  }
};

#define DOC_EXAMPLE(name) BOOST_FIXTURE_TEST_CASE(name, DocData)
#define DOC_CHECK(fit) check(fit)

BOOST_AUTO_TEST_SUITE(classical_docs)
#include "classical_examples.hpp"
BOOST_AUTO_TEST_SUITE_END()

#undef DOC_EXAMPLE
#undef DOC_CHECK

}  // namespace semisup::test::classical
