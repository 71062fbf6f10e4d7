// Rows are hashed where they lie, and only those with the same hash are compared.
#include "src/points/copies.hpp"

#include <atomic>
#include <numeric>

#include "src/base/fingerprint.hpp"
#include "src/points/search.hpp"

namespace tgc::knn {
namespace {

/// A hash, two slots of the table, and the first of its copies.
constexpr double kBytesOfAHashedPoint = 20;

/// One thread's room for a row as the search sees it, so that multiples are alike under kCosine.
class RowKey {
 public:
  explicit RowKey(const Space& space)
      : space_(space), numbers_(space.sparse() != nullptr ? 0 : space.width()) {}

  /// Equal points have the same bytes. They last until the next call.
  std::string_view of(Node point) {
    if (const SparseSpace* sparse = space_.sparse()) {
      const SparseRow row = sparse->row(point);
      numbers_.assign(row.values.begin(), row.values.end());
      numbers_.insert(numbers_.end(), row.columns.begin(), row.columns.end());
    } else {
      space_.read(point, numbers_);
    }
    for (double& number : numbers_) number += 0.0;  // It turns -0 into 0.
    return bytes_of<double>(numbers_);
  }

 private:
  const Space& space_;
  std::vector<double> numbers_;
};

/// A table that all threads fill at once. For each hash it keeps the lowest point, in whatever
/// order they come.
class FirstOfHash {
 public:
  explicit FirstOfHash(Node points) : hashes_(points), slots_(2 * hashes_.size(), kFree) {}

  void add(Node point, std::uint64_t hash) {
    hashes_[point] = hash;
    for (std::size_t at = home_of(hash);; at = after(at)) {
      const std::atomic_ref slot(slots_[at]);
      Node held = slot.load();
      while (held == kFree || hashes_[held] == hash) {
        if (held != kFree && held < point) return;
        if (slot.compare_exchange_weak(held, point)) return;
      }
    }
  }

  /// Once all points are added.
  [[nodiscard]] Node first_like(Node point) const {
    std::size_t at = home_of(hashes_[point]);
    while (hashes_[slots_[at]] != hashes_[point]) at = after(at);
    return slots_[at];
  }

 private:
  static constexpr Node kFree = -1;

  [[nodiscard]] std::size_t home_of(std::uint64_t hash) const { return hash % slots_.size(); }
  [[nodiscard]] std::size_t after(std::size_t at) const {
    return at + 1 < slots_.size() ? at + 1 : 0;
  }

  std::vector<std::uint64_t> hashes_;
  std::vector<Node> slots_;
};

/// Calls `visit(point, key, other key)` for every point, on all threads.
template <class Visit>
void for_each_with_keys(const Request& request, Visit visit) {
  const Space& space = request.points;
  const Offset numbers =
      space.sparse() != nullptr ? space.sparse()->entries() / space.size() + 1 : space.width();
  request.in_runs(space.size(), static_cast<double>(numbers), [&](Offset first, Offset last) {
#pragma omp parallel if ((last - first) * numbers > 100'000)
    {
      RowKey key(space);
      RowKey other(space);
#pragma omp for
      for (Offset point = first; point < last; ++point) visit(static_cast<Node>(point), key, other);
    }
  });
}

/// For each point the lowest one that equals it. One whose hash is a different point's, by a chance
/// of about 2^-64 a pair, stands alone.
std::vector<Node> first_copies(const Request& request) {
  const Node points = request.points.size();
  require_host_bytes(kBytesOfAHashedPoint * points);
  FirstOfHash table(points);
  for_each_with_keys(request, [&](Node point, RowKey& key, RowKey& /*other*/) {
    table.add(point, murmur_hash(key.of(point)));
  });
  std::vector<Node> firsts(points);
  for_each_with_keys(request, [&](Node point, RowKey& key, RowKey& other) {
    const Node first = table.first_like(point);
    firsts[point] = first != point && key.of(point) == other.of(first) ? first : point;
  });
  return firsts;
}

}  // namespace

Copies::Copies(const Request& request) {
  const Node count = request.points.size();
  if (count < 2) return;
  std::vector<Node> group_of = first_copies(request);
  std::vector<Node> firsts;
  for (Node point = 0; point < count; ++point) {
    const Node first = group_of[point];
    group_of[point] = first == point ? static_cast<Node>(firsts.size()) : group_of[first];
    if (first == point) firsts.push_back(point);
  }
  if (std::ssize(firsts) == count) return;

  firsts_ = std::move(firsts);
  starts_.resize(firsts_.size() + 1);
  for (const Node group : group_of) ++starts_[group];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(count);
  for (Node point = count - 1; point >= 0; --point) members_[--starts_[group_of[point]]] = point;
}

}  // namespace tgc::knn
