// Most matrices repeat nothing, so the entries are not sorted to find out. Those that come in order
// need one look. Others pass through a Bloom filter, and only the few that it suspects are sorted.
#include "src/io/formats/repeated_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "kernels/body/mix.hpp"

namespace tgc::io {
namespace {

std::uint64_t place_key(Node major, Node minor) {
  return static_cast<std::uint64_t>(major) << 32 | static_cast<std::uint32_t>(minor);
}

std::uint64_t place_hash(const EdgeList& entries, Offset at) {
  return mixed(place_key(entries.sources[at], entries.targets[at]));
}

bool places_ascend(std::span<const Node> major, std::span<const Node> minor) {
  for (std::size_t at = 1; at < major.size(); ++at) {
    if (place_key(major[at - 1], minor[at - 1]) >= place_key(major[at], minor[at])) return false;
  }
  return true;
}

/// A set of hashes that seldom claims one it lacks. Each sets four bits of one word.
class PlaceFilter {
 public:
  explicit PlaceFilter(Offset places) : words_(places / kPlacesAWord + kLeastWords) {}

  [[nodiscard]] bool has(std::uint64_t hash) const {
    return (words_[word_of(hash)] & bits_of(hash)) == bits_of(hash);
  }
  void add(std::uint64_t hash) { words_[word_of(hash)] |= bits_of(hash); }
  void prefetch(std::uint64_t hash) const { __builtin_prefetch(&words_[word_of(hash)]); }

 private:
  /// A full filter then errs for about one hash in 200.
  static constexpr Offset kPlacesAWord = 4;
  /// These fit the nearest cache, so fewer would only add errors.
  static constexpr Offset kLeastWords = 1024;

  [[nodiscard]] std::size_t word_of(std::uint64_t hash) const {
    return static_cast<std::size_t>(__uint128_t{hash} * words_.size() >> 64);
  }
  static std::uint64_t bits_of(std::uint64_t hash) {
    const auto bit = [hash](int shift) { return std::uint64_t{1} << (hash >> shift & 63); };
    return bit(0) | bit(6) | bit(12) | bit(18);
  }

  std::vector<std::uint64_t> words_;
};

/// The hashes of all repeated places, and of a few others.
std::vector<std::uint64_t> suspect_hashes(const EdgeList& entries) {
  constexpr std::size_t kBatch = 64;  // So many misses of the cache overlap.
  const Offset count = std::ssize(entries.sources);
  PlaceFilter seen(count);
  std::vector<std::uint64_t> suspects;
  std::vector<std::uint64_t> batch;
  for (Offset at = 0; at < count;) {
    for (batch.clear(); at < count && batch.size() < kBatch; ++at) {
      seen.prefetch(batch.emplace_back(place_hash(entries, at)));
    }
    for (const std::uint64_t hash : batch) {
      if (seen.has(hash)) suspects.push_back(hash);
      seen.add(hash);
    }
  }
  return suspects;
}

/// Takes out the entries of all repeated places, and those of a few others.
std::vector<MatrixEntry> take_suspects(EdgeList& entries) {
  const std::vector<std::uint64_t> hashes = suspect_hashes(entries);
  // Every entry is tried against it, so it is made roomy.
  PlaceFilter suspected(std::min(8 * std::ssize(hashes), std::ssize(entries.sources)));
  for (const std::uint64_t hash : hashes) suspected.add(hash);

  const bool weighted = !entries.weights.empty();
  std::vector<MatrixEntry> taken;
  Offset count = std::ssize(entries.sources);
  for (Offset at = count - 1; at >= 0; --at) {
    if (!suspected.has(place_hash(entries, at))) continue;
    taken.push_back({entries.sources[at], entries.targets[at], weighted ? entries.weights[at] : 1});
    --count;
    entries.sources[at] = entries.sources[count];
    entries.targets[at] = entries.targets[count];
    if (weighted) entries.weights[at] = entries.weights[count];
  }
  entries.sources.resize(count);
  entries.targets.resize(count);
  if (weighted) entries.weights.resize(count);
  return taken;
}

/// Parts that cancel but for rounding give 0, as SciPy's sum does in some of their orders.
double sum_of_parts(std::span<const MatrixEntry> parts) {
  long double sum = 0;  // Its range lets large parts cancel.
  long double size = 0;
  for (const MatrixEntry& part : parts) {
    sum += part.value;
    size += std::abs(part.value);
  }
  const bool cancels = sum < 0 && -sum <= std::numeric_limits<double>::epsilon() * size;
  return cancels ? 0 : static_cast<double>(sum);
}

}  // namespace

void add_up_repeats(EdgeList& entries) {
  if (places_ascend(entries.sources, entries.targets)) return;
  if (places_ascend(entries.targets, entries.sources)) return;
  bool weighted = !entries.weights.empty();
  std::vector<MatrixEntry> taken = take_suspects(entries);
  std::ranges::sort(taken);
  for (auto first = taken.begin(), last = first; first != taken.end(); first = last) {
    while (last != taken.end() && last->row == first->row && last->column == first->column) ++last;
    const double sum = sum_of_parts({first, last});
    if (!weighted && sum != 1) {
      entries.weights.reserve(entries.sources.size() + (taken.end() - first));
      entries.weights.assign(entries.sources.size(), 1);
      weighted = true;
    }
    entries.sources.push_back(first->row);
    entries.targets.push_back(first->column);
    if (weighted) entries.weights.push_back(sum);
  }
}

std::optional<MatrixEntry> first_bad_entry(const EdgeList& entries) {
  std::optional<MatrixEntry> first;
  for (Offset at = 0; at < std::ssize(entries.weights); ++at) {
    if (std::isfinite(entries.weights[at]) && entries.weights[at] >= 0) continue;
    const MatrixEntry entry{entries.sources[at], entries.targets[at], entries.weights[at]};
    if (!first || entry < *first) first = entry;
  }
  return first;
}

std::string entry_fault(const MatrixEntry& entry, Node first) {
  return fmt::format("row {}, column {}: the weight {} is {}", entry.row + first,
                     entry.column + first, entry.value,
                     std::isfinite(entry.value) ? "negative" : "not a finite number");
}

}  // namespace tgc::io
