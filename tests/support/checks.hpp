#pragma once

#include <boost/test/unit_test.hpp>
#include <cstring>
#include <semisup/core/eigen.hpp>
#include <semisup/core/result.hpp>
#include <string_view>

#include "values.hpp"

// Predicates for BOOST_TEST that say what they saw.
namespace semisup::test {

using Verdict = boost::test_tools::predicate_result;

template <class T>
Verdict succeeds(const Result<T>& result) {
  Verdict verdict{static_cast<bool>(result)};
  if (!result) verdict.message() << result.error().message();
  return verdict;
}

template <class T>
Verdict fails(const Result<T>& result, ErrorCode code, std::string_view cause) {
  Verdict verdict{!result && result.error().code() == code &&
                  std::string_view{result.error().message()}.find(cause) != std::string_view::npos};
  verdict.message() << (result ? "it succeeded" : result.error().message());
  return verdict;
}

template <class T>
Verdict refuses_option(const Result<T>& result, std::string_view cause) {
  return fails(result, ErrorCode::invalid_option, cause);
}

template <class T>
Verdict refuses_data(const Result<T>& result, std::string_view cause) {
  return fails(result, ErrorCode::invalid_data, cause);
}

/// The value of a result that the rest of a test needs.
template <class T>
T required(Result<T> result) {
  BOOST_TEST_REQUIRE(succeeds(result));
  return *std::move(result);
}

inline Verdict near(const Values& got, const Values& expected, double tolerance) {
  const double error = relative_error(got, expected);
  Verdict verdict{error <= tolerance};
  verdict.message() << "off by " << error;
  return verdict;
}

inline Verdict near(double got, double expected, double tolerance) {
  Verdict verdict{std::abs(got - expected) <= tolerance};
  verdict.message() << got << " against " << expected;
  return verdict;
}

template <class Range>
Values widened(const Range& values) {
  return {values.begin(), values.end()};
}

template <class Range>
bool equal(const Range& got, const std::vector<int>& expected) {
  return std::equal(got.begin(), got.end(), expected.begin(), expected.end());
}

inline bool same_bits(const std::vector<float>& a, const std::vector<float>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

inline bool rows_are_probabilities(const Matrix& rows) {
  return rows.allFinite() && rows.minCoeff() >= 0 &&
         (rows.rowwise().sum().array() - 1).abs().maxCoeff() < 1e-5F;
}

struct Moments {
  double mean{};
  double variance{};
};

inline Moments moments(const Values& values) {
  const auto count = static_cast<double>(values.size());
  Moments result;
  for (const double value : values) result.mean += value / count;
  result.variance = dot(values, values) / count - result.mean * result.mean;
  return result;
}

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

}  // namespace semisup::test
