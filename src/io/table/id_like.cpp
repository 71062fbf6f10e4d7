#include "src/io/table/id_like.hpp"

#include <algorithm>
#include <cmath>

#include "src/io/table/columns.hpp"

namespace tgc::io {
namespace {

/// Fewer whole numbers may differ, or even count up, by chance.
constexpr std::size_t kFewestIds = 4;
/// Fewer may ascend by chance, or because a small example was typed in order.
constexpr std::size_t kFewestSortedIds = 20;
/// Whole numbers that spread this many times as wide as all the fractions would drown them.
constexpr double kDrowningSpread = 100;
/// Where many rows all differ, less is telling.
constexpr double kDrowningSpreadOfMany = 20;
/// n draws from r values all differ with a chance of about exp(-n^2 / 2r), here under 2%.
constexpr double kCrowding = 8;

bool is_integral_value(double value) { return value == std::trunc(value); }

double spread_of(const ColumnStart& column) {
  const auto [least, most] = std::ranges::minmax(column);
  return most - least;
}

bool counts_up(const ColumnStart& column) {
  return std::ranges::is_sorted(column) &&
         spread_of(column) + 1 == static_cast<double>(column.size());
}

bool drowns_fractions(std::span<const ColumnStart> columns, double ratio) {
  double widest = 0;
  for (const ColumnStart& column : columns) {
    if (!std::ranges::all_of(column, is_integral_value))
      widest = std::max(widest, spread_of(column));
  }
  return widest > 0 && ratio * widest < spread_of(columns[0]);
}

}  // namespace

bool are_distinct_integers(ColumnStart column) {
  if (!std::ranges::all_of(column, is_integral_value)) return false;
  std::ranges::sort(column);
  return std::ranges::adjacent_find(column) == column.end();
}

std::size_t find_id_like(std::span<const ColumnStart> columns) {
  if (columns.size() < 2 || columns[0].size() < kFewestIds) return kAbsent;
  const bool many = columns[0].size() >= kFewestSortedIds;
  const double ratio = many ? kDrowningSpreadOfMany : kDrowningSpread;
  const auto rows = static_cast<double>(columns[0].size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const ColumnStart& column = columns[at];
    if (!are_distinct_integers(column)) continue;
    if (at == 0 && (counts_up(column) || drowns_fractions(columns, ratio))) return at;
    if (many && (std::ranges::is_sorted(column) || rows * rows > kCrowding * spread_of(column))) {
      return at;
    }
  }
  return kAbsent;
}

std::string why_id_like(const ColumnStart& column) {
  return std::string(counts_up(column) ? "counts the rows" : "looks like ids") +
         ", but is read as a coordinate";
}

}  // namespace tgc::io
