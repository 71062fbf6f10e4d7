// The ways to make NodeNames.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/io.hpp"

namespace tgc::io {

/// Many strings in one block.
class TextList {
 public:
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return {bytes_.data() + starts_[index], starts_[index + 1] - starts_[index]};
  }
  /// Hints that `operator[]` will be called soon.
  [[gnu::always_inline]] void prefetch_bounds(std::size_t index) const {
    __builtin_prefetch(&starts_[index]);
  }
  /// Hints that a text will be compared soon, which reads at least 32 bytes.
  [[gnu::always_inline]] void prefetch(std::size_t index) const {
    __builtin_prefetch(bytes_.data() + starts_[index]);
    __builtin_prefetch(bytes_.data() + std::min(starts_[index] + 31, bytes_.size()));
  }
  void push_back(std::string_view text) {
    bytes_ += text;
    starts_.push_back(bytes_.size());
  }

 private:
  std::string bytes_;
  std::vector<std::size_t> starts_{0};
};

/// The value of a canonical integer from 0 to 2^31 - 1. Such ids are held as numbers.
std::optional<Node> parse_small_id(std::string_view name);

/// How the format that names came from numbers its nodes.
enum class Numbering : std::uint8_t {
  kPlain,  ///< From 0, or not at all.
  kFromOne,
  kForgotten  ///< The names are 1 to n, in a .tgc file that may have been made from either.
};

/// The names `first` .. `first + count - 1`.
NodeNames numbered_from(Node first, Node count, Numbering numbering = Numbering::kPlain);

Numbering numbering_of(const NodeNames& names);

/// Whether every name is a small id, and there is one side.
bool all_small_ids(const NodeNames& names);

/// False only for some that come from `names_in_order`.
bool are_sorted(const NodeNames& names);

/// The values of names that are all small ids.
std::vector<Node> small_ids(const NodeNames& names);

/// Small ids, which must ascend.
NodeNames names_from(std::vector<Node> ids);

/// Texts, which must ascend as `name_less` has it.
NodeNames names_from(TextList texts, bool by_value);

}  // namespace tgc::io
