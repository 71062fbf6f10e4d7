// The options that say how tables are read, and the account of how they were.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tgc/reading.hpp"
#include "tgc/task_options.hpp"

namespace tgc::tasks {

class Call;

/// `--columns` and `--header`, or the same after a prefix.
struct TableFlags {
  std::string columns;
  HasHeader header = HasHeader::kAuto;

  [[nodiscard]] TableOptions options() const;
};

struct LabelFlags {
  TableFlags table;
  std::string unlabelled;
  bool skip_unknown = false;

  void declare(Options& options);
  [[nodiscard]] LabelReadOptions options() const;
};

/// Whether the option is one of those.
bool is_label_flag(std::string_view key);

/// Puts the readings of the option `key` in the report's `input/read`, says them, and passes on
/// their warnings. With `said_before` it only fills in the report.
void tell(Call& call, std::string_view key, const Readings& readings, bool said_before = false);

/// Calls `read(Readings*)`, tells what it logs, and returns its result.
template <class Read>
auto told(Call& call, std::string_view key, Read read) {
  Readings log;
  auto result = read(&log);
  tell(call, key, log);
  return result;
}

}  // namespace tgc::tasks
