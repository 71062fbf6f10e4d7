// Sets as bytes: between ranks, and in the file that a run resumes from.
//
// A line names the format. Then come a fingerprint, the contents and a checksum, with numbers in
// the machine's byte order. Format 1 serves seeds that are single nodes. It holds the places
// passed, and each set's size, votes, normalized cut and nodes. Format 2 serves the default. It
// holds the members of SavedStages in order, each after its length, and a set there also has its
// support.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

struct Saved {
  Node passed = 0;  ///< Places in the order of seeds that are solved or skipped.
  std::vector<SeedSet> sets;
};

/// How far the default has come. A partition has a part for each node, or is empty if its stage has
/// not ended.
struct SavedStages {
  std::vector<SeedSet> inherited;         ///< From a checkpoint of format 1.
  std::vector<std::int32_t> communities;  ///< Not kept once there are clusters.
  std::vector<std::int32_t> pieces;
  std::vector<std::int32_t> clusters;
  std::vector<SeedSet> sets;  ///< Their `nodes` are pieces.
};

/// Of the graph, and of the options that shape the sets.
std::uint64_t fingerprint_of_run(const Graph& graph, std::string_view options);

/// The sets' support is left out.
std::string encode(std::uint64_t fingerprint, Node passed, std::span<const SeedSet> sets);

/// Empty unless the bytes are whole, are of this format and fingerprint, and fit so many nodes.
std::optional<Saved> decode(std::string_view bytes, std::uint64_t fingerprint, Node nodes);

/// The same two for format 2.
std::string encode_stages(std::uint64_t fingerprint, const SavedStages& saved);
std::optional<SavedStages> decode_stages(std::string_view bytes, std::uint64_t fingerprint,
                                         Node nodes);

[[nodiscard]] bool is_format_one(std::string_view bytes);

/// Whether the file is of format 1, or continues a run that was begun in that format.
[[nodiscard]] bool stems_from_format_one(const std::filesystem::path& path);

/// The warning for a checkpoint that could not be used.
std::string started_anew(const std::filesystem::path& path);

/// Empty when there is no such file. Throws when `write_checkpoint` could not or should not replace
/// it.
std::string read_checkpoint(const std::filesystem::path& path);

/// Whole or not at all.
void write_checkpoint(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tgc::all_nodes
