#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <print>
#include <span>

namespace cli {

using Json = nlohmann::ordered_json;

inline Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// File names need not be UTF-8.
inline void print_json(const Json& object) {
  std::println("{}", object.dump(-1, ' ', false, Json::error_handler_t::replace));
}

inline void print_percent(const std::optional<double>& value, int width) {
  std::print("{:>{}}", value ? std::format("{:.2f}%", *value) : "-", width);
}

/// True in all but the first of several processes.
inline bool is_silent = false;

/// Not std::println, which would throw, and so lose a result, if stderr cannot be written.
inline void tell(const std::string& sentence) {
  if (!is_silent) std::fputs((sentence + "\n").c_str(), stderr);
}

inline void tell(std::span<const std::string> sentences) {
  for (const std::string& sentence : sentences) tell(sentence);
}

}  // namespace cli
