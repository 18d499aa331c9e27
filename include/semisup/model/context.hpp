#pragma once

#include <algorithm>
#include <functional>
#include <semisup/core/observer.hpp>
#include <semisup/core/random.hpp>
#include <semisup/core/ranks.hpp>
#include <string>
#include <vector>

namespace semisup {

/// What a fit has to say about how it went.
struct Remarks {
  /// Sentences for the user.
  std::vector<std::string> notes{};
  /// False if a solver stopped short of its tolerance.
  bool converged{true};
  /// False if the result is a supervised one.
  bool used_unlabeled{true};
};

/// The link from a solver to the run that it is part of.
class Context {
 public:
  using Listener = std::function<Status(const Progress&)>;

  explicit Context(std::uint64_t seed = 0, Listener listener = {})
      : seed_{seed}, listener_{std::move(listener)} {}

  Remarks remarks;
  /// Every rank runs the same solver on the same rows, so a solver may split its work among them.
  Ranks ranks{};

  /// A new key at each call.
  [[nodiscard]] RandomKey next_key() { return {seed_, Purpose::order, ++keys_}; }

  void note(std::string sentence) {
    if (std::ranges::find(remarks.notes, sentence) == remarks.notes.end()) {
      remarks.notes.push_back(std::move(sentence));
    }
  }

  void not_converged(const std::string& solver, const std::string& option) {
    remarks.converged = false;
    note(solver + " stopped before it reached its tolerance; raise " + option +
         " or the tolerance");
  }

  /// Tells the observers that a round is over. An error means that one of them ended the run.
  Status report(std::string_view phase, int round, int rounds, double loss,
                std::span<const float> class_shares = {}) const {
    if (!listener_) return {};
    return listener_(Progress::of_round(phase, round, rounds, loss, class_shares));
  }

 private:
  std::uint64_t seed_;
  std::uint32_t keys_{};
  Listener listener_;
};

}  // namespace semisup
