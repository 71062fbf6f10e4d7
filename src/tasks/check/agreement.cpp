#include "src/tasks/check/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace tgc::check {
namespace {

/// How many groups have each size. A partition of n items has fewer than sqrt(2n) distinct sizes.
using SizeCounts = std::map<std::int64_t, double>;

template <class GroupOf>
SizeCounts count_group_sizes(std::int64_t items, GroupOf group_of) {
  std::vector<std::int64_t> groups(items);
  for (std::int64_t item = 0; item < items; ++item) groups[item] = group_of(item);
  std::ranges::sort(groups);
  SizeCounts counts;
  for (std::int64_t item = 1, first = 0; item <= items; ++item) {
    if (item < items && groups[item] == groups[first]) continue;
    ++counts[item - first];
    first = item;
  }
  return counts;
}

double entropy(const SizeCounts& counts, double items) {
  double sum = 0;
  for (const auto& [size, groups] : counts) {
    const double share = static_cast<double>(size) / items;
    sum -= groups * share * std::log(share);
  }
  return sum;
}

/// What random groups of `a` and `b` items add to the mutual information, on average. Their overlap
/// is hypergeometric: its weights are built outward from the mode until they no longer count.
double expected_information(double a, double b, double items) {
  constexpr double kNegligible = 1e-20;
  double mass = 0;
  double sum = 0;
  const auto add = [&](double overlap, double weight) {
    mass += weight;
    if (overlap > 0) sum += weight * overlap / items * std::log(items * overlap / (a * b));
  };
  const double mode = std::clamp(std::floor((a + 1) * (b + 1) / (items + 2)),
                                 std::max(0.0, a + b - items), std::min(a, b));
  add(mode, 1);
  // Each ratio is 0 at its end of the support.
  for (double k = mode, weight = 1; weight > kNegligible;) {
    weight *= (a - k) * (b - k) / ((k + 1) * (items - a - b + k + 1));
    add(++k, weight);
  }
  for (double k = mode, weight = 1; weight > kNegligible;) {
    weight *= k * (items - a - b + k) / ((a - k + 1) * (b - k + 1));
    add(--k, weight);
  }
  return sum / mass;
}

double adjusted_information(const SizeCounts& rows, const SizeCounts& columns,
                            const SizeCounts& cells, double items) {
  double expected = 0;
  for (const auto& [a, row_groups] : rows) {
    for (const auto& [b, column_groups] : columns) {
      expected += row_groups * column_groups *
                  expected_information(static_cast<double>(a), static_cast<double>(b), items);
    }
  }
  const double entropies = entropy(rows, items) + entropy(columns, items);
  const double mutual = entropies - entropy(cells, items);
  return (mutual - expected) / (entropies / 2 - expected);
}

std::int64_t pairs_within(const SizeCounts& counts) {
  std::int64_t pairs = 0;
  for (const auto& [size, groups] : counts) {
    pairs += static_cast<std::int64_t>(groups) * (size * (size - 1) / 2);
  }
  return pairs;
}

/// The pairs are counted exactly, since the four kinds are differences of far larger numbers.
double adjusted_rand(const SizeCounts& rows, const SizeCounts& columns, const SizeCounts& cells,
                     std::int64_t items) {
  const std::int64_t in_rows = pairs_within(rows);
  const std::int64_t in_columns = pairs_within(columns);
  const std::int64_t in_cells = pairs_within(cells);
  const std::int64_t all = items * (items - 1) / 2;
  const auto both = static_cast<double>(in_cells);
  const auto first = static_cast<double>(in_rows - in_cells);
  const auto second = static_cast<double>(in_columns - in_cells);
  const auto neither = static_cast<double>(all - in_rows - in_columns + in_cells);
  return 2 * (both * neither - first * second) /
         ((both + first) * (first + neither) + (both + second) * (second + neither));
}

}  // namespace

Agreement agreement_of(std::span<const std::int32_t> first, std::span<const std::int32_t> second) {
  const std::int64_t count = std::ssize(first);
  const SizeCounts rows = count_group_sizes(count, [&](std::int64_t i) { return first[i]; });
  const SizeCounts columns = count_group_sizes(count, [&](std::int64_t i) { return second[i]; });
  const SizeCounts cells = count_group_sizes(
      count, [&](std::int64_t i) { return first[i] * (std::int64_t{1} << 32) + second[i]; });
  // Equal partitions are the only case in which either quotient can be 0 / 0.
  if (cells == rows && cells == columns) return {.ami = 1, .ari = 1};
  return {adjusted_information(rows, columns, cells, static_cast<double>(count)),
          adjusted_rand(rows, columns, cells, count)};
}

}  // namespace tgc::check
