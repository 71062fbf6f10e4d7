// Everything that the program says on standard error.
#pragma once

#include <chrono>
#include <string_view>

#include "tgc/task.hpp"

namespace tgc::cli {

/// It also lets signals stop a solve.
class Console final : public tasks::Listener {
 public:
  Console();

  /// Silences notes and progress. Warnings and errors still appear.
  void set_quiet(bool quiet) { quiet_ = quiet; }
  /// Silences all but errors, for good: another rank speaks for the run.
  void mute() { muted_ = true; }

  void say(Level level, std::string_view text) override;
  /// One line rewritten in place on a terminal; elsewhere plain lines at growing intervals.
  void hear(const Progress& state) override;
  Control control() override;
  void begin_output(bool to_file) override;

 private:
  /// Erases a progress line, so that whatever follows starts on a clean one.
  void clear_progress();

  bool terminal_;
  bool quiet_ = false;
  bool muted_ = false;
  bool progress_showing_ = false;
  bool solving_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  /// In seconds. The steps before the solve show only if they are slow.
  double next_progress_ = 1;
};

}  // namespace tgc::cli
