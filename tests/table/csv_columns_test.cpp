#include "tables.hpp"

namespace semisup::test {

const std::string mixed =
    "say,color,size,label\n"
    "\"Good, GOOD dog\",red,1,a\n"
    ",Red ,n/a,b\n"
    "bad\u2014dog,blue,5,\n";

BOOST_FIXTURE_TEST_SUITE(csv_columns, TableFiles)

BOOST_AUTO_TEST_CASE(numbers_categories_and_words_are_separate_sparse_blocks) {
  const Table table = required(read(mixed, {.text{"say"}}));
  BOOST_TEST(shown(table) == "1 0 1 0 1 2 | 3 0 1 0 0 0 | 5 1 0 1 1 0 -> a b _");
  BOOST_TEST(equal(table.views, {0, 1, 1, 2, 2, 2}));
  BOOST_TEST(std::get<SparseMatrix>(table.features).nonZeros() == 10);
  BOOST_TEST(notes(table, "mean for 1 missing number in 'size', first on line 3"));
}

BOOST_AUTO_TEST_CASE(later_rows_are_matched_by_name) {
  const Table table = required(read(mixed, {.text{"say"}}));
  const Table more =
      required(read_like("SIZE;extra;say;color\n;1;new dog;green\n2,5;2;bad;blue\n", table));
  BOOST_TEST(shown(more) == "3 0 0 0 1 0 | 2.5 1 0 1 0 0 -> _ _");
  BOOST_TEST(notes(more, "1 unseen category value in 'color'"));
  BOOST_TEST(refuses_file(read_like("size,say\n1,a\n", table), "no column is named 'color'"));
  BOOST_TEST(refuses_file(read_like("1 1:1\n", table), "the training data was CSV"));
  Table altered = table;
  altered.schema.features = 2;
  BOOST_TEST(refuses_data(read_like(mixed, altered), "do not match"));
}

BOOST_AUTO_TEST_CASE(words_are_found_in_any_script) {
  const Table table =
      required(read("say,label\n\u00C9t\u00E9 e\u0301te\u0301 \u732B\u72AC,a\n", {.text{"say"}}));
  BOOST_TEST(joined(table.schema.columns[0].values) == "\u00E9t\u00E9;\u72AC;\u732B;");
  BOOST_TEST(shown(table) == "2 1 1 -> a");
}

BOOST_AUTO_TEST_CASE(only_many_levels_make_a_table_sparse) {
  for (const int levels : {256, 257}) {
    std::string bytes = "town,label\n";
    for (int row = 0; row < 3 * levels; ++row) bytes += detail::sentence("t", row % levels, ",a\n");
    const Table table = required(read(bytes));
    BOOST_TEST(table.samples().shape.channels == levels);
    BOOST_TEST(table.features.index() == (levels == 257 ? 1U : 0U));
  }
}

BOOST_AUTO_TEST_CASE(ids_and_dates_are_left_out_with_a_note) {
  std::string bytes = "patientId,ticket,name,day,site,width,label\n";
  for (int row = 0; row < 30; ++row) {
    bytes += detail::sentence(row * row, ",", 100 + row * 7 % 30, ",P", row, ",2024-01-0",
                              1 + row % 2, ",here,", 3 * row, ",a\n");
  }
  const Table table = required(read(bytes));
  BOOST_TEST_REQUIRE(table.schema.features == 1);
  BOOST_TEST(table.schema.columns[0].name == "width");
  BOOST_TEST(table.ids.at(5) == "25");
  for (const char* note : {"'patientId': named like an id", "'ticket': a row number",
                           "'name': most values differ", "'day': dates", "'site': the same text"}) {
    BOOST_TEST(notes(table, note));
  }
}

BOOST_AUTO_TEST_CASE(options_give_columns_their_use) {
  const std::string bytes = "key,zip,site,junk,x,y\n7,10,s,?,1.5,a\n9,20,t,x,2,b\n";
  TableOptions options{
      .target = "Y", .id = "key", .group = "site", .ignore{"junk"}, .categories{"zip"}};
  const Table table = required(read(bytes, options));
  BOOST_TEST(shown(table) == "1.5 1 0 | 2 0 1 -> a b");
  BOOST_TEST(joined(table.ids) + joined(table.groups) == "7;9;s;t;");
  BOOST_TEST(joined(required(read_like(bytes, table)).ids) == "7;9;");
  options.text = {"y"};
  BOOST_TEST(refuses_file(read(bytes, options), "two different uses"));
  BOOST_TEST(
      refuses_file(read(bytes, {.target = "y", .ignore{"junc"}}), "no column is named 'junc'"));
}

BOOST_AUTO_TEST_CASE(prefixes_define_the_views) {
  const std::string bytes = "a1,ab1,c,a2,label\n1,2,3,4,p\n";
  const Table table = required(read(bytes, {.views{"ab", "a"}}));
  BOOST_TEST(shown(table) == "2 1 4 -> p");
  BOOST_TEST(equal(table.views, {0, 1, 1}));
  BOOST_TEST(notes(table, "Left out 'c': in no view"));
  BOOST_TEST(required(read(bytes)).views.empty());
  BOOST_TEST(refuses_file(read(bytes, {.views{"a", "z"}}), "no feature column starts with 'z'"));
}

BOOST_AUTO_TEST_CASE(a_large_offset_does_not_blur_a_column) {
  const Table table = required(read("time,year,label\n1700000001,2020,a\n1700000004,2021,b\n"));
  BOOST_TEST(shown(table) == "0 2020 | 3 2021 -> a b");
  BOOST_TEST(shown(read_like("time,year\n1700000011,2022\n,2023\n", table)) ==
             "10 2022 | 1.5 2023 -> _ _");
}

BOOST_AUTO_TEST_CASE(remembered_rows_equal_those_of_a_second_reading) {
  // Prediction never remembers rows. The last columns make training give up on them, each its way.
  const std::vector<std::vector<std::string>> columns{{"0.1", "", "-3e-2"},
                                                      {"red", "green", "blue"},
                                                      {"red", "7", "blue"},
                                                      {"2 kg", "0", "3 kg"},
                                                      {"1700000001", "1700000004", "1700000009"},
                                                      {std::string(300, 'a'), "b", "c"}};
  for (const auto& cells : columns) {
    std::string bytes = "first,x,varied,label\n";
    for (std::size_t row = 0; row < 900; ++row) {
      bytes += std::to_string(row % 7) + ",0." + std::to_string(row) + "," + cells[row % 3] +
               (row % 2 == 0 ? ",p\n" : ",\n");
    }
    const Table table = required(read(bytes));
    BOOST_TEST(table.schema.columns.size() == 3U);
    BOOST_TEST(shown(table) == shown(read_like(bytes, table)));
  }
}

BOOST_AUTO_TEST_CASE(data_beyond_the_memory_is_refused_with_its_size) {
  BOOST_TEST(refuses_file(detail::check_fits_in_memory("big.csv", std::uint64_t{1} << 50U),
                          "needs 1073741824 MiB"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test
