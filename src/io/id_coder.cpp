#include "src/io/id_coder.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>
#include <functional>

#include "src/io/bytes/text.hpp"
#include "tgc/error.hpp"
#include "tgc/naming.hpp"

namespace tgc::io {
namespace {

using CodeLists = std::initializer_list<std::span<Node>>;

constexpr std::size_t kParallelCodes = 100'000;
/// Starts the stored id of a target. No UTF-8 text holds this byte.
constexpr char kTargetMark = '\xFF';

[[noreturn]] void fail_too_many_ids() {
  throw InputError(fmt::format("there are more than {} distinct ids", kMaxNodes));
}

template <class Visit>
void for_each_code(CodeLists lists, Visit visit) {
  for (const std::span<Node> codes : lists) {
#pragma omp parallel for if (codes.size() > kParallelCodes)
    for (Node& code : codes) visit(code);
  }
}

/// Ranks through one bit for each possible id.
std::vector<Node> rank_dense_ids(CodeLists lists, Node largest) {
  std::vector<std::uint64_t> present(largest / 64 + 1);
  for_each_code(lists, [&](Node code) {
    if (code < 0) return;
    const std::atomic_ref word(present[code / 64]);
    const std::uint64_t bit = std::uint64_t{1} << (code % 64);
    if ((word.load(std::memory_order_relaxed) & bit) == 0) {
      word.fetch_or(bit, std::memory_order_relaxed);
    }
  });
  std::vector<Node> ids;
  std::vector<Node> before(present.size());
  for (std::size_t word = 0; word < present.size(); ++word) {
    before[word] = static_cast<Node>(ids.size());
    for (std::uint64_t bits = present[word]; bits != 0; bits &= bits - 1) {
      ids.push_back(static_cast<Node>(word * 64 + std::countr_zero(bits)));
    }
  }
  if (std::ssize(ids) - 1 == largest) return ids;
  for_each_code(lists, [&](Node& code) {
    if (code < 0) return;
    const std::uint64_t lower = (std::uint64_t{1} << (code % 64)) - 1;
    code = before[code / 64] + std::popcount(present[code / 64] & lower);
  });
  return ids;
}

std::vector<Node> rank_sparse_ids(CodeLists lists) {
  std::vector<Node> ids;
  for (const std::span<Node> codes : lists) {
    std::ranges::copy_if(codes, std::back_inserter(ids), [](Node code) { return code >= 0; });
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  ids.shrink_to_fit();
  for_each_code(lists, [&](Node& code) {
    if (code >= 0) code = static_cast<Node>(std::ranges::lower_bound(ids, code) - ids.begin());
  });
  return ids;
}

/// Replaces each small id by its rank among them, and returns them in ascending order.
std::vector<Node> rank_small_ids(CodeLists lists) {
  Node largest = -1;
  Offset count = 0;
  for (const std::span<Node> codes : lists) {
    count += std::ssize(codes);
#pragma omp parallel for reduction(max : largest) if (codes.size() > kParallelCodes)
    for (const Node code : codes) largest = std::max(largest, code);
  }
  if (largest < 0) return {};
  return largest / 64 <= count ? rank_dense_ids(lists, largest) : rank_sparse_ids(lists);
}

/// Sort keys never contradict the order of the names, and spare most comparisons a cache miss.
std::uint64_t text_sort_key(std::string_view name) {
  std::uint64_t key = 0;
  for (std::size_t k = 0; k < sizeof key; ++k) {
    key = (key << 8) | (k < name.size() ? static_cast<unsigned char>(name[k]) : 0U);
  }
  return key;
}

std::uint64_t integer_sort_key(std::string_view name) {
  if (name.starts_with('-')) return 0;
  std::uint64_t key = UINT64_MAX;  // Stays so when the value is too large.
  std::from_chars(name.data(), name.data() + name.size(), key);
  return key;
}

}  // namespace

void IdCoder::Shard::grow() {
  std::vector<Slot> larger(std::max<std::size_t>(16, 2 * slots.size()));
  const std::size_t mask = larger.size() - 1;
  for (const Slot slot : slots) {
    if (slot.index < 0) continue;
    std::size_t at = slot.hash & mask;
    while (larger[at].index >= 0) at = (at + 1) & mask;
    larger[at] = slot;
  }
  slots = std::move(larger);
}

Node IdCoder::Shard::insert(std::string_view name, std::uint32_t hash) {
  if (2 * names.size() >= slots.size()) grow();
  const std::size_t mask = slots.size() - 1;
  std::size_t at = hash & mask;
  for (; slots[at].index >= 0; at = (at + 1) & mask) {
    if (slots[at].hash == hash && names[slots[at].index] == name) return slots[at].index;
  }
  if (names.size() > INT32_MAX / kShards) fail_too_many_ids();
  names.push_back(name);
  slots[at] = {hash, static_cast<Node>(names.size() - 1)};
  return slots[at].index;
}

Node IdCoder::code(std::string_view name) {
  if (const auto small = parse_small_id(name)) return *small;
  const std::size_t hash = std::hash<std::string_view>{}(name);
  const std::size_t shard = hash % kShards;
  const std::scoped_lock lock(shards_[shard].mutex);
  return code_of(shard, shards_[shard].insert(name, static_cast<std::uint32_t>(hash / kShards)));
}

void WaitingIds::add(std::string_view name, std::vector<Node>& codes) {
  const std::optional<Node> small = parse_small_id(name);
  if (!small) {
    names.push_back(name);
    places.push_back(codes.size());
  }
  codes.push_back(small.value_or(0));
}

/// A look-up reads a slot, then the bounds of its name, and then the name. GCC drops the call of a
/// function that only prefetches, unless it is inlined first.
[[gnu::always_inline]] inline void IdCoder::Shard::prefetch(std::span<const Lookup> coming) const {
  constexpr std::size_t kLead = 8;  // Look-ups that last about as long as a miss.
  if (coming.size() <= 3 * kLead || slots.empty()) return;
  const auto slot = [&](std::size_t lead) {
    return &slots[coming[lead].hash & (slots.size() - 1)];
  };
  __builtin_prefetch(slot(3 * kLead));
  names.prefetch_bounds(std::max(slot(2 * kLead)->index, 0));
  if (const Node index = slot(kLead)->index; index >= 0) names.prefetch(index);
}

void IdCoder::code_waiting(const WaitingIds& waiting, std::span<Node> codes) {
  std::array<std::vector<Shard::Lookup>, kShards> lookups;
  for (std::uint32_t id = 0; id < waiting.names.size(); ++id) {
    const std::size_t hash = std::hash<std::string_view>{}(waiting.names[id]);
    lookups[hash % kShards].push_back({static_cast<std::uint32_t>(hash / kShards), id});
  }
  // Threads start apart, so that they do not queue for each shard in turn.
  const std::size_t first = omp_get_thread_num() * kShards / omp_get_num_threads();
  for (std::size_t turn = first; turn < first + kShards; ++turn) {
    const std::span<const Shard::Lookup> own = lookups[turn % kShards];
    if (own.empty()) continue;
    Shard& shard = shards_[turn % kShards];
    const std::scoped_lock lock(shard.mutex);
    for (std::size_t at = 0; at < own.size(); ++at) {
      shard.prefetch(own.subspan(at));
      const auto [hash, id] = own[at];
      codes[waiting.places[id]] = code_of(turn % kShards, shard.insert(waiting.names[id], hash));
    }
  }
}

std::vector<Node> IdCoder::code_all(const NodeNames& names) {
  if (all_small_ids(names)) return small_ids(names);
  std::vector<Node> codes(names.size());
  for (Node node = 0; node < names.size(); ++node) codes[node] = code(names[node]);
  return codes;
}

Node IdCoder::code(std::string_view name, NodeSide side) {
  return side == NodeSide::kSource ? code(name) : code(kTargetMark + std::string(name));
}

NodeNames IdCoder::number(CodeLists lists) {
  NodeNames together = number_together(lists);
  if (!bipartite_) return together;

  // The targets come last, and each side is put in its own order.
  IdCoder sources;
  IdCoder targets;
  std::vector<Node> moved(together.size());
  Node first_target = 0;
  for (Node node = 0; node < together.size(); ++node) {
    const std::string name = together[node];
    const bool is_target = name.starts_with(kTargetMark);
    moved[node] = is_target ? targets.code(name.substr(1)) : sources.code(name);
    first_target += is_target ? 0 : 1;
  }
  const std::span<Node> moved_targets = std::span(moved).subspan(first_target);
  NodeNames names(sources.number_together({std::span(moved).first(first_target)}),
                  targets.number_together({moved_targets}));
  for (Node& target : moved_targets) target += first_target;
  for_each_code(lists, [&](Node& code) { code = moved[code]; });
  return names;
}

NodeNames IdCoder::number_together(CodeLists lists) {
  std::vector<Node> small = rank_small_ids(lists);
  std::array<std::size_t, kShards> shard_start{};
  std::size_t count = small.size();
  for (std::size_t shard = 0; shard < kShards; ++shard) {
    shard_start[shard] = count;
    count += shards_[shard].names.size();
    shards_[shard].slots = std::vector<Shard::Slot>();
  }
  if (count > kMaxNodes) fail_too_many_ids();
  if (count == small.size()) return names_from(std::move(small));

  struct Id {
    std::string_view name;
    std::uint64_t key;
    std::size_t place;  ///< Among the small ids, followed by each shard's.
  };
  TextList spelled;
  for (const Node id : small) spelled.push_back(std::to_string(id));
  std::vector<Id> ids;
  ids.reserve(count);
  const auto add_all = [&](const TextList& names) {
    for (std::size_t k = 0; k < names.size(); ++k) ids.push_back({names[k], 0, ids.size()});
  };
  add_all(spelled);
  for (const Shard& shard : shards_) add_all(shard.names);
  const bool by_value = std::ranges::all_of(ids, is_canonical_integer, &Id::name);
  std::string_view shared = ids[0].name;  // A start such as "user_" would waste most of a key.
  for (const Id& id : ids) shared = {shared.begin(), std::ranges::mismatch(shared, id.name).in1};
  for (Id& id : ids) {
    id.key = by_value ? integer_sort_key(id.name) : text_sort_key(id.name.substr(shared.size()));
  }
  std::ranges::sort(ids, [by_value](const Id& a, const Id& b) {
    return a.key != b.key ? a.key < b.key : name_less(a.name, b.name, by_value);
  });

  TextList sorted;
  std::vector<Node> node_at(count);
  for (const Id& id : ids) {
    node_at[id.place] = static_cast<Node>(sorted.size());
    sorted.push_back(id.name);
  }
  for_each_code(lists, [&](Node& code) {
    code = code >= 0 ? node_at[code] : node_at[shard_start[~code % kShards] + ~code / kShards];
  });
  return names_from(std::move(sorted), by_value);
}

JoinedNames join_names(const NodeNames& first, const NodeNames& second) {
  const auto join = [&](NodeSide side) {
    IdCoder coder;
    JoinedNames joined{NodeNames(), coder.code_all(first.of_side(side)),
                       coder.code_all(second.of_side(side))};
    joined.names = coder.number({joined.first, joined.second});
    return joined;
  };
  JoinedNames joined = join(NodeSide::kSource);
  if (!first.bipartite() && !second.bipartite()) return joined;
  const JoinedNames targets = join(NodeSide::kTarget);
  for (const Node node : targets.first) joined.first.push_back(joined.names.size() + node);
  for (const Node node : targets.second) joined.second.push_back(joined.names.size() + node);
  joined.names = NodeNames(joined.names, targets.names);
  return joined;
}

}  // namespace tgc::io

tgc::NumberedIds tgc::number_ids(std::span<const std::string> ids) {
  io::IdCoder coder;
  NumberedIds numbered;
  numbered.nodes.reserve(ids.size());
  for (const std::string& id : ids) numbered.nodes.push_back(coder.code(id));
  numbered.names = coder.number({numbered.nodes});
  return numbered;
}

tgc::NumberedIds tgc::number_integer_ids(std::span<const std::int64_t> ids) {
  io::IdCoder coder;
  NumberedIds numbered;
  numbered.nodes.reserve(ids.size());
  for (const std::int64_t id : ids) {
    const bool small = id >= 0 && id <= INT32_MAX;
    numbered.nodes.push_back(small ? static_cast<Node>(id) : coder.code(std::to_string(id)));
  }
  numbered.names = coder.number({numbered.nodes});
  return numbered;
}
