#include <semisup/io/matrix_market.hpp>
#include <semisup/io/row_list.hpp>

#include "tables.hpp"

namespace semisup::test {

const std::string banner = "%%MatrixMarket matrix coordinate ";

BOOST_FIXTURE_TEST_SUITE(sparse_files, TableFiles)

BOOST_AUTO_TEST_CASE(libsvm_rows_stay_sparse) {
  const Table table = required(
      read("# note\n+1 qid:4 3:2.5 1:1 # why\n-1\n\n2:4\n0 1:0\n", {.unlabeled_values{"0"}}));
  BOOST_TEST(shown(table) == "1 0 2.5 | 0 0 0 | 0 4 0 | 0 0 0 -> +1 -1 _ _");
  BOOST_TEST(std::get<SparseMatrix>(table.features).nonZeros() == 3);
  BOOST_TEST(shown(read("a 1:1\nb 0:2\n")) == "0 1 | 2 0 -> a b");
  BOOST_TEST(required(read("a 100000000:1\n")).schema.features == 100'000'000);
  BOOST_TEST(notes(required(read("-1 1:1\n0 1:1\n1 1:1\n")), "'-1' is learned as a class"));
}

BOOST_AUTO_TEST_CASE(later_libsvm_rows_keep_the_width) {
  const Table table = required(read("a 1:1\nb 3:1\n"));
  const Table more = required(read_like("b 2:5 4:1\n", table));
  BOOST_TEST(shown(more) == "0 5 0 -> b");
  BOOST_TEST(notes(more, "Left out 1 value"));
  BOOST_TEST(refuses_file(read_like("a 0:1\n", table), "line 1: there is an index 0"));
}

BOOST_AUTO_TEST_CASE(libsvm_faults_are_named) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1 2:", "expected index:value, not '2:'"},
           {"1 -2:1", "expected index:value"},
           {"1 2:1 2:3", "the index 2 occurs twice"},
           {"1 2:1e31", "'2:1e31' is infinite"},
           {"1 999999999:1", "the index 999999999 is"},
           {"1,2 1:1", "the row has several labels"}}) {
    BOOST_TEST(refuses_file(read_table(write("rows.svm", "1 1:1\n" + line)),
                            "rows.svm, line 2: " + cause));
  }
  BOOST_TEST(refuses_file(read("1 1:1\n", {.views{"a"}}), "has no column names"));
}

BOOST_AUTO_TEST_CASE(matrix_market_kinds_are_read) {
  const auto matrix = [&](const std::string& rest) {
    return shown(Matrix{required(read_matrix_market(write("g.mtx", banner + rest)))});
  };
  BOOST_TEST(matrix("real general\n% note\n2 3 2\n2 3 0.5\n\n1 2 -1\n") == "0 -1 0 | 0 0 0.5");
  BOOST_TEST(matrix("integer Symmetric\r\n2 2 2\r\n2 1 3\r\n2 2 4") == "0 3 | 3 4");
  BOOST_TEST(matrix("pattern symmetric\n2 2 2\n2 1\n1 2\n") == "0 1 | 1 0");
}

BOOST_AUTO_TEST_CASE(matrix_market_faults_are_named) {
  for (const auto& [rest, cause] : std::vector<std::pair<std::string, std::string>>{
           {"complex general\n", "line 1: the matrix must be real"},
           {"real symmetric\n2 3 0\n", "line 2: a symmetric matrix must be square"},
           {"real general\n2 2\n", "line 2: expected the numbers"},
           {"real general\n1000000000 2 1\n1 1 1\n", "line 2: the size, 1000000000, is too large"},
           {"real general\n1000000000 2 1000000000\n1 1 1\n", "line 3: the file is cut off"},
           {"real general\n2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more entries"},
           {"real general\n2 2 1\n0 1 1\n", "line 3: row 0, column 1 is outside"},
           {"real general\n2 2 1\n1 1\n", "line 3: expected a row, a column and a value"},
           {"real general\n2 2 1\n1 1 inf\n", "line 3: the value is infinite"}}) {
    BOOST_TEST(refuses_file(read_matrix_market(write("g.mtx", banner + rest)), "g.mtx, " + cause));
  }
}

BOOST_AUTO_TEST_CASE(a_large_matrix_market_file_is_read_in_order) {
  std::string entries;
  for (int entry = 0; entry < 3000; ++entry) {
    entries += "3 " + std::to_string(3 - entry % 3) + " 1\n%" + std::string(150, ' ') + "\n";
  }
  const auto read_with = [&](const std::string& count, const std::string& last) {
    return read_matrix_market(
        write("g.mtx", banner + "real general\n3 3 " + count + "\n" + entries + last));
  };
  const SparseMatrix matrix = required(read_with("3001", "1.0\t2 5"));
  BOOST_TEST(shown(Matrix{matrix}) == "0 5 0 | 0 0 0 | 1000 1000 1000");
  BOOST_TEST(equal(std::vector(matrix.innerIndexPtr(), matrix.innerIndexPtr() + matrix.nonZeros()),
                   {1, 0, 1, 2}));
  BOOST_TEST(refuses_file(read_with("3001", "1 2"), "line 6003: expected a row"));
  BOOST_TEST(refuses_file(read_with("2000", "1 2"), "line 4003: there are more entries"));
}

BOOST_AUTO_TEST_CASE(row_lists_are_checked_line_by_line) {
  const auto rows = [&](const std::string& bytes) {
    return read_row_list(write("rows.txt", bytes), 10);
  };
  BOOST_TEST(equal(required(rows("# chosen\n9\r\n\n0, 4\n3.000e+00")), {9, 0, 4, 3}));
  BOOST_TEST(refuses_file(rows("1\n10\n"), "rows.txt, line 2: there is no row 10"));
  BOOST_TEST(refuses_file(rows("-1\n"), "line 1: there is no row -1"));
  BOOST_TEST(refuses_file(rows("1\n1.5\n"), "line 2: '1.5' is not a row number"));
  BOOST_TEST(refuses_file(rows("1\n2\n1\n"), "line 3: row 1 is listed twice"));
  BOOST_TEST(refuses_file(rows("\n"), "lists no rows"));
}

BOOST_AUTO_TEST_CASE(cora_is_read, *needs_real_data("cora")) {
  const Table words = required(read_table(real_data("cora/words.svm")));
  BOOST_TEST(words.rows() == 2708);
  BOOST_TEST(words.schema.features == 1433);
  BOOST_TEST(words.class_names.size() == 7U);
  BOOST_TEST(required(read_matrix_market(real_data("cora/citations.mtx"))).nonZeros() == 2 * 5278);
  BOOST_TEST(required(read_row_list(real_data("cora/test_rows.txt"), 2708)).size() == 1000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test
