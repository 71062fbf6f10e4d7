// The folder of a batch: who may write there, and which results in it are current.
//
// A job's report is its last file to appear. It holds the job's fingerprint and a digest of each
// file, itself included, so the folder needs no index that could disagree with it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "src/tasks/batch/jobs.hpp"
#include "src/tasks/run/call.hpp"

namespace tgc::tasks {

/// Where a batch keeps its lock and its warm starts.
std::filesystem::path state_folder(const std::filesystem::path& folder);

/// Whether the folder was begun by release be8d429, which had another search for neighbours. Its
/// jobs stay finished only on the graph of that search.
bool predates_recall(const std::filesystem::path& folder);

/// Sole use of a folder, until the end of its scope or of the process.
class FolderLock {
 public:
  /// Then removes the temporaries of killed runs. Throws ResourceError if another run has the lock.
  FolderLock(const std::filesystem::path& folder, Call& call);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

/// Removes the files in `folder` whose names have this start and end.
void remove_matching(const std::filesystem::path& folder, std::string_view start,
                     std::string_view end);

/// Adds `batch` to the report of a job whose other outputs are in place.
void seal_report(Value& report, const BatchJob& job, const std::string& fingerprint);

/// The status in the job's report, if that has this fingerprint and all its files are as sealed.
std::optional<std::string> sealed_status(const BatchJob& job, const std::string& fingerprint);

/// Renames the job's files to PATH.stale, so that they are neither lost nor taken for current.
void set_aside(const BatchJob& job);

/// Removes what `set_aside` kept.
void discard_stale(const BatchJob& job);

}  // namespace tgc::tasks
