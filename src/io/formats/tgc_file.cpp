// tgc's own graph file, whose rows are used where they are mapped.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "src/base/graph/locality.hpp"
#include "src/base/graph/stored_rows.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/formats/tgc_header.hpp"
#include "src/io/node_names.hpp"
#include "src/io/write/graph_tables.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

void require_sound(bool holds, std::string_view fault) {
  if (!holds) throw InputError(fmt::format("the .tgc file is corrupt: {}", fault));
}

TgcHeader checked_tgc_header(std::string_view bytes) {
  if (bytes.empty()) throw InputError("the file is empty");
  if (!bytes.starts_with(kTgcMagic) && !kTgcMagic.starts_with(bytes)) {
    throw InputError("not a .tgc file, or its signature is corrupt");
  }
  TgcHeader header{};
  if (bytes.size() < sizeof header) throw InputError("the .tgc file is cut off within its header");
  std::memcpy(&header, bytes.data(), sizeof header);
  require_sound(header.header_crc == header_crc_of(header), "its header fails its checksum");
  if (header.version != kTgcVersion && header.version != kTgcBipartiteVersion) {
    throw InputError(
        fmt::format("the .tgc file has version {}, and this tgc reads versions {} and {}",
                    header.version, kTgcVersion, kTgcBipartiteVersion));
  }
  require_sound(header.nodes > 0 && header.edges >= 0 && header.name_bytes >= 0 &&
                    header.flags <= (TgcHeader::kWeighted | TgcHeader::kOrdered) &&
                    header.name_kind <= NameKind::kLongIntegers && header.reserved == 0,
                "a field of its header is out of range");
  if (const auto cause = beyond_limits(header.nodes, header.edges)) throw InputError(*cause);
  return header;
}

/// Takes `count` values off the front of `rest`. Each part starts at a multiple of its type's size.
template <class Value>
std::span<const Value> take_part(std::string_view& rest, std::size_t count) {
  if (count > rest.size() / sizeof(Value)) {
    throw InputError("the .tgc file is cut off: it holds less than its header claims");
  }
  const std::span values(reinterpret_cast<const Value*>(rest.data()), count);
  rest.remove_prefix(values.size_bytes());
  return values;
}

NodeNames decode_side(NameKind kind, Node first, Node nodes, std::string_view bytes) {
  const auto require = [](bool holds) { require_sound(holds, "its names are not in order"); };
  if (kind == NameKind::kRange) {
    require(bytes.empty() && first >= 0 && nodes - 1 <= INT32_MAX - first);
    return numbered_from(first, nodes, first == 1 ? Numbering::kForgotten : Numbering::kPlain);
  }
  if (kind == NameKind::kIntegers) {
    require(nodes > 0 && bytes.size() == nodes * sizeof(Node));
    std::vector<Node> ids(nodes);
    std::memcpy(ids.data(), bytes.data(), bytes.size());
    require(ids[0] >= 0 && std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end());
    return names_from(std::move(ids));
  }
  const bool by_value = kind == NameKind::kLongIntegers;
  TextList texts;
  for (std::string_view earlier; !bytes.empty(); bytes.remove_prefix(earlier.size() + 1)) {
    const std::string_view name = bytes.substr(0, bytes.find('\0'));
    require(name.size() < bytes.size() && !name.empty());
    require(by_value ? is_canonical_integer(name) : is_utf8(name));
    require(earlier.empty() || name_less(earlier, name, by_value));
    texts.push_back(name);
    earlier = name;
  }
  require(std::cmp_equal(texts.size(), nodes));
  return names_from(std::move(texts), by_value);
}

NodeNames decode_names(const TgcHeader& header, std::string_view bytes) {
  const auto nodes = static_cast<Node>(header.nodes);
  if (header.version == kTgcVersion) {
    return decode_side(header.name_kind, header.first_name, nodes, bytes);
  }
  TgcSides sides{};
  require_sound(bytes.size() >= sizeof sides, "it lacks its sides");
  std::memcpy(&sides, bytes.data(), sizeof sides);
  bytes.remove_prefix(sizeof sides);
  require_sound(sides.sources >= 0 && sides.sources <= nodes && sides.source_bytes >= 0 &&
                    sides.source_bytes <= std::ssize(bytes) &&
                    sides.target_kind <= NameKind::kLongIntegers,
                "a field of its sides is out of range");
  const auto sources = static_cast<Node>(sides.sources);
  return {decode_side(header.name_kind, header.first_name, sources,
                      bytes.substr(0, sides.source_bytes)),
          decode_side(sides.target_kind, sides.first_target, nodes - sources,
                      bytes.substr(sides.source_bytes))};
}

/// Picks the shortest kind that holds the names, and returns their bytes.
std::string encode_side(const NodeNames& names, NameKind& kind, Node& first) {
  if (names.size() == 0) return "";
  std::vector<Node> ids;
  for (Node node = 0; node < names.size(); ++node) {
    const auto id = parse_small_id(names[node]);
    if (!id || (node > 0 && *id <= ids.back())) break;
    ids.push_back(*id);
  }
  if (std::ssize(ids) == names.size()) {
    const bool range = ids.back() - ids.front() == names.size() - 1;
    kind = range ? NameKind::kRange : NameKind::kIntegers;
    first = range ? ids.front() : 0;
    return range ? "" : std::string(bytes_of<Node>(ids));
  }
  std::string bytes;
  std::string earlier;
  bool by_value = true;
  bool by_bytes = true;
  for (Node node = 0; node < names.size(); ++node) {
    std::string name = names[node];
    by_value =
        by_value && is_canonical_integer(name) && (node == 0 || name_less(earlier, name, true));
    by_bytes = by_bytes && is_utf8(name) && name_less(earlier, name, false);
    bytes.append(name).push_back('\0');
    earlier = std::move(name);
  }
  if (!by_value && !by_bytes) throw UsageError("a .tgc file needs distinct, ascending UTF-8 names");
  kind = by_value ? NameKind::kLongIntegers : NameKind::kTexts;
  return bytes;
}

std::string encode_names(const NodeNames& names, TgcHeader& header) {
  std::string sources =
      encode_side(names.of_side(NodeSide::kSource), header.name_kind, header.first_name);
  if (!names.bipartite()) return sources;
  TgcSides sides{names.of_side(NodeSide::kSource).size(), std::ssize(sources), NameKind::kRange, 0};
  const std::string targets =
      encode_side(names.of_side(NodeSide::kTarget), sides.target_kind, sides.first_target);
  return std::string(bytes_of<TgcSides>({&sides, 1})) + sources + targets;
}

NamedGraph open_tgc(const FileBytes& bytes) {
  const TgcHeader header = checked_tgc_header(bytes.view);
  std::string_view rest = bytes.view.substr(sizeof header);
  const auto has = [&](std::uint32_t flag) { return (header.flags & flag) != 0; };
  StoredRows rows;
  rows.owner = bytes.owner;
  rows.offsets = take_part<Offset>(rest, header.nodes + 1);
  rows.neighbours = take_part<Node>(rest, 2 * header.edges);
  rows.weights = take_part<double>(rest, has(TgcHeader::kWeighted) ? 2 * header.edges : 0);
  const std::string_view tail = rest;
  rows.order = take_part<Node>(rest, has(TgcHeader::kOrdered) ? header.nodes : 0);
  const std::string_view names = bytes_of(take_part<char>(rest, header.name_bytes));
  require_sound(rest.empty(), "it is longer than its header says");
  require_sound(crc_of(tail) == header.tail_crc, "its order or names fail their checksum");

  NamedGraph result;
  result.names = decode_names(header, names);
  result.counts.records = header.edges;
  try {
    result.graph = rows.adopt();
  } catch (const InputError& error) {
    require_sound(false, error.what());
  }
  require_sound(!result.names.bipartite() ||
                    joins_two_sides(result.graph, result.names.of_side(NodeSide::kSource).size()),
                "an edge joins two nodes of one side");
  return result;
}

}  // namespace

NamedGraph read_tgc(InputFile file) {
  const FileBytes bytes = file.read_all();
  try {
    return open_tgc(bytes);
  } catch (const InputError& error) {
    fail_in(file.path(), error.what());
  }
}

void write_tgc(OutputFile& file, const Graph& graph, const NodeNames& names) {
  if (!are_sorted(names)) throw UsageError("a .tgc file needs ascending names");
  const std::vector<Node> order = locality_order(graph);
  TgcHeader header{};
  std::ranges::copy(kTgcMagic, header.magic.begin());
  header.version = names.bipartite() ? kTgcBipartiteVersion : kTgcVersion;
  header.flags = (graph.weights().empty() ? 0 : TgcHeader::kWeighted) |
                 (order.empty() ? 0 : TgcHeader::kOrdered);
  header.nodes = graph.nodes();
  header.edges = graph.edges();
  const std::string name_bytes = encode_names(names, header);
  header.name_bytes = std::ssize(name_bytes);
  header.tail_crc = crc_of(name_bytes, crc_of(bytes_of<Node>(order)));
  header.header_crc = header_crc_of(header);
  for (const std::string_view part :
       {bytes_of<TgcHeader>({&header, 1}), bytes_of(graph.offsets()), bytes_of(graph.neighbours()),
        bytes_of(graph.weights()), bytes_of<Node>(order), std::string_view(name_bytes)}) {
    file.write(part);
  }
}

}  // namespace tgc::io
