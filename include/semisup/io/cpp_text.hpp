#pragma once

#include <array>
#include <charconv>
#include <semisup/data/channel_statistics.hpp>
#include <semisup/data/column_rule.hpp>
#include <semisup/io/text/messages.hpp>
#include <semisup/model/plan.hpp>

// Values as C++ source text.
namespace semisup::cpp_text {

inline std::string of(int number) { return std::to_string(number); }
inline std::string of(bool value) { return value ? "true" : "false"; }

/// The shortest digits that read back as the same bits. Infinity becomes the largest number.
template <std::floating_point T>
std::string of(T number) {
  constexpr T largest = std::numeric_limits<T>::max();
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), &digits.back(), clamped(number, -largest, largest),
                std::chars_format::scientific);
  return std::string{digits.data()} + (std::same_as<T, float> ? "F" : "");
}

/// Any bytes. All but the plainest are escaped, so that none can end the literal.
inline std::string of(const std::string& text) {
  constexpr std::string_view special = R"("\?)";
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter >= ' ' && letter <= '~' && special.find(letter) == std::string_view::npos) {
      literal += letter;
      continue;
    }
    literal += '\\';
    for (const int shift : {6, 3, 0})
      literal += static_cast<char>('0' + (static_cast<unsigned char>(letter) >> shift & 7));
  }
  return literal + '"';
}

/// {a, b, ...}, from text.
template <class... Rest>
std::string braced(const std::string& first, const Rest&... rest) {
  return (("{" + first) + ... + (", " + rest)) + "}";
}

inline std::string of(Shape shape) {
  return braced(of(shape.height), of(shape.width), of(shape.channels));
}

inline std::string of(Window window) {
  return braced(of(window.size), of(window.stride), of(window.padding));
}

inline std::string of(const ConvolutionSpec& spec) {
  return braced(of(spec.input), of(spec.channels), of(spec.vertical), of(spec.horizontal));
}

inline std::string of(const ActivationSpec& spec) {
  return braced(of(spec.input), of(spec.normalizes), of(spec.slope), of(spec.pool_height),
                of(spec.pool_width));
}

inline std::string of(const Operation& step) {
  const std::array<std::string, 4> types{"convolution", "activation", "dropout", "average_pool"};
  return braced(".type = semisup::Operation::Type::" + types[static_cast<std::size_t>(step.type)],
                ".has_bias = " + of(step.has_bias), ".input = " + of(step.input),
                ".addend = " + of(step.addend), ".input_shape = " + of(step.input_shape),
                ".output_shape = " + of(step.output_shape),
                step.type == Operation::Type::convolution ? ".convolution = " + of(step.convolution)
                                                          : ".activation = " + of(step.activation));
}

inline std::string of(const ChannelStatistics& channel) {
  return braced(of(channel.mean), of(channel.scale));
}

inline std::string of(const ColumnRule& column) {
  return braced(of(column.low), of(column.high), of(column.offset), of(column.factor));
}

/// Defines a constant array, unless there are no values.
template <class Values>
std::string array(std::string_view type, std::string_view name, const Values& values) {
  constexpr std::size_t line_length = 100;
  if (values.empty()) return {};
  std::string text = detail::sentence("inline constexpr ", type, " ", name, "[] = {");
  for (std::size_t used = line_length; const auto& value : values) {
    const std::string item = " " + of(value) + ",";
    if (used + item.size() > line_length) {
      text += "\n ";
      used = 1;
    }
    text += item;
    used += item.size();
  }
  return text + "\n};\n\n";
}

}  // namespace semisup::cpp_text
