#include <numeric>

#include "npy_bytes.hpp"
#include "tables.hpp"

namespace semisup::test {

struct NpyFiles : TableFiles {
  std::string three_rows = npy_bytes<float>("<f4", "(3,)", {1, 2, 3});

  [[nodiscard]] Result<Table> read_with(const std::string& array,
                                        const std::string& labels = "a\nb\n",
                                        TableOptions options = {}) const {
    options.label_file = write("labels", labels);
    return read_table(write("x.npy", array), options);
  }
};

BOOST_FIXTURE_TEST_SUITE(npy, NpyFiles)

BOOST_AUTO_TEST_CASE(every_layout_gives_the_same_rows) {
  const std::string plain = npy_bytes<float>("<f4", "(2, 2)", {1, -2, 3, 4});
  std::string version_2 = plain;
  version_2.insert(10, 2, '\0')[6] = 2;
  for (const std::string& array :
       {plain, version_2, gzipped(plain), npy_bytes<double>("<f8", "(2, 2)", {1, 3, -2, 4}, "True"),
        npy_bytes<std::uint16_t>("<f2", "(2, 2)", {0x3C00, 0xC000, 0x4200, 0x4400}),
        npy_bytes<std::int8_t>("|i1", "(2, 1, 2)", {1, -2, 3, 4}),
        npy_bytes<std::uint8_t>(">i2", "(2, 2)", {0, 1, 255, 254, 0, 3, 0, 4}),
        npy_bytes<std::int64_t>("<i8", "(2, 2)", {1, -2, 3, 4})}) {
    BOOST_TEST(shown(read_with(array)) == "1 -2 | 3 4 -> a b");
  }
}

BOOST_AUTO_TEST_CASE(labels_come_in_several_forms) {
  for (const std::string& labels : std::vector<std::string>{
           "7\n\n8\n\n\n", "label\r\n7\r\n\"\"\r\n8", "id,class\np,7\nq,\nr,8\n",
           npy_bytes<double>("<f8", "(3,)", {7, NAN, 8}),
           npy_bytes<char32_t>("<U2", "(3, 1)", {U'7', 0, 0, 0, U'8', 0}),
           npy_bytes<char>("|S1", "(3,)", {'7', 0, '8'})}) {
    BOOST_TEST(shown(read_with(three_rows, labels)) == "1 | 2 | 3 -> 7 _ 8");
  }
  BOOST_TEST(
      joined(
          required(read_with(three_rows, "n,y\np,7\nq,\nr,8\n", {.target = "y", .id = "n"})).ids) ==
      "p;q;r;");
  BOOST_TEST(
      refuses_file(read_with(three_rows, "a\nb\n"), "labels for 2 rows, but the array has 3"));
  BOOST_TEST(refuses_file(read_with(three_rows, npy_bytes<int>("<i4", "(3,)", {0, -1, 1})),
                          "--unlabeled-value=-1"));
  BOOST_TEST(
      refuses_file(read_with(three_rows, npy_bytes<int>("<i4", "(1, 2)", {0, 1})), "one-hot"));
  BOOST_TEST(refuses_file(read(three_rows), "--label-file"));
}

BOOST_AUTO_TEST_CASE(later_rows_use_the_training_means_and_origins) {
  const Table table =
      required(read_with(npy_bytes<double>("<f8", "(2, 2)", {1e12, 1, 1e12 + 3, 5})));
  const Table more =
      required(read_like(npy_bytes<double>("<f8", "(1, 2)", {1e12 + 1, NAN}), table));
  BOOST_TEST(shown(more) == "1 3 -> _");
  BOOST_TEST(notes(more, "mean for 1 NaN"));
  BOOST_TEST(refuses_file(read_like(three_rows, table), "has 1 value, but in training it had 2"));
}

BOOST_AUTO_TEST_CASE(blocks_may_end_inside_a_row_or_a_column) {
  constexpr Index rows = 21;
  constexpr Index columns = 3203;
  std::vector<double> values(rows * columns);
  std::ranges::iota(values, 0);
  values.back() = NAN;
  const std::string labels = npy_bytes<int>("<i4", "(21,)", std::vector<int>(rows));
  for (const bool by_column : {false, true}) {
    const auto read_values = [&] {
      return read_with(npy_bytes<double>("<f8", "(21, 3203)", values, by_column ? "True" : "False"),
                       labels);
    };
    const Matrix got = dense(required(read_values()));
    Matrix expected = Matrix::NullaryExpr(rows, columns, [&](Index row, Index column) {
      return static_cast<float>(by_column ? column * rows + row : row * columns + column);
    });
    expected(rows - 1, columns - 1) = expected.col(columns - 1).head(rows - 1).mean();
    BOOST_TEST((got == expected));
    const double before = std::exchange(values[66'000], 1e31);
    BOOST_TEST(refuses_file(read_values(),
                            by_column ? "row 18, column 3142 is" : "row 20, column 1940 is"));
    values[66'000] = before;
  }
}

BOOST_AUTO_TEST_CASE(faults_and_lying_headers_are_named) {
  for (const auto& [array, cause] : std::vector<std::pair<std::string, std::string>>{
           {npy_bytes<float>("<f4", "(1000000000, 1000000)", {1}), "cut off after 1 of the"},
           {npy_bytes<float>("<f4", "(2, 1048576, 1048576)", {1}), "more than the limit"},
           {npy_bytes<float>("<f4", "(0, 2)", {}), "no rows"},
           {npy_bytes<float>("<f4", "(2,)", {1, 2, 3}), "more than the one array"},
           {npy_bytes<float>("<f4", "(2,)", {1, INFINITY}), "row 1, column 0 is infinite"},
           {npy_bytes<float>("|O", "(2,)", {1, 2}), "type is '|O'"},
           {npy_bytes<int>("<U1", "(2,)", {1, 2}), "holds text"},
           {three_rows.substr(0, 30), "cut off in its header"}}) {
    BOOST_TEST(refuses_file(read_with(array), cause));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test
