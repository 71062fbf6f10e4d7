#include "src/tasks/batch/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <vector>

#include "src/base/fingerprint.hpp"
#include "src/tasks/run/json.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStaleEnding = ".stale";

/// An empty file in the state folder, made before the lock, unless `predates_recall`.
constexpr const char* kRecallMark = "recall";

/// A checkpoint is none: it checks itself, and goes when its job ends.
bool names_result(const Option& option) {
  return option.kind == Option::Kind::kOutput && option.is_given() && option.key != "checkpoint";
}

/// A checksum of each output but the report, by its key.
Record output_checksums(const BatchJob& job) {
  Record checksums;
  for (const Option& option : job.options()) {
    if (!names_result(option) || option.key == "report") continue;
    checksums.push_back({option.key, fingerprint_of_file(option.file->path).value_or("none")});
  }
  return checksums;
}

std::string report_checksum(Value report) {
  report["batch/files/report"] = {};
  return Fingerprint().add(to_json(report)).text();
}

/// Null unless the file is a report.
Value report_at(const std::string& path) {
  std::error_code absent;
  try {
    return fs::is_regular_file(path, absent) ? read_report(path) : Value();
  } catch (const InputError&) {
    return {};
  }
}

/// The report comes first: without it the others are not current.
std::vector<std::string> files_of(const BatchJob& job) {
  if (!job.owns_files) return {};
  std::vector paths{job.report, job.output};
  if (!job.fault.empty()) return paths;  // Its other paths may belong to something else.
  for (const Option& option : job.options()) {
    if (names_result(option)) paths.push_back(option.file->path);
  }
  return paths;
}

int open_lock(const fs::path& folder) {
  const fs::path path = state_folder(folder) / "lock";
  std::error_code reported_by_open;
  fs::create_directories(state_folder(folder), reported_by_open);
  if (!fs::exists(path, reported_by_open))
    std::ofstream(state_folder(folder) / kRecallMark).close();
  // NFS locks only what is open for writing.
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (descriptor >= 0) return descriptor;
  throw ResourceError(
      fmt::format("{}: cannot write: {}", path.string(), std::generic_category().message(errno)));
}

}  // namespace

fs::path state_folder(const fs::path& folder) { return folder / ".tgc-batch"; }

bool predates_recall(const fs::path& folder) {
  std::error_code absent;
  return fs::exists(state_folder(folder) / "lock", absent) &&
         !fs::exists(state_folder(folder) / kRecallMark, absent);
}

FolderLock::FolderLock(const fs::path& folder, Call& call) : descriptor_(open_lock(folder)) {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    const int cause = errno;
    if (cause == EWOULDBLOCK) {
      close(descriptor_);
      throw ResourceError(fmt::format("{}: another batch is writing there", folder.string()));
    }
    call.warn(fmt::format("{}: cannot lock: {}; run only one batch there at a time",
                          folder.string(), std::generic_category().message(cause)));
  }
  remove_matching(folder, ".tgc-", ".tmp");
  remove_matching(state_folder(folder), ".tgc-", ".tmp");
}

FolderLock::~FolderLock() { close(descriptor_); }

void remove_matching(const fs::path& folder, std::string_view start, std::string_view end) {
  std::error_code harmless;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, harmless)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(start) && name.ends_with(end)) fs::remove(entry.path(), harmless);
  }
}

void seal_report(Value& report, const BatchJob& job, const std::string& fingerprint) {
  report["batch"] =
      Record{{"name", job.name}, {"fingerprint", fingerprint}, {"files", output_checksums(job)}};
  const std::string checksum = report_checksum(report);
  report["batch/files/report"] = checksum;
}

std::optional<std::string> sealed_status(const BatchJob& job, const std::string& fingerprint) {
  const Value report = report_at(job.report);
  const Value& files = report.find("batch/files");
  if (report.find("batch/fingerprint").spelling() != fingerprint ||
      files.find("report").is_null() ||
      files.find("report").spelling() != report_checksum(report)) {
    return std::nullopt;
  }
  for (const auto& [key, checksum] : output_checksums(job)) {
    if (files.find(key).spelling() != checksum.text()) return std::nullopt;
  }
  return report.find("status").spelling();
}

void set_aside(const BatchJob& job) {
  for (const std::string& path : files_of(job)) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) continue;
    // The report of a failure holds no result, and must not displace one.
    if (path == job.report && report_at(path).find("status").spelling() == "failed") {
      fs::remove(path, error);
    } else {
      fs::rename(path, path + kStaleEnding, error);
    }
    if (error) throw ResourceError(fmt::format("{}: cannot replace: {}", path, error.message()));
  }
}

void discard_stale(const BatchJob& job) {
  std::error_code harmless;
  for (const std::string& path : files_of(job)) fs::remove(path + kStaleEnding, harmless);
}

}  // namespace tgc::tasks
