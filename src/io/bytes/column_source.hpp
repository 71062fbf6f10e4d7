// A table that is stored by columns, such as Parquet, in batches of rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "src/io/bytes/input_file.hpp"
#include "tgc/input_checks.hpp"

namespace tgc::io {

/// Text i is `bytes[starts[i], starts[i + 1])`.
struct TextValues {
  std::span<const std::int32_t> starts;
  std::string_view bytes;

  [[nodiscard]] std::string_view operator[](std::size_t row) const {
    return bytes.substr(starts[row], starts[row + 1] - starts[row]);
  }
};

struct BatchColumn {
  std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>, std::span<const float>,
               std::span<const double>, TextValues>
      values;
  /// A bit for each row, the lowest first, which is set where it has a value. Empty if all do.
  std::span<const std::uint8_t> valid = {};

  [[nodiscard]] bool has(std::size_t row) const {
    return valid.empty() || ((valid[row / 8] >> (row % 8)) & 1) != 0;
  }
};

/// A cell as a file would spell it, which may be a view of `room`. A missing value and NaN are
/// empty, and a whole number has no point.
std::string_view cell_text(const BatchColumn& column, std::size_t row, std::string& room);

struct ColumnBatch {
  std::int64_t first_row = 0;  ///< From 0, in the whole table.
  std::int64_t rows = 0;
  std::vector<BatchColumn> columns;
};

/// Every fault throws InputError, whose message starts with the path.
class ColumnSource {
 public:
  virtual ~ColumnSource() = default;

  /// With no titles if the format has none.
  [[nodiscard]] virtual const TableHead& head() const = 0;
  [[nodiscard]] virtual std::int64_t rows() const = 0;
  [[nodiscard]] virtual std::string format() const = 0;
  [[nodiscard]] virtual std::int64_t parts() const { return 1; }

  /// Reads the columns at `places`, which are distinct, and may be called once. It visits the
  /// batches in order, or with `side_by_side` on all threads, when the exception from the earliest
  /// row is passed on. A batch has the columns in that order, and lasts until `visit` returns.
  virtual void for_each(std::span<const std::size_t> places, bool side_by_side,
                        const std::function<void(const ColumnBatch&)>& visit) = 0;
};

class NpyArray;

/// The array's rows, or with `transposed` its columns, are the table's rows.
std::unique_ptr<ColumnSource> array_columns(const NpyArray& array, bool transposed,
                                            const std::function<void(double)>& progress);

inline constexpr std::string_view kParquetMagic = "PAR1";

/// `parts` are Parquet files: `path` itself, or those in that folder. The first one is open, so it
/// may be a pipe or gzipped. `progress` hears the share of the rows that has been read.
std::unique_ptr<ColumnSource> open_parquet(const std::string& path, InputFile first,
                                           std::span<const std::string> parts,
                                           const std::function<void(double)>& progress);

}  // namespace tgc::io
