// A child process in which pyarrow reads or writes Parquet. Linking to Arrow instead would tie the
// library to one version of it. bridge.py is the other end, and describes what passes between them.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tgc::io {

/// The text of bridge.py.
extern const char* const kParquetBridge;

/// Closes its file.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  /// An empty file in memory.
  static Descriptor in_memory();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

/// Bytes that are aligned for any number.
class Frame {
 public:
  char* resize(std::size_t bytes);
  template <class Item>
  [[nodiscard]] std::span<const Item> as() const {
    return {reinterpret_cast<const Item*>(storage_.data()), size_ / sizeof(Item)};
  }
  [[nodiscard]] std::string_view text() const { return {storage_.data(), size_}; }

 private:
  std::vector<char> storage_;
  std::size_t size_ = 0;
};

/// The child ends with this object, or with the program.
class ArrowProcess {
 public:
  /// Throws ResourceError if there is no interpreter with pyarrow. Messages start with `path`.
  /// `input` is the file to read, if any. `waiting` is called while the child is silent, and may
  /// throw.
  explicit ArrowProcess(std::string path, const Descriptor& input = Descriptor(),
                        std::function<void()> waiting = {});

  void send(std::string_view frame);
  void send_numbers(std::span<const std::int64_t> numbers);

  /// Reads the start of a reply, and throws the error that it may hold.
  void await_reply();
  void receive(Frame& frame);
  /// Throws unless `holds`, which is something that every reply of the bridge satisfies.
  void expect(bool holds) const;

 private:
  struct Child {
    Child() = default;
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() { end(); }
    /// Returns its status.
    int end();

    pid_t id = 0;
  };

  void spawn(const Descriptor& input);
  void transfer(std::size_t bytes, const std::function<ssize_t(std::size_t done)>& step);
  [[noreturn]] void fail_ended();
  [[noreturn]] void fail_to_start(std::string_view cause) const;

  std::string path_;
  std::string python_;
  std::function<void()> waiting_;
  bool reads_;
  bool started_ = false;
  Descriptor socket_;
  Descriptor messages_;  ///< What the child has printed.
  Child child_;
};

/// Throws the ResourceError that writing `path` would, if there is no interpreter with pyarrow.
void require_pyarrow(const std::string& path);

}  // namespace tgc::io
