// An entry point for each parser, shared by libFuzzer and by the seeded run among the tests.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tgc/reading.hpp"

namespace tgc::fuzz {

struct Target {
  std::string name;
  /// Reads the bytes and checks what comes out. It may throw InputError; all else is a finding.
  std::function<void(std::string_view)> read;
  std::vector<std::string> seeds;  ///< Valid inputs.
};

std::vector<Target> graph_targets();
std::vector<Target> table_targets();

inline std::vector<Target> all_targets() {
  std::vector<Target> targets = graph_targets();
  for (Target& target : table_targets()) targets.push_back(std::move(target));
  return targets;
}

/// Throws std::logic_error unless the promise holds.
void promise(bool holds, const char* what);

/// The first byte chooses the options, and the rest is the file.
std::pair<unsigned, std::string_view> take_choice(std::string_view bytes);

/// From the four lowest bits of a choice.
TableOptions table_options(unsigned choice);

/// Options that do not suit the file count as a refusal of it.
void with_any_options(const std::function<void()>& read);

/// A file that lives in memory.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace tgc::fuzz
