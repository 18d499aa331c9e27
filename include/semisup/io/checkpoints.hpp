#pragma once

#include <atomic>
#include <chrono>
#include <semisup/io/saved/checkpoint_file.hpp>

namespace semisup {

/// An observer that saves a network strategy's run at the ends of epochs, and resumes it. A resumed
/// run ends with the bits of an unbroken one, given the same build and thread count.
struct Checkpoints {
  using Kind = ObserverKind;
  using Clock = std::chrono::steady_clock;

  /// Empty: nothing is saved, and `stop` just ends the run.
  std::filesystem::path path{};
  /// The least time between two saves. 0 saves after every epoch.
  double every_seconds{60};
  /// Go on from the file at `path`. If there is none yet, the run starts from the beginning.
  bool resume{false};
  /// The options that shape the run, in your words, best one to a line. Resuming needs the same
  /// text, and quotes the first line that differs.
  std::string options{};
  /// Once it is true, the run saves and ends with ErrorCode::stopped. A signal handler may set it.
  const std::atomic<bool>* stop{};

  /// Not an option: fit() keeps this in its own copy of the observer.
  struct {
    saved::RunIdentity identity{};
    Clock::time_point last_save{};
  } run{};

  template <class State>
  Status on_start(State& state) {
    constexpr bool resumable = requires { state.origin; };
    static_assert(resumable,
                  "semisup: Checkpoints is for strategies that train one network; remove it.");
    if (!(every_seconds >= 0)) return invalid_option("every_seconds must be 0 or more");
    if (path.empty())
      return resume ? invalid_option("resuming needs a checkpoint's path") : Status{};
    SEMISUP_TRY(check_output(path, true));
    if constexpr (resumable) {
      run = {saved::RunIdentity::of(state.origin, options), Clock::now()};
      std::error_code ignored;
      if (resume && exists(path, ignored)) return saved::restore_run(path, run.identity, state);
    }
    return {};
  }

  template <class State>
  Status on_epoch(const Progress& /*progress*/, State& state) {
    const bool stopping = stop != nullptr && stop->load();
    if (path.empty()) return stopping ? Error{ErrorCode::stopped, "the run was stopped"} : Status{};
    const std::chrono::duration<double> waited = Clock::now() - run.last_save;
    if (!stopping && waited.count() < every_seconds) return {};
    if constexpr (requires { state.origin; })
      SEMISUP_TRY(saved::save_run(path, run.identity, state));
    run.last_save = Clock::now();
    if (!stopping) return {};
    return Error{ErrorCode::stopped, "the run was stopped, and can be resumed from ",
                 path.string()};
  }
};

}  // namespace semisup
