// Output that appears whole or not at all.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include "tgc/error.hpp"
#include "tgc/io.hpp"

namespace tgc {
namespace {

/// Where a chain of symbolic links ends, whether or not a file is there.
std::filesystem::path end_of_links(std::filesystem::path path) {
  std::error_code not_a_link;
  while (true) {
    const auto next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
}

}  // namespace

class OutputFile::Sink {
 public:
  explicit Sink(std::filesystem::path path) : path_(std::move(path)) {}
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;

  ~Sink() {
    if (stream_ != nullptr) gzclose(stream_);
    if (descriptor_ >= 0) close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  /// Apart from the constructor, so that the destructor cleans up after a failure.
  void open_target() {
    struct stat status {};
    // Replacing the file behind /dev/stdout would discard what a shell's `>>` had put there.
    if (path_ == "-" || path_ == "/dev/stdout") {
      descriptor_ = dup(STDOUT_FILENO);
    } else if (stat(path_.c_str(), &status) != 0) {
      check(errno == ENOENT && path_.has_filename());
      open_temporary();
    } else if (S_ISREG(status.st_mode)) {
      check(access(path_.c_str(), W_OK) == 0);
      open_temporary();
      check(fchmod(descriptor_, status.st_mode & ACCESSPERMS) == 0);
    } else {
      descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    }
    check(descriptor_ >= 0);
    // zlib closes its descriptor, and ours must outlast it for fsync. Mode T does not compress.
    stream_ = gzdopen(dup(descriptor_), path_.extension() == ".gz" ? "wb3" : "wbT");
    check(stream_ != nullptr);
    gzbuffer(stream_, 1U << 17);
  }

  void write(std::string_view text) {
    check_open();
    check(text.empty() || gzfwrite(text.data(), 1, text.size(), stream_) == text.size());
  }

  void finish() {
    check_open();
    check(gzclose(std::exchange(stream_, nullptr)) == Z_OK);
    if (!temporary_.empty()) check(fsync(descriptor_) == 0);
    check(close(std::exchange(descriptor_, -1)) == 0);
    finished_ = true;
  }

  void commit() {
    if (!finished_) finish();
    finished_ = false;
    if (!temporary_.empty()) check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
    temporary_.clear();
  }

 private:
  /// Beside the target, since a rename is atomic only within one file system.
  void open_temporary() {
    target_ = end_of_links(path_);
    std::random_device random;
    auto name = target_.parent_path() / fmt::format(".tgc-{:08x}{:08x}.tmp", random(), random());
    descriptor_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    check(descriptor_ >= 0);
    temporary_ = std::move(name);
  }

  void check(bool succeeded) {
    if (succeeded) return;
    failed_ = true;
    fail(std::generic_category().message(errno));
  }

  void check_open() const {
    if (failed_) fail("an earlier write failed");
    if (stream_ == nullptr) fail("it is already committed");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const std::string name = path_ == "-" ? "standard output" : path_.string();
    throw ResourceError(fmt::format("{}: cannot write: {}", name, cause));
  }

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty when writing straight to the target.
  int descriptor_ = -1;
  gzFile stream_ = nullptr;
  bool failed_ = false;
  bool finished_ = false;  ///< And not yet committed.
};

OutputFile::OutputFile(const std::filesystem::path& path) : sink_(std::make_unique<Sink>(path)) {
  sink_->open_target();
}

OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view text) { sink_->write(text); }

void OutputFile::finish() { sink_->finish(); }

void OutputFile::commit() { sink_->commit(); }

}  // namespace tgc
