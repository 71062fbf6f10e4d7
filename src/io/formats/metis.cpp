// METIS: a line `nodes edges [kind [node weights]]`, and then a line of neighbours for each node.
// It is the graph file of Karypis and Kumar's partitioner, and METIS's manual defines it.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "src/base/fingerprint.hpp"
#include "src/io/bytes/record.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/formats/number_lines.hpp"
#include "src/io/node_names.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

/// A line holds all of a hub's neighbours.
constexpr std::size_t kLongestMetisLine = std::size_t{1} << 30;

struct MetisHeader {
  Node nodes = 0;
  Offset edges = 0;
  bool weighted = false;
  std::int64_t node_fields = 0;  ///< A node's size and weights, which stand before its neighbours.
};

/// The lines of one chunk, which cannot know its first node while it is parsed.
struct MetisPart {
  struct Line {
    std::int64_t number;
    std::size_t end;  ///< Of its neighbours.
    bool blank;
  };
  std::vector<Line> lines;
  std::vector<Node> neighbours;
  std::vector<double> weights;
};
using MetisParts = std::vector<MetisPart>;

/// Calls `visit(node, neighbour, weight, line)`. Lines beyond the nodes' must be blank.
template <class Visit>
void for_each_metis_entry(const MetisParts& parts, Visit visit) {
  Offset node = 0;
  for (const MetisPart& part : parts) {
    std::size_t entry = 0;
    for (const MetisPart::Line& line : part.lines) {
      for (; entry < line.end; ++entry) {
        visit(static_cast<Node>(node), part.neighbours[entry],
              part.weights.empty() ? 1 : part.weights[entry], line.number);
      }
      ++node;
    }
  }
}

MetisHeader parse_metis_header(NumberLines& line) {
  const std::int64_t nodes = line.count("number of nodes");
  const std::int64_t edges = line.count("number of edges");
  if (const auto cause = beyond_limits(nodes, edges)) line.fail(*cause);
  if (nodes == 0) line.fail("the graph is empty: it has no nodes");
  const std::int64_t kind = line.more() ? line.count("format code") : 0;
  if (kind > 111 || kind % 10 > 1 || kind / 10 % 10 > 1) {
    line.fail(fmt::format("the format code {} is not up to three digits of 0 or 1", kind));
  }
  const std::int64_t node_weights = line.more() ? line.count("number of node weights") : 0;
  const std::int64_t each = std::clamp<std::int64_t>(node_weights, 1, kLongestMetisLine);
  return {static_cast<Node>(nodes), edges, kind % 10 == 1, kind / 100 + kind / 10 % 10 * each};
}

MetisPart parse_metis_lines(NumberLines lines, const MetisHeader& header) {
  MetisPart part;
  for (; lines.start_line(); lines.end_line()) {
    const bool blank = !lines.more();
    for (std::int64_t k = 0; !blank && k < header.node_fields; ++k) lines.weight();
    while (lines.more()) {
      part.neighbours.push_back(lines.node(header.nodes));
      if (header.weighted) part.weights.push_back(lines.weight());
    }
    part.lines.push_back({lines.line(), part.neighbours.size(), blank});
  }
  return part;
}

/// Throws InputError unless the lines beyond the nodes' are blank.
Offset count_metis_lines(const MetisParts& parts, Node nodes, std::string_view path) {
  Offset count = 0;
  for (const MetisPart& part : parts) {
    for (const MetisPart::Line& line : part.lines) {
      if (count++ < nodes || line.blank) continue;
      fail_at(
          path, line.number,
          fmt::format("the header claims {} nodes, and this is the line of node {}; a blank line "
                      "is a node with no edge",
                      nodes, count));
    }
  }
  return count;
}

/// Names an entry that has no mirror image.
[[noreturn]] void fail_asymmetric(const MetisParts& parts, std::string_view path) {
  using Entry = std::tuple<Node, Node, double>;
  std::vector<Entry> entries;
  for_each_metis_entry(parts, [&](Node node, Node next, double weight, std::int64_t /*line*/) {
    entries.emplace_back(node, next, weight);
  });
  std::ranges::sort(entries);
  const auto copies = [&](const Entry& entry) {
    const auto [first, last] = std::equal_range(entries.begin(), entries.end(), entry);
    return last - first;
  };
  for_each_metis_entry(parts, [&](Node node, Node next, double weight, std::int64_t line) {
    if (copies({node, next, weight}) <= copies({next, node, weight})) return;
    fail_at(path, line,
            fmt::format("node {0} lists node {1}, but node {1} does not list node {0} in the same "
                        "way; METIS has each edge at both ends, with one weight",
                        node + 1, next + 1));
  });
  throw Error("the marks of symmetric rows do not cancel");
}

/// A record for each edge, from its lower end.
EdgeList metis_records(const MetisParts& parts, const MetisHeader& header, std::string_view path) {
  Offset entries = 0;
  for (const MetisPart& part : parts) entries += std::ssize(part.neighbours);
  EdgeList edges = reserved_records(entries / 2, header.weighted);
  std::uint64_t marks = 0;
  for_each_metis_entry(parts, [&](Node node, Node next, double weight, std::int64_t /*line*/) {
    marks += mirror_mark(node, next, std::abs(weight));  // -0 is 0.
    if (next < node) return;
    edges.sources.push_back(node);
    edges.targets.push_back(next);
    if (header.weighted) edges.weights.push_back(weight);
  });
  if (marks != 0) fail_asymmetric(parts, path);
  return edges;
}

}  // namespace

bool has_metis_header(std::string_view head) {
  const std::string text(head);
  NumberLines lines("", text, 1);
  while (lines.start_line() && !lines.more()) lines.end_line();
  const std::string_view rest = lines.rest();
  return rest.find_first_not_of("0123456789 \t") >= rest.find_first_of("\r\n");
}

bool has_metis_shape(std::string_view head) {
  // The shape: a line `nodes edges`, then a line for each node, which list every edge twice.
  Record record;
  double nodes = 0;
  double edges = 0;
  double lines = -1;
  double numbers = 0;
  for (; !head.empty(); head.remove_prefix(record.raw().size())) {
    record.split(head, kBlanks);
    if (record.mark() != Mark::kNone) continue;
    if (lines < 0) {
      // With weights, its lines differ in length from the first, which no edge list may.
      if (record.filled() < 2 || (record.filled() > 2 && record.fields()[2] != "0")) return false;
      nodes = parse_number(record.fields()[0]).value_or(0);
      edges = parse_number(record.fields()[1]).value_or(0);
    } else {
      numbers += static_cast<double>(record.filled());
    }
    if (++lines > nodes && record.filled() > 0) return false;
  }
  return nodes > 2 && lines >= nodes && numbers == 2 * edges;
}

NamedGraph read_metis(InputFile file, const ReadOptions& options) {
  if (options.bipartite) {
    fail_in(file.path(), fmt::format("a METIS graph has no sources and targets, so leave out {}",
                                     options.table.keywords ? "bipartite=True" : "--bipartite"));
  }
  Chunks chunks(std::move(file), kLongestMetisLine);
  const std::string& path = chunks.path();
  chunks.refuse_foreign_format();
  MetisHeader header;
  const std::int64_t header_line =
      take_header(chunks, [&](NumberLines& line) { header = parse_metis_header(line); });

  MetisParts parts = chunks.parse_each<MetisPart>([&](std::string_view text, std::int64_t line) {
    return parse_metis_lines({path, text, line}, header);
  });
  const auto refuse_count = [&](Offset claimed, std::string_view what, Offset found) {
    fail_at(path, header_line,
            fmt::format("the header claims {} {}, and the file holds {}", claimed, what, found));
  };
  if (const Offset lines = count_metis_lines(parts, header.nodes, path); lines < header.nodes) {
    refuse_count(header.nodes, "nodes, each with a line", lines);
  }
  EdgeList edges = metis_records(parts, header, path);
  parts.clear();

  const NodeNames names = numbered_from(1, header.nodes, Numbering::kFromOne);
  NamedGraph result = named_graph(names, std::move(edges), options.merge, path);
  // The format has no self loops, and writers that add them count them in different ways.
  const EdgeCounts& counts = result.counts;
  if (header.edges > counts.records || header.edges < counts.records - counts.self_loops) {
    refuse_count(header.edges, "edges", counts.records);
  }
  return result;
}

void write_metis(OutputFile& file, const Graph& graph) {
  for (const double weight : graph.weights()) {
    if (weight == std::trunc(weight) && weight <= INT32_MAX) continue;
    throw InputError(fmt::format(
        "METIS takes whole weights below 2^31, and the graph has {}; choose another format",
        weight));
  }
  const bool weighted = !graph.weights().empty();
  file.write(fmt::format("{} {}{}\n", graph.nodes(), graph.edges(), weighted ? " 001" : ""));
  write_node_lines(file, graph, [&](std::string& text, Node node) {
    const auto out = std::back_inserter(text);
    const std::size_t start = text.size();
    for (const auto [other, weight] : graph.neighbours(node)) {
      if (text.size() > start) text += ' ';
      fmt::format_to(out, FMT_COMPILE("{}"), other + 1);
      if (weighted) fmt::format_to(out, FMT_COMPILE(" {}"), static_cast<int>(weight));
    }
    text += '\n';
  });
}

}  // namespace tgc::io
