#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>

#include "signals.hpp"

namespace tgc::cli {
namespace {

/// A failure is ignored: losing the messages must not lose the result.
void put_on_stderr(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string figures_of(const Progress& state) {
  if (state.mark || state.stage == "neighbours") return {};
  if (state.stage == "seeds") return fmt::format("{} solved, ", state.iterations);
  return fmt::format("gap {:.2e} after {} iterations, ", state.gap, state.iterations);
}

}  // namespace

Console::Console() : terminal_(isatty(STDERR_FILENO) == 1) {}

void Console::say(Level level, std::string_view text) {
  if ((muted_ && level != Level::kError) || (quiet_ && level == Level::kNote)) return;
  clear_progress();
  const char* prefix = level == Level::kError     ? "error: "
                       : level == Level::kWarning ? "warning: "
                                                  : "";
  put_on_stderr(fmt::format("tgc: {}{}{}{}\n", prefix, subject, subject.empty() ? "" : ": ", text));
}

Control Console::control() {
  if (!std::exchange(solving_, true)) next_progress_ = 0;
  return {.stop = &defer_signals(),
          .progress = [this](const Progress& state) { hear(state); },
          .marks = true};
}

void Console::begin_output(bool to_file) {
  clear_progress();
  lift_deadline();
  if (to_file) defer_signals();
}

void Console::hear(const Progress& state) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const double seconds = elapsed.count();
  if (quiet_ || muted_ || seconds < next_progress_) return;
  const std::string text = fmt::format("{}: {}{:.0f}% done, {:.1f} s", state.stage,
                                       figures_of(state), std::floor(100 * state.share), seconds);
  if (terminal_) {
    put_on_stderr(fmt::format("\rtgc: {}\x1b[K", text));
    progress_showing_ = true;
  } else {
    say(Level::kNote, text);
  }
  next_progress_ = seconds + (terminal_ ? 0.1 : std::clamp(seconds / 2, 1.0, 60.0));
}

void Console::clear_progress() {
  if (progress_showing_) put_on_stderr("\r\x1b[K");
  progress_showing_ = false;
}

}  // namespace tgc::cli
