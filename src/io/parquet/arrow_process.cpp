#include "src/io/parquet/arrow_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>
#include <system_error>

#include "src/base/fingerprint.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

/// The numbers under which the child has its socket and its input.
constexpr int kChildSocket = 3;
constexpr int kChildInput = 4;

/// Room for the child to run a few batches ahead, if the system allows as much.
constexpr int kSocketBytes = 1 << 22;
constexpr timeval kPatience{.tv_sec = 0, .tv_usec = 100'000};

/// With `-c`, the current folder is on Python's path, and a `json.py` among the data would be run.
constexpr std::string_view kPrelude = "import sys; sys.path[:] = filter(None, sys.path)\n";

std::string chosen_python() {
  const char* chosen = std::getenv("TGC_PYTHON");
  return chosen != nullptr && *chosen != '\0' ? chosen : "python3";
}

Descriptor checked_descriptor(int number) {
  if (number >= 0) return Descriptor(number);
  throw ResourceError("cannot start a process for Parquet: " +
                      std::generic_category().message(errno));
}

/// A copy whose number is none of those that the child is given.
Descriptor out_of_the_way(const Descriptor& file) {
  return checked_descriptor(fcntl(file.number(), F_DUPFD_CLOEXEC, kChildInput + 1));
}

/// Of a traceback, that is the error.
std::string last_line_of(const Descriptor& file) {
  constexpr off_t kLongest = 400;
  std::string text(kLongest, '\0');
  const off_t start = std::max<off_t>(lseek(file.number(), 0, SEEK_END) - kLongest, 0);
  text.resize(std::max<ssize_t>(pread(file.number(), text.data(), text.size(), start), 0));
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::in_memory() { return checked_descriptor(memfd_create("tgc", MFD_CLOEXEC)); }

char* Frame::resize(std::size_t bytes) {
  if (bytes > storage_.size()) storage_ = std::vector<char>(bytes);
  size_ = bytes;
  return storage_.data();
}

int ArrowProcess::Child::end() {
  int status = 0;
  // A program that reaps all its children may have been quicker, and then the id is not ours.
  if (id != 0 && waitpid(id, &status, WNOHANG) == 0) {
    kill(id, SIGKILL);
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
  }
  id = 0;
  return status;
}

ArrowProcess::ArrowProcess(std::string path, const Descriptor& input, std::function<void()> waiting)
    : path_(std::move(path)),
      python_(chosen_python()),
      waiting_(std::move(waiting)),
      reads_(input.number() >= 0),
      messages_(out_of_the_way(Descriptor::in_memory())) {
  spawn(input);
  await_reply();
  started_ = true;
}

void ArrowProcess::spawn(const Descriptor& input) {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_ = checked_descriptor(ends[0]);
  const Descriptor far_end = out_of_the_way(Descriptor(ends[1]));
  const Descriptor file = reads_ ? out_of_the_way(input) : Descriptor();
  setsockopt(far_end.number(), SOL_SOCKET, SO_SNDBUF, &kSocketBytes, sizeof kSocketBytes);
  setsockopt(socket_.number(), SOL_SOCKET, SO_RCVTIMEO, &kPatience, sizeof kPatience);

  std::string script = std::string(kPrelude) + kParquetBridge;
  std::string flag = "-c";
  const std::array<char*, 4> arguments{python_.data(), flag.data(), script.data(), nullptr};

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, messages_.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, messages_.number(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, far_end.number(), kChildSocket);
  if (reads_) posix_spawn_file_actions_adddup2(&files, file.number(), kChildInput);

  // Ctrl-C reaches the child too, but an interrupted run still has its result to write.
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  sigaddset(&blocked, SIGTERM);
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  posix_spawnattr_setsigmask(&settings, &blocked);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGMASK);

  pid_t id = 0;
  const int error =
      posix_spawnp(&id, python_.c_str(), &files, &settings, arguments.data(), environ);
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) fail_to_start(std::generic_category().message(error));
  child_.id = id;
}

void ArrowProcess::transfer(std::size_t bytes, const std::function<ssize_t(std::size_t)>& step) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t moved = step(done);
    if (moved > 0) {
      done += moved;
    } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
      fail_ended();
    } else if (waiting_) {
      waiting_();
    }
  }
}

void ArrowProcess::send(std::string_view frame) {
  const std::array length{std::ssize(frame)};
  for (const std::string_view part : {bytes_of<std::int64_t>(length), frame}) {
    transfer(part.size(), [&](std::size_t done) {
      return ::send(socket_.number(), part.data() + done, part.size() - done, MSG_NOSIGNAL);
    });
  }
}

void ArrowProcess::send_numbers(std::span<const std::int64_t> numbers) { send(bytes_of(numbers)); }

void ArrowProcess::receive(Frame& frame) {
  const auto fill = [&](char* place, std::size_t bytes) {
    transfer(bytes, [&](std::size_t done) {
      return recv(socket_.number(), place + done, bytes - done, MSG_WAITALL);
    });
  };
  std::uint64_t length = 0;
  fill(reinterpret_cast<char*>(&length), sizeof length);
  fill(frame.resize(length), length);
}

void ArrowProcess::await_reply() {
  Frame error;
  receive(error);
  if (error.text().empty()) return;
  if (error.text() == "M") throw std::bad_alloc();
  throw InputError(std::string(error.text().substr(1)));
}

void ArrowProcess::expect(bool holds) const {
  if (!holds) throw InputError(path_ + ": the Parquet file is corrupt: its columns do not add up");
}

void ArrowProcess::fail_ended() {
  const int status = child_.end();
  std::string cause = last_line_of(messages_);
  const bool killed = cause.empty() && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  if (killed) {
    cause = "it was killed, perhaps for lack of memory";
  } else if (cause.empty()) {
    cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                : fmt::format("exit code {}", WEXITSTATUS(status));
  }
  if (!started_) fail_to_start(cause);
  const std::string message =
      fmt::format("{}: cannot {}: the process that runs pyarrow ended early: {}", path_,
                  reads_ ? "read" : "write", cause);
  if (reads_ && !killed) throw InputError(message);
  throw ResourceError(message);
}

void ArrowProcess::fail_to_start(std::string_view cause) const {
  throw ResourceError(
      fmt::format("{0}: Parquet needs Python 3.10 or later with pyarrow, and {1} failed ({2}); run "
                  "`{1} -m pip install pyarrow`, or set TGC_PYTHON to an interpreter that has it",
                  path_, python_, cause));
}

void require_pyarrow(const std::string& path) {
  thread_local std::string tried;  // A batch would otherwise try it for each job.
  if (tried == chosen_python()) return;
  const ArrowProcess trial(path);
  tried = chosen_python();
}

}  // namespace tgc::io
