// Rows of a Parquet table as the bridge sends them, and as a ColumnBatch.
#pragma once

#include <deque>

#include "src/io/bytes/column_source.hpp"
#include "src/io/parquet/arrow_process.hpp"

namespace tgc::io {

/// A column of the table: a whole array, or one place in each of an array's lists.
struct ArrayPlace {
  std::size_t array = 0;
  std::size_t item = 0;
};

/// Its storage serves one batch after another.
class ReceivedBatch {
 public:
  /// `widths` has the values in a row of each array. Returns a batch with no columns yet.
  ColumnBatch receive(ArrowProcess& process, std::span<const std::size_t> widths);

  /// The columns last until the next call of either function.
  std::vector<BatchColumn> columns(std::span<const ArrayPlace> places);

 private:
  struct Array {
    char kind = 't';       ///< `i`nteger, `u`nsigned, `f`loat or `t`ext.
    std::size_t size = 0;  ///< The bytes of a number, or of a text's offset.
    std::size_t width = 1;
    Frame valid;
    Frame numbers;  ///< Or the offsets.
    Frame text;
  };

  template <class Item>
  Item* scratch(std::size_t count);
  template <class To, class From>
  std::span<const To> converted(const Array& array, std::size_t item);
  TextValues spelled(std::span<const std::uint64_t> numbers);
  decltype(BatchColumn::values) values(const Array& array, std::size_t item);
  std::span<const std::uint8_t> validity(const Array& array, std::size_t item);

  std::size_t rows_ = 0;
  std::vector<Array> arrays_;
  std::deque<Frame> scratch_;
  std::size_t scratch_used_ = 0;
};

}  // namespace tgc::io
