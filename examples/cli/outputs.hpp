#pragma once

#include <csignal>
#include <semisup/io/output_file.hpp>

#include "commands.hpp"

namespace cli {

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

/// The flag turns true at Ctrl-C or a polite kill. A second signal ends the program at once.
inline const std::atomic<bool>* watch_for_interrupt() {
  static std::atomic<bool> interrupted{false};
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  return &interrupted;
}

}  // namespace cli
