#pragma once

#include <cstdio>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>

namespace cli {

using Json = nlohmann::ordered_json;

inline Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

/// File names need not be UTF-8.
inline void print_json(const Json& object) {
  std::puts(object.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
}

inline void print_percent(const std::optional<double>& value, int width) {
  value ? std::printf("%*.2f%%", width - 1, *value) : std::printf("%*s", width, "-");
}

inline void tell(std::span<const std::string> sentences) {
  for (const std::string& sentence : sentences) std::fprintf(stderr, "%s\n", sentence.c_str());
}

}  // namespace cli
