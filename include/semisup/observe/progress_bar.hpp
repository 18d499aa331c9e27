#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <semisup/core/observer.hpp>
#include <string>

namespace semisup {

/// Shows the phase, round, loss and time left. On a terminal it redraws one line; elsewhere it
/// writes a line at the end of each round, and at least one a minute.
struct ProgressBar {
  using Kind = ObserverKind;
  using Time = std::chrono::steady_clock;

  std::FILE* stream{stderr};

  /// Not an option.
  struct Timing {
    Time::time_point started;
    Time::time_point shown;
    /// The share that was done when `started` was taken; below 0 before the first report.
    float done_at_start{-1};
  } timing{};

  void on_epoch(const Progress& progress) {
    const Time::time_point now = Time::now();
    if (timing.done_at_start < 0) timing = {now, now, progress.done};
    const auto pause = std::chrono::milliseconds{redraws() ? 100 : 60'000};
    if (progress.step < progress.steps && now - timing.shown < pause) return;
    timing.shown = now;

    constexpr std::size_t width = 20;
    std::string bar(static_cast<std::size_t>(progress.done * width), '#');
    bar.resize(width, '-');
    std::fprintf(stream, "%s[%s] %3.0f%%  %s, round %d/%d  loss %.3f", redraws() ? "\r" : "",
                 bar.c_str(), 100.0 * progress.done, std::string{progress.phase}.c_str(),
                 progress.round + 1, progress.rounds, static_cast<double>(progress.loss));
    if (progress.validation_error) {
      std::fprintf(stream, "  val %.1f%%", static_cast<double>(*progress.validation_error));
    }
    if (const double timed = progress.done - timing.done_at_start; timed > 0) {
      const std::chrono::duration<double> spent = now - timing.started;
      const auto left = static_cast<long>(spent.count() * (1 - progress.done) / timed);
      std::fprintf(stream, "  %ld:%02ld left", left / 60, left % 60);
    }
    std::fputs(redraws() ? "\033[K" : "\n", stream);
    std::fflush(stream);
  }

  void on_finish() const {
    if (redraws() && timing.done_at_start >= 0) std::fputs("\n", stream);
  }

  [[nodiscard]] bool redraws() const { return isatty(fileno(stream)) != 0; }
};

}  // namespace semisup
