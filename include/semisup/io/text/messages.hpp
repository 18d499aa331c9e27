#pragma once

#include <algorithm>
#include <filesystem>
#include <semisup/core/result.hpp>
#include <semisup/io/text/unicode.hpp>
#include <span>
#include <string>

// The readers' errors and notes. They quote the user's data, so they keep it short and printable.
namespace semisup::detail {

/// Joins text and integers.
template <class... Parts>
std::string sentence(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::integral<Part>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

/// About `most` bytes of valid UTF-8 on one line.
inline std::string excerpt(std::string_view text, std::size_t most) {
  std::string shown;
  while (!text.empty() && shown.size() < most) {
    const std::string_view before = text;
    if (take_code_point(text) < ' ') {
      shown += '?';
    } else {
      shown += taken(before, text);
    }
  }
  return text.empty() ? shown : shown + "...";
}

inline std::string in_quotes(std::string_view text) { return "'" + excerpt(text, 40) + "'"; }

/// A long list shows its start and its end, where a table's label column tends to be.
inline std::string listed(std::span<const std::string> names) {
  constexpr std::size_t at_each_end = 4;
  std::string list;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (k > 0) list += ", ";
    if (k == at_each_end && names.size() > 3 * at_each_end) {
      list += sentence("(", names.size() - 2 * at_each_end, " more), ");
      k = names.size() - at_each_end;
    }
    list += "'" + excerpt(names[k], 24) + "'";
  }
  return list;
}

inline std::string counted(std::integral auto count, std::string_view noun) {
  return sentence(count, " ", noun, count == 1 ? "" : "s");
}

/// `line` counts from 1; 0 means the whole file. A long path loses its start, so the cause fits.
template <class... Parts>
Error file_error(const std::filesystem::path& path, std::int64_t line, const Parts&... cause) {
  constexpr std::size_t longest_path = 100;
  std::string name = path.string();
  if (name.size() > longest_path) name.replace(0, name.size() - longest_path, "...");
  const std::string place = line > 0 ? sentence(name, ", line ", line) : name;
  return Error{ErrorCode::bad_file, excerpt(sentence(place, ": ", cause...), 370)};
}

}  // namespace semisup::detail
