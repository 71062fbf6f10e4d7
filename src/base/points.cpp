#include "src/base/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "src/base/number_types.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

bool is_usable(double coordinate) { return std::abs(coordinate) <= kLargestCoordinate; }

template <class Item>
void read_row(const char* row, std::int64_t stride, std::span<double> out) {
  const auto convert = [&](auto step) {
    for (std::int64_t at = 0; at < std::ssize(out); ++at) {
      out[at] = static_cast<double>(load_number<Item>(row + at * step));
    }
  };
  // A stride that the compiler knows lets it vectorise.
  if (stride == sizeof(Item)) {
    convert(std::integral_constant<std::int64_t, sizeof(Item)>());
  } else {
    convert(stride);
  }
}

template <class Real>
Points::Layout by_rows(std::span<const Real> values, std::int64_t columns) {
  constexpr int kBytes = sizeof(Real);
  if (columns < 1 || columns > kMaxDimensions) return {.element = {}, .columns = columns};
  if (std::ssize(values) % columns != 0) {
    throw InputError(fmt::format("{} numbers do not make rows of {}", values.size(), columns));
  }
  return {{'f', kBytes}, std::ssize(values) / columns, columns, columns * kBytes, kBytes};
}

void check_sparse(const SparseRows& rows) {
  if (rows.width < 1 || rows.width > kMaxSparseDimensions) {
    throw InputError(fmt::format("a sparse matrix has {} columns, and tgc takes from 1 to {}",
                                 rows.width, kMaxSparseDimensions));
  }
  if (rows.starts.empty() || std::ssize(rows.starts) - 1 > kMaxNodes || rows.starts.front() != 0 ||
      rows.starts.back() != std::ssize(rows.columns) || !std::ranges::is_sorted(rows.starts) ||
      rows.values.size() != rows.columns.size()) {
    throw InputError(fmt::format(
        "{} row starts, {} columns and {} values do not make a matrix of compressed rows",
        rows.starts.size(), rows.columns.size(), rows.values.size()));
  }
  const auto outside = std::ranges::find_if(
      rows.columns, [&](std::int32_t column) { return column < 0 || column >= rows.width; });
  if (outside == rows.columns.end()) return;
  const auto next_row = std::ranges::upper_bound(rows.starts, outside - rows.columns.begin());
  throw InputError(fmt::format("row {} (from 0) has a value in column {}, but there are {} columns",
                               next_row - rows.starts.begin() - 1, *outside, rows.width));
}

void tidy_sparse(SparseRows& rows) {
  std::vector<std::pair<std::int32_t, double>> row;
  Offset kept = 0;
  Offset first = 0;
  for (Offset& end : std::span(rows.starts).subspan(1)) {
    row.clear();
    for (; first < end; ++first) row.emplace_back(rows.columns[first], rows.values[first]);
    const auto column_of = &std::pair<std::int32_t, double>::first;
    if (!std::ranges::is_sorted(row, {}, column_of)) std::ranges::stable_sort(row, {}, column_of);
    for (std::size_t at = 0; at < row.size();) {
      const std::int32_t column = row[at].first;
      double sum = 0;
      for (; at < row.size() && row[at].first == column; ++at) sum += row[at].second;
      if (sum == 0) continue;
      rows.columns[kept] = column;
      rows.values[kept++] = sum;
    }
    end = kept;
  }
  rows.columns.resize(kept);
  rows.values.resize(kept);
}

}  // namespace

Points::Points(const void* data, const Layout& layout, std::shared_ptr<const void> owner)
    : data_(data), layout_(layout), owner_(std::move(owner)) {
  if (!is_number_type(layout.element)) {
    throw InputError(fmt::format("coordinates are floats or integers, not of the type {}{}",
                                 layout.element.kind, layout.element.bytes));
  }
  if (layout.columns < 1 || layout.columns > kMaxDimensions) {
    throw InputError(fmt::format("a point has {} coordinates, and tgc takes from 1 to {}",
                                 layout.columns, kMaxDimensions));
  }
  if (layout.rows < 0 || layout.rows > kMaxNodes) {
    throw InputError(
        fmt::format("there are {} points, and tgc takes at most {}", layout.rows, kMaxNodes));
  }
}

Points::Points(std::span<const float> values, std::int64_t columns)
    : Points(values.data(), by_rows(values, columns)) {}

Points::Points(std::span<const double> values, std::int64_t columns)
    : Points(values.data(), by_rows(values, columns)) {}

Points::Points(SparseRows rows) {
  check_sparse(rows);
  tidy_sparse(rows);
  layout_ = {
      .element = {'f', sizeof(double)}, .rows = std::ssize(rows.starts) - 1, .columns = rows.width};
  sparse_ = std::make_shared<const SparseRows>(std::move(rows));
}

void Points::read(Node point, std::span<double> coordinates) const {
  if (sparse_) {
    std::ranges::fill(coordinates.first(layout_.columns), 0.0);
    for (Offset at = sparse_->starts[point]; at < sparse_->starts[point + 1]; ++at) {
      coordinates[sparse_->columns[at]] = sparse_->values[at];
    }
    return;
  }
  const char* row = static_cast<const char*>(data_) + point * layout_.row_stride;
  with_number_type(layout_.element, [&]<class Item>(Item /*example*/) {
    read_row<Item>(row, layout_.column_stride, coordinates.first(layout_.columns));
  });
}

void Points::prefetch(Node point) const {
  // The processor itself fetches the rest of a long row.
  constexpr std::int64_t kMostBytes = 512;
  constexpr std::int64_t kLine = 64;
  if (sparse_ || layout_.column_stride != layout_.element.bytes) return;
  const char* row = static_cast<const char*>(data_) + point * layout_.row_stride;
  const std::int64_t bytes = std::min(layout_.columns * layout_.element.bytes, kMostBytes);
  for (std::int64_t at = 0; at < bytes; at += kLine) __builtin_prefetch(row + at);
}

double check_points(const Points& points, Metric metric, std::string_view subject) {
  const SparseRows* sparse = points.sparse();
  const Offset numbers = sparse ? sparse->starts.back() : points.size() * points.dimensions();
  const auto stored_row = [&](Node point, std::vector<double>& room) -> std::span<const double> {
    if (sparse) {
      return {sparse->values.data() + sparse->starts[point],
              sparse->values.data() + sparse->starts[point + 1]};
    }
    room.resize(points.dimensions());
    points.read(point, room);
    return room;
  };
  double largest = 0;
  Node first_bad = points.size();
#pragma omp parallel if (numbers > 100'000)
  {
    std::vector<double> room;
#pragma omp for reduction(max : largest) reduction(min : first_bad)
    for (Node point = 0; point < points.size(); ++point) {
      const double own = largest_magnitude(stored_row(point, room));
      largest = std::max(largest, own);
      if (!is_usable(own) || (metric == Metric::kCosine && own == 0)) {
        first_bad = std::min(first_bad, point);
      }
    }
  }
  if (first_bad == points.size()) return largest;

  std::vector<double> room;
  const std::span<const double> row = stored_row(first_bad, room);
  const auto bad = std::ranges::find_if_not(row, is_usable);
  if (bad == row.end()) {
    throw InputError(
        fmt::format("{}row {} (from 0) is all zeros, so it has no cosine with any other point",
                    subject, first_bad));
  }
  const Offset place = bad - row.begin();
  throw InputError(fmt::format(
      "{}row {}, column {} (from 0) is {}; a coordinate is finite and at most {}", subject,
      first_bad, sparse ? sparse->columns[sparse->starts[first_bad] + place] : place,
      std::isnan(*bad) ? "NaN" : fmt::format("{}", *bad), kLargestCoordinate));
}

void check_lists(const NeighbourLists& lists, std::string_view subject) {
  if (lists.points < 0 || lists.k < 0 ||
      std::ssize(lists.nodes) != Offset{lists.points} * lists.k ||
      (!lists.distances.empty() && lists.distances.size() != lists.nodes.size())) {
    throw InputError(fmt::format("{}{} neighbours and {} distances do not make {} lists of {}",
                                 subject, lists.nodes.size(), lists.distances.size(), lists.points,
                                 lists.k));
  }
  std::vector<Node> listed_by(lists.points, kNoNeighbour);
  for (Node point = 0; point < lists.points; ++point) {
    for (Offset at = Offset{point} * lists.k; at < (point + Offset{1}) * lists.k; ++at) {
      const Node other = lists.nodes[at];
      if (other == kNoNeighbour || other == point) continue;
      const auto fail = [&](std::string_view cause) {
        throw InputError(
            fmt::format("{}row {} (from 0): the neighbour {} {}", subject, point, other, cause));
      };
      if (other < 0 || other >= lists.points) {
        fail(fmt::format("is not among the {} points", lists.points));
      }
      if (listed_by[other] == point) fail("is listed twice");
      listed_by[other] = point;
      const double length = lists.distances.empty() ? 0 : lists.distances[at];
      if (!std::isfinite(length) || length < 0) {
        fail(fmt::format("has the distance {}; distances are finite and not negative", length));
      }
    }
  }
}

}  // namespace tgc
