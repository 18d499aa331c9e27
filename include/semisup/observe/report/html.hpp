#pragma once

#include <cstdio>
#include <optional>
#include <semisup/io/text/messages.hpp>
#include <vector>

namespace semisup::html {

using detail::sentence;

/// Safe between tags and inside quoted attributes.
inline std::string text(std::string_view raw) {
  std::string safe;
  for (const char letter : raw) {
    const bool special = std::string_view{"&<>\"'"}.find(letter) != std::string_view::npos;
    special ? safe.append(sentence("&#", int{letter}, ";")) : safe.append(1, letter);
  }
  return safe;
}

inline std::string number(double value, const char* format = "%.1f") {
  std::array<char, 64> digits{};
  std::snprintf(digits.data(), digits.size(), format, value);
  return digits.data();
}

inline std::string percent(const std::optional<double>& value) {
  return value ? number(*value) + "%" : "&ndash;";
}

/// Cells are HTML. The first row and the first column are headings.
inline std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::string out = "<div class=wide><table>";
  for (const auto& row : rows) {
    out += "<tr>";
    for (const std::string& cell : row) {
      out += (&row == rows.data() || &cell == row.data() ? "<th>" : "<td>") + cell;
    }
    out += "\n";
  }
  return out + "</table></div>\n";
}

inline std::string section(std::string_view title, std::string_view lead, std::string_view body) {
  return body.empty() ? "" : sentence("<h2>", title, "</h2>\n<p class=lead>", lead, "</p>\n", body);
}

inline std::string page(std::string_view title, std::string_view body) {
  return sentence(R"(<!doctype html>
<html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width,initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>)",
                  text(title), R"(</title>
<style>
body{font:15px/1.5 system-ui,sans-serif;color:#1c2330;background:#fff;max-width:60rem;margin:2rem auto;padding:0 1rem}
h1{font-size:1.5rem;overflow-wrap:anywhere}h2{font-size:1.15rem;margin:2rem 0 0}.lead{color:#566074;margin:.2rem 0 .8rem}
.wide{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums}
th,td{padding:.25rem .6rem;text-align:right;border-bottom:1px solid #dde2ea}th:first-child{text-align:left}
td b{display:block;margin:-.25rem -.6rem;padding:.25rem .6rem;font-weight:400}
svg{width:100%;max-width:46rem;display:block}svg text{font-size:12px;fill:#566074}
.key span{margin-right:1rem;display:inline-block}.key i{display:inline-block;width:.8em;height:.8em;margin-right:.3em}
.cards{display:grid;grid-template-columns:repeat(auto-fill,8.5rem);gap:1rem}figure{margin:0;font-size:13px;overflow-wrap:anywhere}
img{width:6rem;image-rendering:pixelated;display:block}
</style>
<h1>)",
                  text(title), "</h1>\n", body, "</html>\n");
}

}  // namespace semisup::html
