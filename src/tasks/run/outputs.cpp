#include "src/tasks/run/outputs.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

namespace fs = std::filesystem;

/// Whether writing `output` would destroy or garble `other`.
bool clashes(const std::string& output, const Option& other) {
  const std::string& path = other.file->path;
  if (output == "-" || path == "-") return output == path && other.kind == Option::Kind::kOutput;
  std::error_code unreadable;  // Opening the file reports it.
  if (fs::is_character_file(output, unreadable)) return false;
  return fs::equivalent(output, path, unreadable) || resolved_path(output) == resolved_path(path);
}

bool names_file(const Option& option) { return option.file != nullptr && option.file->given(); }

void make_folder(const Option& option) {
  const std::string& path = option.file->path;
  if (path == "-") throw UsageError(fmt::format("{} must name a folder", option.name));
  std::error_code error;
  fs::create_directories(path, error);
  if (!error) return;
  throw ResourceError(fmt::format("{}: cannot make the folder: {}", path, error.message()));
}

}  // namespace

fs::path resolved_path(const fs::path& path) {
  std::error_code unreadable;  // Opening the file reports it.
  const fs::path target = fs::weakly_canonical(fs::absolute(path, unreadable), unreadable);
  return unreadable ? path : target;
}

void Outputs::try_all(const Definition& task) {
  const Options& options = task.options;
  // First, since a file may lie in one.
  for (const Option& option : options) {
    if (option.kind == Option::Kind::kFolder) make_folder(option);
  }
  for (const Option& output : options) {
    if (output.kind != Option::Kind::kOutput || !names_file(output)) continue;
    const std::string& path = output.file->path;
    for (const Option& other : options) {
      if (&other == &output || !names_file(other) || !clashes(path, other)) continue;
      throw UsageError(fmt::format("{} and {} are both {}; give each its own file", other.name,
                                   output.name, path == "-" ? "standard output" : path));
    }
    check_output_format(output,
                        output.key == "report" ? Content::kText : task.content_of(output.key));
    // A file is opened again when there is something to write, so that a run killed before then
    // leaves no temporary behind. A pipe must stay open, or its reader would see the end.
    OutputFile trial(path);
    std::error_code absent;
    if (path == "-" || fs::is_other(path, absent)) files_.emplace(path, std::move(trial));
  }
}

OutputFile& Outputs::operator[](const std::string& path) {
  listener_->begin_output(!files_.contains(path));
  return files_.try_emplace(path, path).first->second;
}

void Outputs::commit() {
  for (auto& [path, file] : files_) file.finish();
  for (auto& [path, file] : files_) file.commit();
  files_.clear();
}

}  // namespace tgc::tasks
