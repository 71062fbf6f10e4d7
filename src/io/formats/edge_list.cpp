// Edge lists: rows of `source,target[,weight]`.
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <mutex>

#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/id_coder.hpp"
#include "src/io/table/table.hpp"

namespace tgc::io {
namespace {

constexpr std::array kEdgeSchema{Column{kSourceNames}, Column{kTargetNames},
                                 Column{.names = kWeightNames, .required = false}};
constexpr std::size_t kWeightColumn = 2;
constexpr std::array kNodeListSchema{Column{kNodeNames}};

std::optional<char> separator_of_format(std::string_view format) {
  if (format == "csv") return ',';
  if (format == "tsv") return '\t';
  return format == "spaces" ? std::optional(kBlanks) : std::nullopt;
}

/// What the comments at the top of SNAP's and KONECT's edge lists say about them.
struct Preamble {
  bool bipartite = false;  ///< Both columns count from 1, each through nodes of its own.
  std::int64_t rows = 0;   ///< How many the file should have; 0 if it does not say.
  std::int64_t rows_line = 0;
};

Preamble read_preamble(std::string_view head) {
  Preamble preamble;
  bool konect = false;
  Record comment;
  Record record;
  for (std::int64_t line = 1; head.starts_with("% ") || head.starts_with('#'); ++line) {
    comment.split(head, kBlanks);
    record.split(comment.raw().substr(1), kBlanks);
    head.remove_prefix(comment.raw().size());
    const auto& words = record.fields();
    std::string_view rows;
    if (line == 1 && comment.raw()[0] == '%' && words.size() == 2) {  // % sym unweighted
      preamble.bipartite = words[0] == "bip";
      konect = words[0] == "sym" || words[0] == "asym";
    } else if (line == 2 && konect && words.size() == 3) {  // % rows nodes nodes
      rows = words[0];
    } else if (words.size() == 4 && words[0] == "Nodes:" && words[2] == "Edges:") {
      rows = words[3];
    }
    if (const auto count = parse_small_id(rows)) {
      preamble.rows = *count;
      preamble.rows_line = line;
    }
  }
  return preamble;
}

/// Reads a canonical integer of up to nine digits and moves past it.
bool take_plain_id(const char*& at, Node& id) {
  const char* first = at;
  std::uint32_t value = 0;
  for (; is_digit(*at); ++at) value = value * 10 + (*at - '0');
  id = static_cast<Node>(value);
  return at - first == 1 || (at - first > 1 && at - first <= 9 && *first != '0');
}

bool take_separator(const char*& at, char separator) {
  const bool found = *at == separator || (separator == kBlanks && *at == '\t');
  if (found) ++at;
  return found;
}

/// The fast path: takes lines of exactly two small ids and, if `weighted`, a valid weight. It stops
/// before any other line, and leaves that to the general reader.
void take_plain_rows(RowCursor& rows, char separator, bool weighted, EdgeList& edges) {
  const std::string_view text = rows.rest();
  const char* const end = text.data() + text.size();
  const char* taken = text.data();
  std::int64_t lines = 0;
  for (const char* at = taken;; taken = at, ++lines) {
    Node source = 0;
    Node target = 0;
    double weight = 1;
    if (!take_plain_id(at, source) || !take_separator(at, separator)) break;
    if (!take_plain_id(at, target)) break;
    if (weighted) {
      if (!take_separator(at, separator)) break;
      const auto parsed = std::from_chars(at, end, weight);
      if (parsed.ec != std::errc{} || !std::isfinite(weight) || weight < 0) break;
      at = parsed.ptr;
    }
    if (!is_line_end(*at)) break;
    at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    edges.sources.push_back(source);
    edges.targets.push_back(target);
    if (weighted) edges.weights.push_back(weight);
  }
  rows.skip(taken - text.data(), lines);
}

/// Whether the file has the wanted columns, in their usual order, and no others.
bool has_plain_columns(const Dialect& dialect) {
  if (dialect.width > dialect.positions.size()) return false;
  for (std::size_t column = 0; column < dialect.width; ++column) {
    if (dialect.positions[column] != column) return false;
  }
  return true;
}

double weight_in_row(const RowCursor& row) {
  const double weight = row.number(kWeightColumn);
  if (weight < 0) row.fail(fmt::format("the weight {} is negative", row.text(kWeightColumn)));
  return weight;
}

/// About as many records as the file's size suggests. Room is kept for them, since growing copies.
Offset likely_records(const Chunks& chunks) {
  constexpr Offset kShortestRow = 8;  // Bounds the cost of a poor guess.
  std::error_code no_size;
  const auto bytes = static_cast<Offset>(std::filesystem::file_size(chunks.path(), no_size));
  const Offset row = std::ssize(chunks.head()) / (count_lines(chunks.head()) + 1);
  return no_size ? 0 : bytes / std::max(row, kShortestRow);
}

/// The records in no fixed order, with the codes of `coder` for nodes.
EdgeList read_edge_records(Table& table, IdCoder& coder, std::vector<std::string>& warnings) {
  const bool weighted = table.has(kWeightColumn);
  const bool plain = has_plain_columns(table.dialect());
  std::mutex mutex;
  EdgeList all = reserved_records(likely_records(table.chunks()), weighted);
  std::int64_t first_doubtful = INT64_MAX;
  table.chunks().for_each([&](std::string_view text, std::int64_t first_line) {
    RowCursor rows(table, text, first_line);
    EdgeList part;
    std::int64_t doubtful = INT64_MAX;
    while (true) {
      if (plain) take_plain_rows(rows, table.dialect().separator, weighted, part);
      if (!rows.next()) break;
      if (rows.doubtful()) doubtful = std::min(doubtful, rows.line());
      part.sources.push_back(coder.code(rows.name(0)));
      part.targets.push_back(coder.code(rows.name(1)));
      if (weighted) part.weights.push_back(weight_in_row(rows));
    }
    const std::scoped_lock lock(mutex);
    append(all, part);
    first_doubtful = std::min(first_doubtful, doubtful);
  });
  if (first_doubtful != INT64_MAX) {
    warnings.push_back(
        located(table.path(), first_doubtful,
                "read as an edge; if it is a comment or a header, start it with \"# \""));
  }
  return all;
}

/// A warning about two ids that an export probably made of one: "7" and "7.0", or a name with a
/// space and with a no-break space.
std::optional<std::string> lookalike_ids(const NodeNames& names) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (Node node = 0; node < names.size(); ++node) {
    std::string plain = names[node];
    const std::size_t length = plain.size();
    if (plain.ends_with(".0") && parse_number(plain)) plain.resize(length - 2);
    for (std::size_t at = 0; (at = plain.find(kNoBreakSpace, at)) != std::string::npos;) {
      const bool inside = at > 0 && at + kNoBreakSpace.size() < plain.size();
      plain[at] = ' ';
      plain.erase(at + (inside ? 1 : 0), kNoBreakSpace.size() - (inside ? 1 : 0));
    }
    if (plain.size() != length && names.find(plain)) {
      return fmt::format("{} and {} are different nodes, since ids are compared byte by byte",
                         shown(plain), shown(names[node]));
    }
  }
  return std::nullopt;
}

std::vector<Node> read_node_list(const std::filesystem::path& path, IdCoder& coder,
                                 std::vector<std::string>& warnings) {
  std::vector<Node> listed;
  if (path.empty()) return listed;
  Table nodes(path, kNodeListSchema);
  std::ranges::copy(nodes.dialect().warnings, std::back_inserter(warnings));
  nodes.for_each_row([&](const RowCursor& row) { listed.push_back(coder.code(row.name(0))); });
  return listed;
}

}  // namespace

NamedGraph read_edge_list(InputFile file, const ReadOptions& options) {
  const Preamble preamble = read_preamble(file.peek(kChunkBytes));
  Table table(std::move(file), kEdgeSchema, separator_of_format(options.format));
  if (options.format == "auto" && preamble.bipartite) {
    fail_at(table.path(), 1,
            "this KONECT graph is bipartite, and numbers each side from 1; give "
            "the sides different ids, and then use --format edges");
  }
  if (options.format == "auto" && table.dialect().header.empty() &&
      is_blank(table.dialect().separator) && has_metis_shape(table.chunks().head())) {
    fail_at(table.path(), 1,
            "this looks like a METIS graph; say which it is with --format metis "
            "or --format edges");
  }
  std::vector<std::string> warnings = table.dialect().warnings;
  IdCoder coder;
  std::vector<Node> listed = read_node_list(options.nodes, coder, warnings);
  EdgeList edges = read_edge_records(table, coder, warnings);
  const NodeNames names = coder.number({edges.sources, edges.targets, listed});
  if (names.size() == 0) fail_at(table.path(), 1, "the file is empty: it lists no edges");
  if (const auto warning = coder.met_text() ? lookalike_ids(names) : std::nullopt) {
    warnings.push_back(fmt::format("{}: {}", table.path(), *warning));
  }
  if (preamble.rows > std::ssize(edges.sources)) {
    warnings.push_back(
        located(table.path(), preamble.rows_line,
                fmt::format("the comment speaks of {} edges, and the file has {}; is it cut off?",
                            preamble.rows, edges.sources.size())));
  }
  NamedGraph result = named_graph(names, std::move(edges), options.merge, table.path());
  result.warnings = std::move(warnings);
  return result;
}

void add_listed_nodes(NamedGraph& named, const std::filesystem::path& path) {
  IdCoder coder;
  std::vector<Node> listed = read_node_list(path, coder, named.warnings);
  std::vector<Node> moved(named.names.size());
  for (Node node = 0; node < named.names.size(); ++node) {
    moved[node] = coder.code(named.names[node]);
  }
  const NodeNames names = coder.number({moved, listed});
  if (names.size() == named.names.size()) return;

  EdgeList edges;
  named.graph.for_each_edge([&](Node low, Node high, double weight) {
    edges.sources.push_back(moved[low]);
    edges.targets.push_back(moved[high]);
    edges.weights.push_back(weight);
  });
  named.names = names;
  named.graph = Graph::from_edges(names.size(), std::move(edges));
}

}  // namespace tgc::io
