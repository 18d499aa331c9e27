#pragma once

#include <CLI/CLI.hpp>
#include <map>

#include "commands.hpp"

namespace cli {

/// A flag that takes one of some names.
template <class T>
CLI::Option* add_choice(CLI::App* app, const std::string& flag, T& target,
                        const std::map<std::string, std::type_identity_t<T>>& choices,
                        const std::string& help) {
  const auto choose = [&target, choices](const std::string& name) { target = choices.at(name); };
  return app->add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(choices));
}

/// A flag for the same option of several policies.
template <class T, class... Targets>
CLI::Option* add_shared(CLI::App* app, const std::string& flag, const std::string& help,
                        Targets&... targets) {
  return app->add_option_function<T>(
      flag, [&targets...](const T& value) { ((targets = value), ...); }, help);
}

/// Notes which trainings each flag has an effect on, so that one with no effect can be refused.
class Scopes {
 public:
  explicit Scopes(CLI::App* app) : app_{app} {}

  /// Gives the condition to the flags that `declare()` adds.
  template <class Declare>
  void only_with(const std::string& condition, const std::function<bool(const Training&)>& holds,
                 const Declare& declare) {
    const std::size_t before = app_->get_options().size();
    const std::size_t place = all_.size();
    declare();
    const std::vector<CLI::Option*> options = app_->get_options();
    for (const CLI::Option* option : std::span{options}.subspan(before)) {
      // Ahead of the inner conditions, so that the widest one is reported.
      all_.insert(all_.begin() + static_cast<Index>(place), {option->get_name(), condition, holds});
    }
  }

  template <class Declare>
  void only_for(const std::vector<std::string>& strategies, const Declare& declare) {
    only_with(
        "--strategy " + CLI::detail::join(strategies, " or "),
        [strategies](const Training& training) {
          return std::ranges::contains(strategies, training.strategy);
        },
        declare);
  }

  /// Of the flags that were given.
  [[nodiscard]] std::vector<Requirement> requirements() const {
    std::vector<Requirement> given = all_;
    std::erase_if(given, [&](const Requirement& one) { return app_->count(one.flag) == 0; });
    return given;
  }

 private:
  CLI::App* app_;
  std::vector<Requirement> all_;
};

void add_network_shape(CLI::App* app, AnyNetwork& model);
void add_preset(CLI::App* app, Scopes& scopes, Training& training);
void add_network_flags(CLI::App* app, Scopes& scopes, Training& training);
void add_consistency_flags(CLI::App* app, Scopes& scopes, NetworkOptions& options);
void add_shared_flags(CLI::App* app, Scopes& scopes, Training& training);
void add_classical_flags(CLI::App* app, Scopes& scopes, Training& training);

}  // namespace cli
