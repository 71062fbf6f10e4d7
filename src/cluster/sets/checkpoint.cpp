#include "src/cluster/sets/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "src/base/fingerprint.hpp"
#include "tgc/error.hpp"
#include "tgc/io.hpp"

namespace tgc::all_nodes {
namespace {

/// A checkpoint belongs to its format, and not to the release that wrote it. Raise the number
/// whenever the layout changes, or the set that a seed gives.
constexpr std::string_view kSignature = "tgc all-nodes checkpoint 1\n";
constexpr std::string_view kStagesSignature = "tgc all-nodes checkpoint 2\n";
constexpr std::string_view kAnyFormat = kSignature.substr(0, kSignature.rfind(' '));
/// Part of format 1. It reads like tgc's version, but must not follow that.
constexpr std::string_view kFingerprintSalt = "0.1.0";

template <class Value>
std::string_view raw(const Value& value) {
  return bytes_of<Value>({&value, 1});
}

/// Moves values off the front of `bytes`; false if there are too few.
template <class Value>
bool take(std::string_view& bytes, Value* values, std::size_t count = 1) {
  if (bytes.size() < count * sizeof(Value)) return false;
  if (count > 0) std::memcpy(values, bytes.data(), count * sizeof(Value));
  bytes.remove_prefix(count * sizeof(Value));
  return true;
}

std::string sealed(std::string bytes) {
  bytes.append(raw(murmur_hash(bytes)));
  return bytes;
}

/// What lies between the fingerprint and the checksum, if both are right.
std::optional<std::string_view> contents(std::string_view bytes, std::string_view signature,
                                         std::uint64_t fingerprint) {
  if (!bytes.starts_with(signature) || bytes.size() < signature.size() + sizeof fingerprint)
    return {};
  std::string_view body = bytes.substr(0, bytes.size() - sizeof fingerprint);
  const std::uint64_t sum = murmur_hash(body);
  body.remove_prefix(signature.size());
  std::uint64_t found = 0;
  if (!bytes.ends_with(raw(sum)) || !take(body, &found) || found != fingerprint) return {};
  return body;
}

void append_set(std::string& bytes, const SeedSet& set) {
  const auto size = static_cast<Node>(set.nodes.size());
  bytes.append(raw(size)).append(raw(set.votes)).append(raw(set.normalized_cut));
  bytes.append(bytes_of<Node>(set.nodes));
}

bool take_set(std::string_view& body, Node nodes, SeedSet& set) {
  Node size = 0;
  if (!take(body, &size) || !take(body, &set.votes) || !take(body, &set.normalized_cut))
    return false;
  if (size < 1 || size > nodes || set.votes < 1) return false;
  set.nodes.resize(size);
  return take(body, set.nodes.data(), size) && std::ranges::is_sorted(set.nodes) &&
         set.nodes.front() >= 0 && set.nodes.back() < nodes;
}

void append_list(std::string& bytes, std::span<const SeedSet> sets) {
  bytes.append(raw(static_cast<Node>(sets.size())));
  for (const SeedSet& set : sets) append_set(bytes.append(raw(set.support)), set);
}

bool take_list(std::string_view& body, Node nodes, std::vector<SeedSet>& sets) {
  Node count = 0;
  if (!take(body, &count)) return false;
  for (; count > 0; --count) {
    SeedSet& set = sets.emplace_back();
    if (!take(body, &set.support) || set.support < 1 || !take_set(body, nodes, set)) return false;
  }
  return true;
}

bool take_partition(std::string_view& body, Node nodes, std::vector<std::int32_t>& parts) {
  Node size = 0;
  if (!take(body, &size) || (size != 0 && size != nodes)) return false;
  parts.resize(size);
  return take(body, parts.data(), size) &&
         std::ranges::all_of(parts, [&](std::int32_t part) { return part >= 0 && part < nodes; });
}

}  // namespace

std::uint64_t fingerprint_of_run(const Graph& graph, std::string_view options) {
  const auto of = [](auto values) { return murmur_hash(bytes_of(values)); };
  return murmur_hash(fmt::format("{} {} {} {} {}", kFingerprintSalt, of(graph.offsets()),
                                 of(graph.neighbours()), of(graph.weights()), options));
}

std::string encode(std::uint64_t fingerprint, Node passed, std::span<const SeedSet> sets) {
  std::string bytes(kSignature);
  bytes.append(raw(fingerprint)).append(raw(passed));
  for (const SeedSet& set : sets) append_set(bytes, set);
  return sealed(std::move(bytes));
}

std::optional<Saved> decode(std::string_view bytes, std::uint64_t fingerprint, Node nodes) {
  std::optional<std::string_view> body = contents(bytes, kSignature, fingerprint);
  Saved saved;
  if (!body || !take(*body, &saved.passed) || saved.passed < 0 || saved.passed > nodes) return {};
  while (!body->empty()) {
    if (!take_set(*body, nodes, saved.sets.emplace_back())) return {};
  }
  return saved;
}

std::string encode_stages(std::uint64_t fingerprint, const SavedStages& saved) {
  std::string bytes(kStagesSignature);
  append_list(bytes.append(raw(fingerprint)), saved.inherited);
  for (const auto* parts : {&saved.communities, &saved.pieces, &saved.clusters}) {
    bytes.append(raw(static_cast<Node>(parts->size()))).append(bytes_of<std::int32_t>(*parts));
  }
  append_list(bytes, saved.sets);
  return sealed(std::move(bytes));
}

std::optional<SavedStages> decode_stages(std::string_view bytes, std::uint64_t fingerprint,
                                         Node nodes) {
  std::optional<std::string_view> body = contents(bytes, kStagesSignature, fingerprint);
  SavedStages saved;
  if (!body || !take_list(*body, nodes, saved.inherited)) return {};
  for (auto* parts : {&saved.communities, &saved.pieces, &saved.clusters}) {
    if (!take_partition(*body, nodes, *parts)) return {};
  }
  const Node pieces = saved.pieces.empty() ? 0 : std::ranges::max(saved.pieces) + 1;
  if (saved.pieces.size() != saved.clusters.size() || !take_list(*body, pieces, saved.sets) ||
      !body->empty()) {
    return {};
  }
  return saved;
}

bool is_format_one(std::string_view bytes) { return bytes.starts_with(kSignature); }

bool stems_from_format_one(const std::filesystem::path& path) {
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return false;
  constexpr std::size_t kBeforeInherited = kStagesSignature.size() + sizeof(std::uint64_t);
  std::string head(kBeforeInherited + sizeof(Node), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  const bool inherits = head.find_first_not_of('\0', kBeforeInherited) != std::string::npos;
  return is_format_one(head) || (head.starts_with(kStagesSignature) && inherits);
}

std::string started_anew(const std::filesystem::path& path) {
  return fmt::format(
      "{} was damaged, or of another graph or other options, so the run started anew",
      path.string());
}

std::string read_checkpoint(const std::filesystem::path& path) {
  std::error_code absent;
  if (path == "-" || path == "/dev/stdout" || path.extension() == ".gz" ||
      std::filesystem::is_other(path, absent)) {
    throw UsageError(
        fmt::format("the checkpoint must be an uncompressed file, not {}", path.string()));
  }
  const OutputFile trial(path);
  std::ostringstream stream;
  stream << std::ifstream(path, std::ios::binary).rdbuf();
  std::string bytes = std::move(stream).str();
  if (!bytes.starts_with(kAnyFormat) && !kAnyFormat.starts_with(bytes)) {
    throw InputError(fmt::format(
        "{} is not a checkpoint, and would be lost; move it, or name another", path.string()));
  }
  return bytes;
}

void write_checkpoint(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace tgc::all_nodes
