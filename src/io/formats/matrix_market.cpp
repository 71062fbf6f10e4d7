// Matrix Market: a banner, a line of sizes, and then a line for each entry. Boisvert, Pozo and
// Remington, "The Matrix Market exchange formats: initial design", NISTIR 5935, 1996.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <mutex>

#include "src/io/formats/formats.hpp"
#include "src/io/formats/number_lines.hpp"
#include "src/io/formats/repeated_entries.hpp"

namespace tgc::io {
namespace {

struct MarketHeader {
  bool dense = false;  ///< The values of all entries, column after column.
  bool weighted = true;
  bool symmetric = false;
  Node rows = 0;
  Node columns = 0;
  Offset entries = 0;
};

MarketHeader parse_banner(const Chunks& chunks) {
  const std::string banner = lower_case(chunks.head().substr(0, 256));
  NumberLines line(chunks.path(), banner, 1);
  if (!has_matrix_banner(banner)) {
    chunks.refuse_foreign_format();
    line.fail("the %%MatrixMarket banner is missing; if this is an edge list, use --format edges");
  }
  line.word("banner");
  const auto choose = [&](std::string_view role, std::initializer_list<std::string_view> known) {
    const std::string_view word = line.word(role);
    if (std::ranges::find(known, word) == known.end()) {
      line.fail(fmt::format("the banner's {} is {}, and a graph's must be {}", role, shown(word),
                            fmt::join(known, " or ")));
    }
    return word;
  };
  MarketHeader header;
  choose("object", {"matrix"});
  header.dense = choose("format", {"coordinate", "array"}) == "array";
  header.weighted =
      choose("field", {"real", "double", "integer", "unsigned-integer", "pattern"}) != "pattern";
  header.symmetric = choose("symmetry", {"general", "symmetric"}) == "symmetric";
  if (header.dense && !header.weighted) line.fail("an array cannot be a pattern");
  return header;
}

void parse_sizes(NumberLines& line, const ReadOptions& options, MarketHeader& header) {
  const std::int64_t rows = line.count("number of rows");
  const std::int64_t columns = line.count("number of columns");
  if (header.symmetric && rows != columns) {
    line.fail(
        fmt::format("the matrix is {} x {}, and a symmetric one must be square", rows, columns));
  }
  header.rows = static_cast<Node>(std::min<std::int64_t>(rows, kMaxNodes));
  header.columns = static_cast<Node>(std::min<std::int64_t>(columns, kMaxNodes));
  if (header.dense) {
    const Offset all = Offset{header.rows} * header.columns;
    header.entries = header.symmetric ? (all + header.rows) / 2 : all;
  } else {
    header.entries = line.count("number of entries");
  }
  if (const auto cause = matrix_fault(rows, columns, header.entries, options)) line.fail(*cause);
}

/// A negative entry, which is a fault only if the sum at its place is negative too.
struct NegativeEntry {
  std::int64_t line;
  Node row;
  Node column;
};

struct MarketPart {
  EdgeList entries;  ///< Those of a dense matrix have only weights.
  std::vector<NegativeEntry> negatives;
};

MarketPart parse_market_lines(NumberLines lines, const MarketHeader& header) {
  MarketPart part;
  EdgeList& entries = part.entries;
  for (; lines.start_line(); lines.end_line()) {
    if (!lines.more()) continue;
    if (header.dense) {
      entries.weights.push_back(lines.weight());
      continue;
    }
    const Node row = entries.sources.emplace_back(lines.node(header.rows));
    const Node column = entries.targets.emplace_back(lines.node(header.columns));
    if (header.weighted && entries.weights.emplace_back(lines.value()) < 0) {
      part.negatives.push_back({lines.line(), row, column});
    }
  }
  return part;
}

/// Throws InputError for a sum that is no weight, with the first line that lowers a negative one.
void check_sums(const EdgeList& sums, std::span<const NegativeEntry> negatives,
                std::string_view path) {
  const auto bad = first_bad_entry(sums);
  if (!bad) return;
  if (bad->value > 0) fail_in(path, entry_fault(*bad, 1));
  std::int64_t line = INT64_MAX;
  for (const NegativeEntry& part : negatives) {
    if (part.row == bad->row && part.column == bad->column) line = std::min(line, part.line);
  }
  fail_at(path, line, fmt::format("the weight {} is negative", bad->value));
}

/// Adds the triangle that a symmetric file leaves out.
void add_mirror_images(EdgeList& entries) {
  for (Offset at = std::ssize(entries.sources) - 1; at >= 0; --at) {
    if (entries.sources[at] == entries.targets[at]) continue;
    entries.sources.push_back(entries.targets[at]);
    entries.targets.push_back(entries.sources[at]);
    if (!entries.weights.empty()) entries.weights.push_back(entries.weights[at]);
  }
}

/// The records of a dense matrix, whose zeros are no records.
EdgeList dense_records(const MarketHeader& header, const std::vector<double>& values) {
  EdgeList edges;
  auto value = values.begin();
  for (Node column = 0; column < header.columns; ++column) {
    for (Node row = header.symmetric ? column : 0; row < header.rows; ++row, ++value) {
      if (*value == 0) continue;
      edges.sources.push_back(row);
      edges.targets.push_back(column);
      edges.weights.push_back(*value);
    }
  }
  return edges;
}

}  // namespace

bool has_matrix_banner(std::string_view head) {
  const std::string start = lower_case(head.substr(0, 14));
  // Some collections write one mark where the format has two.
  return start == "%%matrixmarket" || start.starts_with("%matrixmarket");
}

NamedGraph read_matrix_market(InputFile file, const ReadOptions& options, Reading& reading) {
  const auto bytes = static_cast<Offset>(file.plain_size().value_or(0));
  Chunks chunks(std::move(file));
  MarketHeader header = parse_banner(chunks);
  const std::int64_t sizes_line =
      take_header(chunks, [&](NumberLines& line) { parse_sizes(line, options, header); });

  const auto parse = [&](std::string_view text, std::int64_t first_line) {
    return parse_market_lines({chunks.path(), text, first_line}, header);
  };
  EdgeList edges;
  std::vector<NegativeEntry> negatives;
  if (header.dense) {
    for (MarketPart& part : chunks.parse_each<MarketPart>(parse))
      append(edges, std::exchange(part.entries, {}));
  } else {
    constexpr Offset kShortestLine = 4;  // So a header that lies cannot ask for much memory.
    edges = reserved_records(std::min(header.entries, bytes / kShortestLine), header.weighted);
    std::mutex mutex;
    chunks.for_each([&](std::string_view text, std::int64_t first_line) {
      const MarketPart part = parse(text, first_line);
      const std::scoped_lock lock(mutex);
      append(edges, part.entries);
      negatives.insert(negatives.end(), part.negatives.begin(), part.negatives.end());
    });
  }

  const Offset found = header.dense ? std::ssize(edges.weights) : std::ssize(edges.sources);
  if (found != header.entries) {
    fail_at(chunks.path(), sizes_line,
            fmt::format("the header claims {} entries, and the file holds {}{}", header.entries,
                        found, found < header.entries ? "; is it cut off?" : ""));
  }
  if (header.dense) {
    edges = dense_records(header, edges.weights);
  } else if (header.weighted) {
    add_up_repeats(edges);
    check_sums(edges, negatives, chunks.path());
  }
  if (header.symmetric && options.bipartite) add_mirror_images(edges);
  return matrix_graph(1, header.rows, header.columns, std::move(edges), options, reading,
                      chunks.path());
}

void write_matrix_market(OutputFile& file, const Graph& graph, Node rows) {
  const bool weighted = !graph.weights().empty();
  const bool oblong = rows < graph.nodes();
  file.write(fmt::format("%%MatrixMarket matrix coordinate {} {}\n{} {} {}\n",
                         weighted ? "real" : "pattern", oblong ? "general" : "symmetric", rows,
                         oblong ? graph.nodes() - rows : rows, graph.edges()));
  write_node_lines(file, graph, [&](std::string& text, Node node) {
    const auto out = std::back_inserter(text);
    for (const auto [other, weight] : graph.neighbours(node)) {
      if (other < node) continue;
      // Of a symmetric matrix, the format keeps the lower triangle.
      const auto [row, column] = oblong ? std::pair(node, other - rows) : std::pair(other, node);
      fmt::format_to(out, FMT_COMPILE("{} {}"), row + 1, column + 1);
      if (weighted) fmt::format_to(out, FMT_COMPILE(" {}"), weight);
      text += '\n';
    }
  });
}

}  // namespace tgc::io
