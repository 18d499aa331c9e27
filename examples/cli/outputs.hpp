#pragma once

#include <semisup/io/output_file.hpp>

#include "commands.hpp"

namespace cli {

inline std::vector<std::optional<Path>> input_files(const DataChoice& data) {
  return {data.path,         data.test,      data.graph,
          data.labeled_rows, data.test_rows, data.reading.table.label_file};
}

/// Checks that each output can be written, and is no input and no other output.
inline Status check_outputs(const std::vector<std::optional<Path>>& outputs, bool overwrite,
                            const std::vector<std::optional<Path>>& inputs) {
  std::vector<Path> taken;
  for (const auto& input : inputs) {
    if (input) taken.push_back(*input);
  }
  std::vector<Path> places;
  for (const auto& output : outputs) {
    if (!output) continue;
    SEMISUP_TRY(check_output(*output, overwrite, taken));
    std::error_code ignored;
    const Path place = weakly_canonical(absolute(*output, ignored), ignored);
    if (!is_other(place, ignored) && std::ranges::contains(places, place)) {
      return invalid_option("two outputs would go to one file: ", output->string());
    }
    places.push_back(place);
  }
  return {};
}

}  // namespace cli
