#pragma once

#include <algorithm>
#include <semisup/observe/report/html.hpp>

namespace semisup::html {

struct Series {
  std::string name;
  /// Evenly spaced from the left edge to the right.
  std::vector<float> values;
};

/// Lines in an SVG picture, with a key. The ends of the horizontal axis get `first` and `last`.
inline std::string line_chart(const std::vector<Series>& lines, std::string_view first,
                              std::string_view last) {
  constexpr double left = 56;
  constexpr double top = 10;
  constexpr double width = 640;
  constexpr double height = 220;
  float low = 0;
  float high = 0;
  for (const Series& line : lines) {
    for (const float value : line.values) {
      low = smaller(low, value);
      high = larger(high, value);
    }
  }
  if (high == low) return {};
  const double decade = std::pow(10, std::floor(std::log10((high - low) / 2)));
  const double tick = decade * ((high - low) / decade > 12 ? 5 : (high - low) / decade > 5 ? 2 : 1);
  const double lowest = std::floor(low / tick);
  const auto ticks = static_cast<int>(std::ceil(high / tick) - lowest);
  const auto y_of = [&](double value) {
    return number(top + height * (1 - (value / tick - lowest) / ticks));
  };

  std::string out = "<svg viewBox='0 0 710 256' role=img>";
  for (int at = 0; at <= ticks; ++at) {
    const double value = (lowest + at) * tick;
    out += sentence("<path stroke='#dde2ea' d='M", number(left), " ", y_of(value), "h",
                    number(width), "'/><text text-anchor=end x=48 dy=4 y=", y_of(value), ">",
                    number(value, "%g"), "</text>");
  }
  out +=
      sentence("<text y=250 x=", number(left), ">", first,
               "</text><text text-anchor=end y=250 x=", number(left + width), ">", last, "</text>");
  std::string key;
  for (int index = 0; const Series& line : lines) {
    // The golden angle keeps any number of hues apart.
    const std::string color =
        sentence("hsl(", (215 + 137 * index) % 360, ",65%,", index % 2 == 0 ? 42 : 52, "%)");
    ++index;
    out += sentence("<polyline fill=none stroke-width=2 stroke='", color, "' points='");
    const std::size_t count = line.values.size();
    for (std::size_t at = 0; at < count; at += 1 + count / 600) {
      const double along =
          static_cast<double>(at) / static_cast<double>(larger<std::size_t>(count - 1, 1));
      out += sentence(number(left + width * along), ",", y_of(line.values[at]), " ");
    }
    out += sentence("'><title>", text(line.name), "</title></polyline>\n");
    key += sentence("<span><i style='background:", color, "'></i>", text(line.name), "</span>");
  }
  return sentence(out, "</svg><p class=key>", key, "</p>\n");
}

}  // namespace semisup::html
