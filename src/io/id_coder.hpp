// Turns the ids met in a file into node numbers that depend only on the set of ids.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "src/io/node_names.hpp"

namespace tgc::io {

/// Ids whose codes belong in one list, gathered to be looked up together.
struct WaitingIds {
  /// Appends the id's code to `codes` if it is small, and otherwise keeps a place for it.
  void add(std::string_view name, std::vector<Node>& codes);

  TextList names;
  std::vector<std::size_t> places;
};

/// While a file is read each id has a provisional code. A small id (see parse_small_id) is its own
/// code and costs no look-up. Any other is stored once, and has a negative code.
class IdCoder {
 public:
  explicit IdCoder(bool bipartite = false) : bipartite_(bipartite) {}

  /// Safe to call from many threads. A target costs a look-up even if its id is small.
  Node code(std::string_view name);
  Node code(std::string_view name, NodeSide side);

  /// Fills in the places that were kept. In a large table that is several times as fast as `code`,
  /// since the cache misses overlap and each lock is taken once.
  void code_waiting(const WaitingIds& waiting, std::span<Node> codes);

  /// The code of each name, which are of one side. Small ids are not spelled out.
  std::vector<Node> code_all(const NodeNames& names);

  /// Replaces every code in `lists` by its node's number, and returns the nodes' names: ascending
  /// by value if all are canonical integers, else as text. Call it once, with all the codes.
  NodeNames number(std::initializer_list<std::span<Node>> lists);

 private:
  static constexpr std::size_t kShards = 64;

  /// A hash set with linear probing.
  struct alignas(64) Shard {
    struct Slot {
      std::uint32_t hash = 0;
      Node index = -1;
    };
    struct Lookup {
      std::uint32_t hash;
      std::uint32_t id;  ///< Among those that wait.
    };
    // The caller holds the mutex.
    Node insert(std::string_view name, std::uint32_t hash);
    void prefetch(std::span<const Lookup> coming) const;
    void grow();

    std::mutex mutex;
    std::vector<Slot> slots;
    TextList names;
  };

  static Node code_of(std::size_t shard, Node index) {
    return ~static_cast<Node>(index * kShards + shard);
  }
  NodeNames number_together(std::initializer_list<std::span<Node>> lists);

  bool bipartite_;
  std::array<Shard, kShards> shards_;
};

struct JoinedNames {
  NodeNames names;          ///< Those of both, in their order. They are bipartite if either is.
  std::vector<Node> first;  ///< For each of the first names, its node.
  std::vector<Node> second;
};

JoinedNames join_names(const NodeNames& first, const NodeNames& second);

}  // namespace tgc::io
