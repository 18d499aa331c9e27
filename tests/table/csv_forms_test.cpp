#include "tables.hpp"

namespace semisup::test {

const std::string clean = "x,y,label\n1234.5,-2,cat\n0.25,4,\n3,7,dog\n";
const std::string clean_result = "1234.5 -2 | 0.25 4 | 3 7 -> cat _ dog";

BOOST_FIXTURE_TEST_SUITE(csv_forms, TableFiles)

BOOST_AUTO_TEST_CASE(ordinary_variants_give_the_clean_result) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : clean) utf16 += {letter, '\0'};
  for (const std::string& variant : std::vector<std::string>{
           clean,
           utf16,
           gzipped(clean),
           "\xEF\xBB\xBF" + clean,
           "x,y,label\r\n1234.5,-2,cat\r\n0.25,4,\r3,7,dog",
           "x\ty\tlabel\n1234.5\t-2\tcat\n0.25\t4\t\n3\t7\tdog\n",
           "sep=;\nx;y;label\n1234,5;-2;cat\n0,25;4;\n3;7;dog\n",
           "x, cm;y, kg;label\n1.234,5;-2;cat\n0,25;4;\n3;7;dog\n",
           "x;y;label\n1\u00A0234,5;\u22122;cat\n0,25;4;\n3;7;dog\n",
           "\"x\",\"y\",\"label\"\n\"1,234.5\", \"-2\" ,\"cat\"\n\"0.25\",4,\"\"\n3,7,dog\n",
           " X , Y , Label \n 1.2345e3 , -2.0 , cat \n.25,+4, \n3,7,dog\n",
           "x,y,label,\n\n1234.5,-2,cat,\n,,,\n0.25,4,,\n  \n3,7,dog,\n,,,\n",
           "Pets of 2024,,\n,,\n" + clean,
           "# Exported today\n# by a program\n" + clean,
           "Size,,Kind\n" + clean,
           "x,y,label\n$1234.5,(2),cat\n$0.25,4,\n$3,7,dog\n",
           "x,y,label\n1234.5 kg,-2%,cat\n0.25 kg,4%,\n3 kg,7%,dog\n",
           "x,y,label\n-,---,-\n1234.5,-2,cat\n0.25,4,\n3,7,dog\n",
           ",x,y,label\n0,1234.5,-2,cat\n1,0.25,4,\n2,3,7,dog\n",
           "0,1,label\n1234.5,-2,cat\n0.25,4,\n3,7,dog\n"}) {
    BOOST_TEST_CONTEXT(variant) BOOST_TEST(shown(read(variant)) == clean_result);
  }
}

BOOST_AUTO_TEST_CASE(faults_are_named_with_file_line_and_cause) {
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "data.csv: the file is empty"},
           {"x,label\n", "data.csv, line 1: there are no rows"},
           {"PK\3\4...", "data.csv: this is a workbook"},
           {clean + "\n1,2\n", "data.csv, line 6: the row has 2 cells, but line 1 has 3"},
           {clean + "1,5,2,cat\n", "line 5: the row has 4 cells"},
           {clean + clean, "line 5: the header is repeated"},
           {clean + "Total,9,\n", "line 5: the last row looks like a total"},
           {clean + "about 3,2,cat\n", "line 5: 'about 3' in column 'x' is not a number"},
           {clean + "1,inf,cat\n", "line 5: 'inf' in column 'y' is infinite"},
           {clean + "1,1e999,cat\n", "line 5: '1e999' in column 'y' is infinite"},
           {clean + "\"1,5\",2,cat\n", "line 5: '1,5' in column 'x' does not go with the decimal"},
           {clean + "5 kg,2,cat\n", "line 5: '5 kg' in column 'x' is not in the same unit"},
           {clean + "1,2,\"cat\n3,4,dog\n", "line 5: a quote opens a cell"},
           {clean + "1,2,\"cat\n3,4,\"dog\"\n", "line 5: a quote opens a cell"},
           {clean + "1,2,caf\xE9\n", "line 5: the text is not in the expected encoding"},
           {"x,x,label\n1,2,a\n", "line 1: columns 1 and 2 are both named 'x'"},
           {"x,y\n1,2\n", "line 1: name the label column with --target; the columns are 'x', 'y'"},
           {"x,label\n,a\n,b\n", "no column is left to learn from. Left out 'x': empty"}}) {
    BOOST_TEST_CONTEXT(bytes) BOOST_TEST(refuses_file(read(bytes), message));
  }
  const std::string packed = gzipped(clean);
  BOOST_TEST(refuses_file(read(packed.substr(0, packed.size() - 6)), "cut off"));
  BOOST_TEST(refuses_file(read_table(folder / "absent.csv"), "cannot be opened"));
  BOOST_TEST(refuses_file(read_table(folder), "not a folder or a pipe"));
}

BOOST_AUTO_TEST_CASE(an_ambiguous_number_is_not_guessed) {
  const std::string bytes = "x;label\n1.234;a\n56;b\n";
  BOOST_TEST(refuses_file(read(bytes), "line 2: '1.234' in column 'x' may be a fraction"));
  BOOST_TEST(shown(read(bytes, {.decimal_mark = ','})) == "1234 | 56 -> a b");
  BOOST_TEST(refuses_file(read("x,label\n\"1,234\",a\n"), "--decimal-mark"));
  std::string late = "x;label\n";
  for (int row = 0; row < 1000; ++row) late += "7;a\n";
  BOOST_TEST(refuses_file(read(late + "1,234;b\n"), "line 1002: '1,234'"));
}

BOOST_AUTO_TEST_CASE(quotes_hold_separators_and_line_ends) {
  const Table table = required(
      read("x,name,label\n5,\"a,\"\"b\"\"\r\nc\",p\n1,\"Good\" 5\" nail,q\n", {.id = "name"}));
  BOOST_TEST(joined(table.ids) == "a,\"b\"\nc;\"Good\" 5\" nail;");
}

BOOST_AUTO_TEST_CASE(a_named_encoding_is_decoded) {
  const std::string bytes = "x,label\n1,tea\n2,caf\xE9\n";
  BOOST_TEST(shown(read(bytes, {.encoding = "windows-1252"})) == "1 | 2 -> tea caf\u00E9");
  BOOST_TEST(refuses_file(read(bytes, {.encoding = "ascii"}), "line 3: the text is not"));
  BOOST_TEST(refuses_file(read(bytes, {.encoding = "morse"}), "'morse' is unknown"));
}

BOOST_AUTO_TEST_CASE(a_file_with_no_header_loses_no_row) {
  BOOST_TEST(shown(read("5,2.5,a\n1,4,b\n", {.target = "column3"})) == "5 2.5 | 1 4 -> a b");
  BOOST_TEST(shown(read("5,,\n1,4,b\n", {.target = "column3"})) == "5 4 | 1 4 -> _ b");
  BOOST_TEST(refuses_file(read("3,2.5,a\n1,4,b\n", {.target = "3"}), "no column is named '3'"));
}

BOOST_AUTO_TEST_CASE(a_line_end_may_lie_across_two_reads) {
  // With lines of five bytes, one of five shifts puts a read's end between CR and LF.
  for (std::size_t shift = 0; shift < 5; ++shift) {
    std::string bytes = std::string(1 + shift, 'x') + ",label\r\n";
    for (int row = 0; row < 100; ++row) bytes += "7,a\r\n";
    BOOST_TEST(refuses_file(read(bytes + "7\r\n"), "line 102: the row has 1 cell"));
  }
}

BOOST_AUTO_TEST_CASE(a_quoted_cell_may_lie_across_parts) {
  const std::string name = "a,\"\n\n" + std::string(99, 'b') + "\n\",c";
  const std::string row = "5\" nail, \"a,\"\"\n\n" + std::string(99, 'b') + "\n\"\",c\" ,1.5,p\n";
  std::string bytes = "note,name,x,label\n";
  for (int count = 0; count < 3000; ++count) bytes += row;
  const TableOptions options{.id = "name", .ignore{"note"}};
  BOOST_TEST(std::ranges::count(required(read(bytes, options)).ids, name) == 3000);
  BOOST_TEST(refuses_file(read(bytes + "a,\"b\nc", options), "line 12002: a quote opens"));
  BOOST_TEST(refuses_file(read(bytes + "a,\"b\n\xE9\",1,p", {.encoding = "ascii"}),
                          "line 12003: the text"));
}

BOOST_AUTO_TEST_CASE(a_large_file_keeps_its_order_and_its_first_error) {
  constexpr int rows = 4000;
  std::string bytes = "x,note,label\n";
  for (int row = 0; row < rows; ++row) {
    bytes += std::to_string(2 * row) + "," + std::string(150, 'n') + ",a\n";
  }
  const Table table = required(read(bytes));
  const Eigen::VectorXf expected = Eigen::VectorXf::LinSpaced(rows, 0, 2 * (rows - 1));
  BOOST_TEST((dense(table).col(0) == expected));
  BOOST_TEST((dense(required(read_like(bytes, table))).col(0) == expected));
  bytes[bytes.find("\n3000,") + 5] = ' ';
  BOOST_TEST(refuses_file(read(bytes + "1\n"), "line 1502: the row has 2 cells"));
}

BOOST_AUTO_TEST_CASE(short_numbers_round_as_long_ones_do) {
  for (const char* text : {"7", "07", "255", "-0", "-12", "0.3", "5.", "-.5", "1e2", "+3",
                           "0.1234567890123", "999999999999999", "9007199254740993"}) {
    BOOST_TEST(std::bit_cast<std::uint64_t>(detail::number_or_nan(text)) ==
                   std::bit_cast<std::uint64_t>(std::strtod(text, nullptr)),
               text);
  }
  for (const char* text : {"", "-", ".", "1.2.3", "1-2", "1,5", "--1"}) {
    BOOST_TEST(std::isnan(detail::number_or_nan(text)), text);
  }
}

BOOST_AUTO_TEST_CASE(real_tables_are_read, *needs_real_data("mfeat.csv")) {
  const Table digits = required(read_table(real_data("digits.csv"), {.target = "digit"}));
  BOOST_TEST(digits.samples().rows == 1797);
  BOOST_TEST(digits.samples().shape.channels == 64);
  BOOST_TEST(dense(digits).sum() == 561718);
  BOOST_TEST(joined(digits.class_names) == "0;1;2;3;4;5;6;7;8;9;");
  const Table mfeat =
      required(read_table(real_data("mfeat.csv"), {.target = "digit", .views{"fou", "kar"}}));
  BOOST_TEST(mfeat.rows() == 2000);
  BOOST_TEST(std::ranges::count(mfeat.views, 0) == 76);
  BOOST_TEST(std::ranges::count(mfeat.views, 1) == 64);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test
