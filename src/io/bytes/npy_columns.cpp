// A NumPy array as a table with no titles.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/base/number_types.hpp"
#include "src/io/bytes/column_source.hpp"
#include "src/io/bytes/npy.hpp"

namespace tgc::io {
namespace {

/// About the cells of a batch, which then stays in the cache.
constexpr std::int64_t kArrayBatchCells = std::int64_t{1} << 16;

/// Backs one column of a batch.
struct ArrayColumn {
  std::vector<std::int64_t> integers;
  std::vector<double> numbers;
  std::vector<std::int32_t> starts;
  std::string bytes;

  template <class Item>
  BatchColumn load(const char* first, std::int64_t stride, std::int64_t rows) {
    const auto item = [&](std::int64_t row) { return load_number<Item>(first + row * stride); };
    if constexpr (std::is_integral_v<Item>) {
      integers.resize(rows);
      bool fits = true;
      for (std::int64_t row = 0; row < rows; ++row) {
        fits = fits && std::in_range<std::int64_t>(item(row));
        integers[row] = static_cast<std::int64_t>(item(row));
      }
      if (fits) return {std::span<const std::int64_t>(integers)};
      starts = {0};
      bytes.clear();
      for (std::int64_t row = 0; row < rows; ++row) {
        bytes += std::to_string(item(row));
        starts.push_back(static_cast<std::int32_t>(bytes.size()));
      }
      return {TextValues{starts, bytes}};
    } else {
      numbers.resize(rows);
      for (std::int64_t row = 0; row < rows; ++row) numbers[row] = static_cast<double>(item(row));
      return {std::span<const double>(numbers)};
    }
  }
};

class ArrayColumns final : public ColumnSource {
 public:
  ArrayColumns(NpyArray::Matrix matrix, const std::string& path,
               std::function<void(double)> progress)
      : matrix_(std::move(matrix)), progress_(std::move(progress)) {
    const Points::Layout& layout = matrix_.layout;
    head_.source = path;
    head_.rows.resize(std::min<std::int64_t>(layout.rows, kPreviewRows));
    ArrayColumn store;
    std::string spelling;
    for (std::int64_t place = 0; place < layout.columns; ++place) {
      const BatchColumn column = load(store, place, 0, std::ssize(head_.rows));
      for (std::size_t row = 0; row < head_.rows.size(); ++row) {
        head_.rows[row].emplace_back(cell_text(column, row, spelling));
      }
    }
  }

  [[nodiscard]] const TableHead& head() const override { return head_; }
  [[nodiscard]] std::int64_t rows() const override { return matrix_.layout.rows; }
  [[nodiscard]] std::string format() const override { return "npy"; }

  void for_each(std::span<const std::size_t> places, bool /*side_by_side*/,
                const std::function<void(const ColumnBatch&)>& visit) override {
    std::vector<ArrayColumn> stores(places.size());
    const std::int64_t step = kArrayBatchCells / std::ssize(places) + 1;
    for (std::int64_t first = 0; first < rows(); first += step) {
      ColumnBatch batch{first, std::min(step, rows() - first), {}};
      for (std::size_t k = 0; k < places.size(); ++k) {
        batch.columns.push_back(
            load(stores[k], static_cast<std::int64_t>(places[k]), first, batch.rows));
      }
      visit(batch);
      if (progress_)
        progress_(static_cast<double>(first + batch.rows) / static_cast<double>(rows()));
    }
  }

 private:
  BatchColumn load(ArrayColumn& store, std::int64_t place, std::int64_t first,
                   std::int64_t count) const {
    const Points::Layout& layout = matrix_.layout;
    const char* start =
        matrix_.items.view.data() + first * layout.row_stride + place * layout.column_stride;
    BatchColumn column;
    with_number_type(layout.element, [&]<class Item>(Item /*example*/) {
      column = store.load<Item>(start, layout.row_stride, count);
    });
    return column;
  }

  NpyArray::Matrix matrix_;
  std::function<void(double)> progress_;
  TableHead head_;
};

}  // namespace

std::unique_ptr<ColumnSource> array_columns(const NpyArray& array, bool transposed,
                                            const std::function<void(double)>& progress) {
  NpyArray::Matrix matrix = array.matrix();
  Points::Layout& layout = matrix.layout;
  if (transposed) {
    std::swap(layout.rows, layout.columns);
    std::swap(layout.row_stride, layout.column_stride);
  }
  if (layout.columns > kMaxDimensions) {
    array.fail(
        fmt::format("there are {} columns, and the limit is {}", layout.columns, kMaxDimensions));
  }
  return std::make_unique<ArrayColumns>(std::move(matrix), array.name(), progress);
}

}  // namespace tgc::io
