#include "tables.hpp"

namespace semisup::test {

struct LabelFiles : TableFiles {
  static std::string with_labels(const std::vector<std::string>& labels) {
    std::string bytes = "x,label\n";
    for (const std::string& label : labels) bytes += "1," + label + "\n";
    return bytes;
  }

  [[nodiscard]] Table labeled(const std::vector<std::string>& labels,
                              const TableOptions& options = {}) const {
    return required(read(with_labels(labels), options));
  }
};

BOOST_FIXTURE_TEST_SUITE(table_labels, LabelFiles)

BOOST_AUTO_TEST_CASE(names_come_back_as_given_with_numbers_in_order) {
  const Table table = labeled({"b", "10", "Z", "+2", "1.10", "1.1"});
  BOOST_TEST(joined(table.class_names) == "1.1;1.10;+2;10;Z;b;");
  BOOST_TEST(labels_of(table) == "b 10 Z +2 1.10 1.1");
}

BOOST_AUTO_TEST_CASE(stray_spellings_join_the_usual_one) {
  const Table table =
      labeled({"CAT", "Cat", "Cat", "cat.", "\u00A0Cat", "1", "1.0", "\u00C9", "e\u0301"});
  BOOST_TEST(labels_of(table) == "Cat Cat Cat Cat Cat 1 1 \u00C9 \u00C9");
  BOOST_TEST(notes(table, "other spellings of a class: 'CAT'"));
  const Table apart = labeled({"a", "A"}, {.class_values{"A"}});
  BOOST_TEST(labels_of(apart) == "a A");
  BOOST_TEST(labels_of(required(read_like(with_labels({"a", "A"}), apart))) == "a A");
}

BOOST_AUTO_TEST_CASE(a_placeholder_is_never_silently_learned) {
  const Table table = labeled({"a", "?", "NA", "NaN", "Unlabeled", "unknown"});
  BOOST_TEST(labels_of(table) == "a _ _ _ _ unknown");
  BOOST_TEST(notes(table, "'NA' is read as no label"));
  BOOST_TEST(notes(table, "'unknown' is learned as a class"));
  BOOST_TEST(labels_of(labeled({"EU", "NA"}, {.class_values{"NA"}})) == "EU NA");
  BOOST_TEST(refuses_file(read(with_labels({"a", "b", "-999"})), "line 4: the label '-999'"));
}

BOOST_AUTO_TEST_CASE(minus_one_beside_other_classes_needs_a_decision) {
  const std::vector<std::string> labels{"0", "-1.0", "1"};
  BOOST_TEST(refuses_file(read(with_labels(labels)), "line 3: the label '-1.0' may mean"));
  BOOST_TEST(labels_of(labeled(labels, {.unlabeled_values{"-1"}})) == "0 _ 1");
  BOOST_TEST(labels_of(labeled(labels, {.class_values{"-1"}})) == "0 -1.0 1");
  BOOST_TEST(labels_of(labeled({"-1", "+1"})) == "-1 +1");
  BOOST_TEST(labels_of(labeled({"-2", "-1", "0"})) == "-2 -1 0");
}

BOOST_AUTO_TEST_CASE(a_column_of_measurements_is_questioned) {
  std::vector<std::string> prices(30);
  for (int price = 0; std::string& text : prices) text = std::to_string(++price) + ".5";
  BOOST_TEST(notes(labeled(prices), "30 classes among 30 labels"));
}

BOOST_AUTO_TEST_CASE(later_rows_keep_the_class_numbers) {
  const Table table = labeled({"dog", "cat", "skip"}, {.unlabeled_values{"skip"}});
  const Table more = required(read_like(with_labels({"DOG", "ant", "skip"}), table));
  BOOST_TEST(joined(more.class_names) == "cat;dog;ant;");
  BOOST_TEST(labels_of(more) == "dog ant _");
  BOOST_TEST(notes(more, "training did not have: 'ant'"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test
