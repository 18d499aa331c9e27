#include <semisup/core/result.hpp>

#include "../support/checks.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(result_tests)

BOOST_AUTO_TEST_CASE(a_message_joins_text_numbers_and_shapes) {
  const Error error = invalid_data("a ", INT64_MIN, " ", Shape{2, 3, 4}, " ", Shape{1, 1, 5});
  BOOST_TEST(error.message() == "a -9223372036854775808 2x3x4 5");
}

BOOST_AUTO_TEST_CASE(a_long_message_is_cut) {
  const Error error = invalid_data("cause: ", std::string(5000, 'x'), 7);
  const std::string_view message = error.message();
  BOOST_TEST((message.starts_with("cause: x") && message.ends_with('x')));
  BOOST_TEST(message.size() < sizeof error);
}

BOOST_AUTO_TEST_CASE(the_first_of_several_errors_is_kept) {
  const Result<int> value{1};
  BOOST_TEST(succeeds(first_error(value, Status{})));
  BOOST_TEST(refuses_data(
      first_error(value, Status{invalid_data("first")}, Status{invalid_option("next")}), "first"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
