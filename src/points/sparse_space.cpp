#include "src/points/sparse_space.hpp"

#include <cmath>
#include <numeric>

#include "src/points/space.hpp"

namespace tgc::knn {
namespace {

/// |a|^2 + |b|^2 - 2ab loses two bits at most while it is this share of |a|^2 + |b|^2.
constexpr double kLeastUncancelled = 0.25;

double sum_of_squares(std::span<const double> values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

}  // namespace

SparseSpace::SparseSpace(const SparseRows& rows, Metric metric)
    : rows_(rows),
      entries_(rows.starts.back()),
      values_(rows.values),
      squares_(rows.starts.size() - 1, 1.0) {
  if (metric != Metric::kCosine) {
    for (Node point = 0; point < size(); ++point)
      squares_[point] = sum_of_squares(row(point).values);
    return;
  }
  scaled_ = std::make_shared<std::vector<double>>(rows.values);
  values_ = *scaled_;
  for (Node point = 0; point < size(); ++point) {
    const auto values = std::span(*scaled_).subspan(rows.starts[point], row(point).values.size());
    // Dividing first keeps the squares in range, and gives multiples of one point the same bits.
    const double largest = largest_magnitude(values);
    for (double& value : values) value /= largest;
    const double factor = 1 / std::sqrt(sum_of_squares(values));
    for (double& value : values) value *= factor;
  }
}

SparseSpace::SparseSpace(const SparseSpace& whole, std::span<const Node> chosen)
    : rows_(whole.rows_), chosen_(chosen), scaled_(whole.scaled_), values_(whole.values_) {
  squares_.reserve(chosen.size());
  for (const Node point : chosen) {
    squares_.push_back(whole.squares_[point]);
    entries_ += std::ssize(whole.row(point).values);
  }
}

std::vector<Node> SparseSpace::column_counts() const {
  std::vector<Node> counts(dimensions());
  for (Node point = 0; point < size(); ++point) {
    for (const std::int32_t column : row(point).columns) ++counts[column];
  }
  return counts;
}

bool share_a_column(const SparseRow& a, const SparseRow& b) {
  auto first = a.columns.begin();
  auto second = b.columns.begin();
  while (first != a.columns.end() && second != b.columns.end()) {
    if (*first == *second) return true;
    ++(*first < *second ? first : second);
  }
  return false;
}

void Probe::start(const SparseRow& row) {
  for (const std::int32_t column : own_.columns) spread_[column] = 0;
  own_ = row;
  for (std::size_t at = 0; at < row.columns.size(); ++at) spread_[row.columns[at]] = row.values[at];
}

double Probe::distance_to(const SparseRow& other) {
  const double squares = own_.square + other.square;
  if (!is_safe_square(squares)) return distance_by_steps(other);
  double product = 0;
  for (std::size_t at = 0; at < other.columns.size(); ++at) {
    product += spread_[other.columns[at]] * other.values[at];
  }
  const double squared = squares - 2 * product;
  return squared >= kLeastUncancelled * squares ? std::sqrt(squared) : distance_by_steps(other);
}

double Probe::distance_by_steps(const SparseRow& other) {
  steps_.clear();
  std::size_t mine = 0;
  for (std::size_t at = 0; at < other.columns.size(); ++at) {
    const std::int32_t column = other.columns[at];
    for (; mine < own_.columns.size() && own_.columns[mine] <= column; ++mine) {
      if (own_.columns[mine] < column) steps_.push_back(own_.values[mine]);
    }
    steps_.push_back(spread_[column] - other.values[at]);
  }
  const std::span<const double> rest = own_.values.subspan(mine);
  steps_.insert(steps_.end(), rest.begin(), rest.end());
  // The second half is the origin.
  const std::size_t width = padded_width(std::ssize(steps_));
  steps_.resize(2 * width);
  return distance(std::span(steps_).first(width), std::span(steps_).last(width));
}

}  // namespace tgc::knn
