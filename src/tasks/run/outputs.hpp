// The files that one run writes.
#pragma once

#include <map>
#include <string>

#include "src/tasks/run/definition.hpp"
#include "tgc/io.hpp"

namespace tgc::tasks {

/// Tries every output before the work, and replaces no earlier file until `commit`.
class Outputs {
 public:
  explicit Outputs(Listener& listener) : listener_(&listener) {}

  /// Throws UsageError when an output is also an input or another output, or is named for a format
  /// that cannot hold it, and ResourceError when one cannot be written.
  void try_all(const Definition& task);

  /// The file of the output option whose path this is.
  OutputFile& operator[](const std::string& path);

  void commit();

 private:
  Listener* listener_;
  std::map<std::string, OutputFile> files_;
};

/// The same for any two paths that lead to one file, whether or not it exists yet.
std::filesystem::path resolved_path(const std::filesystem::path& path);

}  // namespace tgc::tasks
