// The start of a .tgc file. docs/guides/files.md gives the whole layout, which may never change
// within a version.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "src/base/fingerprint.hpp"

namespace tgc::io {

static_assert(std::endian::native == std::endian::little, ".tgc files are mapped as they lie");

inline constexpr std::uint32_t kTgcVersion = 1;
/// The same, but the names start with TgcSides. Only a bipartite graph is written so.
inline constexpr std::uint32_t kTgcBipartiteVersion = 2;

enum class NameKind : std::uint32_t {
  kRange,        ///< The integers from `first_name` on.
  kIntegers,     ///< Ascending, as 32-bit numbers.
  kTexts,        ///< Ascending by bytes, each with a zero after it.
  kLongIntegers  ///< Like texts, and ascending by value.
};

struct TgcHeader {
  static constexpr std::uint32_t kWeighted = 1;
  static constexpr std::uint32_t kOrdered = 2;

  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t flags;
  std::int64_t nodes;
  std::int64_t edges;
  std::int64_t name_bytes;
  NameKind name_kind;
  std::int32_t first_name;
  std::uint64_t reserved;
  /// Of the order and the names. Rows hold each edge twice, and need none.
  std::uint32_t tail_crc;
  std::uint32_t header_crc;
};
static_assert(sizeof(TgcHeader) == 64);

/// The sources' names follow it, of the kind that the header gives, and then the targets'.
struct TgcSides {
  std::int64_t sources;
  std::int64_t source_bytes;
  NameKind target_kind;
  std::int32_t first_target;
};
static_assert(sizeof(TgcSides) == 24);

inline std::uint32_t header_crc_of(const TgcHeader& header) {
  return crc_of(bytes_of(std::span(&header, 1)).substr(0, offsetof(TgcHeader, header_crc)));
}

}  // namespace tgc::io
