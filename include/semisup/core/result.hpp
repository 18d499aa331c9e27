#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <semisup/core/problem.hpp>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

namespace semisup {

enum class ErrorCode : std::uint8_t {
  invalid_option,
  invalid_data,
  bad_file,
  out_of_memory,
  diverged,
  stopped,  ///< An observer asked for it.
  backend,
};

/// A code and a sentence. It needs no heap, so a long sentence is cut.
class Error {
 public:
  /// Joins text, integers and shapes.
  template <class... Parts>
  __attribute__((cold)) constexpr explicit Error(ErrorCode code, const Parts&... parts)
      : code_{code} {
    (append(parts), ...);
  }

  [[nodiscard]] constexpr ErrorCode code() const { return code_; }
  [[nodiscard]] constexpr const char* message() const { return text_.data(); }

 private:
  SEMISUP_NOINLINE constexpr void append(std::string_view text) {
    for (const char letter : text) {
      if (length_ + 1U < text_.size()) text_[length_++] = letter;
    }
  }

  SEMISUP_NOINLINE constexpr void append(std::integral auto number) {
    if (std::is_constant_evaluated()) return;  // to_chars is not constexpr before C++23.
    std::array<char, 24> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size() - 1, number);
    append(digits.data());
  }

  constexpr void append(Shape shape) {
    for (const int side : {shape.height, shape.width}) {
      if (shape.is_flat()) break;
      append(side);
      append("x");
    }
    append(shape.channels);
  }

  ErrorCode code_;
  std::uint16_t length_{};
  std::array<char, SEMISUP_ERROR_BYTES> text_{};
};

/// A value or an error. Test it before you use the value.
template <class T>
class [[nodiscard]] Result {
 public:
  using Value = T;

  constexpr Result() = default;
  // Not one by-value constructor: nvcc would copy a returned local into that.
  constexpr Result(const T& value) : state_{value} {}
  constexpr Result(T&& value) : state_{std::move(value)} {}
  constexpr Result(const Error& error) : state_{error} {}

  constexpr explicit operator bool() const { return state_.index() == 0; }
  constexpr T& operator*() & { return std::get<0>(state_); }
  constexpr const T& operator*() const& { return std::get<0>(state_); }
  constexpr T operator*() && { return std::get<0>(std::move(state_)); }
  constexpr T* operator->() { return &**this; }
  constexpr const T* operator->() const { return &**this; }
  [[nodiscard]] constexpr const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

template <class R>
using ValueOf = typename R::Value;

/// Success is `{}`.
using Status = Result<std::monostate>;

template <class... Parts>
constexpr Error invalid_option(const Parts&... parts) {
  return Error{ErrorCode::invalid_option, parts...};
}

template <class... Parts>
constexpr Error invalid_data(const Parts&... parts) {
  return Error{ErrorCode::invalid_data, parts...};
}

/// The first error among `results`, or success.
template <class... Values>
constexpr Status first_error(const Result<Values>&... results) {
  const Error* first = nullptr;
  static_cast<void>(((results || (first = &results.error(), false)) && ...));
  return first == nullptr ? Status{} : Status{*first};
}

}  // namespace semisup

/// Returns the error of a Result from the enclosing function.
#define SEMISUP_TRY(...)                                                    \
  do {                                                                      \
    if (const auto& tried_ = (__VA_ARGS__); !tried_) return tried_.error(); \
  } while (false)
