// NumPy's .npy files, versions 1 to 3, as numpy.lib.format defines them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/io/bytes/input_file.hpp"
#include "tgc/points.hpp"

namespace tgc::io {

/// What every .npy file starts with.
inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// A view of an array whose header has been checked against the bytes that follow it. Every fault
/// throws InputError, with a message that starts with the array's name.
class NpyArray {
 public:
  NpyArray(FileBytes bytes, std::string name);

  [[nodiscard]] const std::vector<std::int64_t>& shape() const { return shape_; }
  [[nodiscard]] bool is_boolean() const { return boolean_; }

  /// All items of an array of up to two dimensions, row after row whatever the file's order. Value
  /// is double, or else std::int32_t or std::int64_t, which must hold each item exactly.
  template <class Value>
  [[nodiscard]] std::vector<Value> values() const;

  [[nodiscard]] const std::string& name() const { return name_; }

  struct Matrix {
    FileBytes items;
    Points::Layout layout;
  };

  /// A row for each index of the first axis. It is a view of the file where the items are evenly
  /// spaced and in this machine's byte order, and otherwise a copy.
  [[nodiscard]] Matrix matrix() const;
  /// The same as points.
  [[nodiscard]] Points points() const;

  /// The ASCII characters of an array of text, without padding.
  [[nodiscard]] std::string text() const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void parse_header(std::string_view header);
  void parse_type(std::string_view type);
  [[nodiscard]] Points::Element number_type() const;
  /// The items by rows and in this machine's byte order.
  [[nodiscard]] FileBytes straightened() const;

  FileBytes items_;
  std::string name_;
  /// NumPy's letter: `f`loat, `i`nteger, `u`nsigned, which serves for bool, or the texts `S` and
  /// `U`.
  char kind_ = 'f';
  std::size_t item_bytes_ = 0;
  bool swapped_ = false;  ///< The byte order is not this machine's.
  bool boolean_ = false;
  bool fortran_order_ = false;
  std::vector<std::int64_t> shape_;
  std::int64_t size_ = 1;  ///< The number of items.
};

/// What precedes the data in a file of this machine's byte order. `type` is such as "f8".
std::string npy_preamble(std::string_view type, std::span<const std::int64_t> shape);

}  // namespace tgc::io
