// The readers of graphs.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "fuzz/targets.hpp"
#include "src/io/formats/sparse_matrix.hpp"
#include "src/io/formats/tgc_header.hpp"
#include "tests/support/temp_dir.hpp"
#include "tgc/graph_file.hpp"

namespace tgc::fuzz {
namespace {

/// All that Graph and NodeNames promise, without the readers' own checks.
void check_graph(const NamedGraph& read) {
  const Graph& graph = read.graph;
  promise(graph.nodes() > 0 && graph.nodes() == read.names.size(), "each node has a name");
  for (Node node = 0; node < graph.nodes(); node += 1 + node / 64) {
    promise(read.names.find(read.names, node) == node, "a name finds its node");
    promise(std::isfinite(graph.degree(node)), "degrees are finite");
  }
  const auto offsets = graph.offsets();
  const Node* neighbours = graph.neighbours().data();
  for (Offset entry = 0; entry < offsets.back(); ++entry) {
    const auto node = std::ranges::upper_bound(offsets, entry) - offsets.begin() - 1;
    const Node next = neighbours[entry];
    promise(next >= 0 && next < graph.nodes() && next != node, "a neighbour is another node");
    promise(entry == offsets[node] || neighbours[entry - 1] < next, "rows ascend");
    const Offset mirror =
        std::find(neighbours + offsets[next], neighbours + offsets[next + 1], node) - neighbours;
    promise(mirror < offsets[next + 1] && graph.weight(mirror) == graph.weight(entry) &&
                graph.weight(entry) > 0,
            "an edge has one positive weight");
  }
}

auto graph_reader(const char* format) {
  return [format](std::string_view bytes) {
    const auto merge = static_cast<Merge>(bytes.size() % 3);
    check_graph(read_graph(MemoryFile(bytes).path(), {format, merge, {}}));
  };
}

void read_with_options(std::string_view bytes) {
  constexpr std::array kFormats{"auto", "edges", "matrix", "edge-index"};
  const auto [choice, text] = take_choice(bytes);
  ReadOptions options{.format = kFormats.at(choice >> 4 & 3), .nodes = {}};
  options.table = table_options(choice);
  options.bipartite = (choice >> 6 & 1) != 0;
  const MemoryFile file(text);
  with_any_options([&] { check_graph(read_graph(file.path(), options)); });
}

/// The parts stand between bars.
void read_parts(std::string_view bytes) {
  test::TempDir dir;
  for (int part = 0; part < 4 && !bytes.empty(); ++part) {
    const std::string_view text = bytes.substr(0, bytes.find('|'));
    dir.write(std::to_string(part), text);
    bytes.remove_prefix(std::min(bytes.size(), text.size() + 1));
  }
  check_graph(read_graph(dir / ""));
}

std::vector<std::string> export_seeds() {
  std::vector<std::string> seeds{"Aa,b,c\n1,2,3\n2,3,0.5\n",
                                 "@:START_ID(P),weight:float,:END_ID\nx,2,y\n",
                                 "@\"from\" \"to\"\n\"1\" 1 2\n\"2\" 2 1e+05\n",
                                 "@index,u,v\n0,5,6\n1,6,7\n",
                                 "@a b {'weight': np.float64(2.5), 'n': ('\\'', 1)}\nb c {}\n",
                                 " ,a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
                                 "01 2 3 4 5 6\n2 3 4 5 6 7\n1 1 1 1 1 0.5\n"};
  for (const std::vector<std::int64_t>& shape : {std::vector<std::int64_t>{2, 4}, {4, 2}}) {
    seeds.push_back('@' + io::npy_preamble("u1", shape) + "\1\2\3\4\2\3\4\5");
  }
  return seeds;
}

void read_with_node_list(std::string_view bytes) {
  const MemoryFile graph(bytes.size() % 2 == 0
                             ? "1,2\n"
                             : "%%MatrixMarket matrix array real general\n2 2\n0\n3\n0\n0\n");
  const MemoryFile nodes(bytes);
  check_graph(read_graph(graph.path(), {.nodes = nodes.path()}));
}

/// Mends the checksums first, so that a mutation reaches the checks behind them.
void read_resealed_tgc(std::string_view bytes) {
  std::string sealed(bytes);
  io::TgcHeader header{};
  if (bytes.size() >= sizeof header) {
    std::memcpy(&header, bytes.data(), sizeof header);
    const std::uint64_t ordered = header.flags / io::TgcHeader::kOrdered % 2;
    const std::size_t tail = ordered * header.nodes * sizeof(Node) + header.name_bytes;
    header.tail_crc = crc_of(bytes.substr(bytes.size() - std::min(tail, bytes.size())));
    header.header_crc = io::header_crc_of(header);
    std::memcpy(sealed.data(), &header, sizeof header);
  }
  graph_reader("tgc")(sealed);
}

/// A .npz without the zip and its checksums: each array stands between its name and `|||`.
io::ArraySource loose_arrays(std::string_view bytes) {
  return [bytes](const std::string& name) -> std::optional<io::NpyArray> {
    const std::size_t at = bytes.find(name + '=');
    if (at == std::string_view::npos) return std::nullopt;
    const std::string_view rest = bytes.substr(at + name.size() + 1);
    return io::NpyArray(io::FileBytes::of(std::string(rest.substr(0, rest.find("|||")))), name);
  };
}

void read_loose_arrays(std::string_view bytes) {
  Reading reading;
  check_graph(
      io::read_sparse_matrix(loose_arrays(bytes), "arrays", {"npz", Merge::kSum, {}}, reading));
}

void read_loose_points(std::string_view bytes) {
  promise(io::read_sparse_points(loose_arrays(bytes), "arrays").size() > 0, "there is a point");
}

std::string loose_array(const std::string& name, const char* type, std::vector<std::int64_t> shape,
                        const std::string& data) {
  return name + '=' + io::npy_preamble(type, shape) + data + "|||";
}

std::vector<std::string> loose_array_seeds() {
  const std::string common =
      loose_array("shape", "i1", {2}, {3, 3}) + loose_array("data", "u1", {2}, {1, 5});
  const std::string coo = common + loose_array("format", "S3", {}, "coo");
  return {coo + loose_array("row", "i1", {2}, {0, 1}) + loose_array("col", "u1", {2}, {1, 2}),
          coo + loose_array("coords", "i1", {2, 2}, {0, 1, 1, 2}),
          common + loose_array("format", "S3", {}, "csc") +
              loose_array("indptr", "i1", {4}, {0, 1, 2, 2}) +
              loose_array("indices", "i1", {2}, {1, 2})};
}

/// Small graphs with each kind of names, as tgc writes them under `name`.
std::vector<std::string> written_seeds(const char* name) {
  test::TempDir dir;
  std::vector<std::string> seeds;
  for (const char* text :
       {"1,2\n2,3\n", "5,70,0.5\n70,9,2\n", "a,b\nb,c\nd,d\n", "-1,10\n10,2\n"}) {
    const NamedGraph read = read_graph(MemoryFile(text).path());
    save_graph(dir / name, read.graph, read.names);
    seeds.push_back(dir.read(name));
  }
  const NamedGraph sided =
      read_graph(MemoryFile("1,a\n5,1\n").path(), {.nodes = {}, .bipartite = true});
  save_graph(dir / name, sided.graph, sided.names);
  seeds.push_back(dir.read(name));
  return seeds;
}

/// tgc stores an order only for large graphs, so one is put into a small file.
std::vector<std::string> seeds_with_an_order() {
  std::vector<std::string> seeds = written_seeds("g.tgc");
  seeds.push_back(seeds[0] + std::string(bytes_of<Node>(std::array{2, 0, 1})));
  seeds.back()[offsetof(io::TgcHeader, flags)] = io::TgcHeader::kOrdered;
  return seeds;
}

}  // namespace

std::vector<Target> graph_targets() {
  return {
      {"edges",
       graph_reader("auto"),
       {"1,2\n2,3\n400000000,1\n",
        "Source;Target;Type;Weight\r\n\"a;\"\"b\";c;x;0,5\r\nc;'=d;y;2e3\r\n",
        "% sym posweighted\n% 2 3 3\n1 2  0.5 17\n2 3  1 18\n",
        "\xEF\xBB\xBF# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n-1\t9007199254740993\n#7\t8\n",
        "A title\r\r,from,to\r0,\"Zo\xC3\xAB\nB\",7.0\r1,7,#tag\r", written_seeds("g.csv.gz")[1]}},
      {"exports", read_with_options, export_seeds()},
      {"parts", read_parts, {"u,v\n1,2\n||u,v\n|u,v\n2,3\n", "a b\n|# c\nb c\n"}},
      {"nodes", read_with_node_list, {"Id,Label\n1,a\n\"b, c\",d\n", "7\n0\n12\n"}},
      {"mtx",
       graph_reader("mtx"),
       {"%%MatrixMarket matrix coordinate real general\n% c\n3 3 3\n1 2 0.5\n2 1 1e3\n3 3 1\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\r\n4 4 2\r\n2 1\r\n4 2\r\n",
        "%%MatrixMarket matrix array integer symmetric\n2 2\n0\n7\n1\n"}},
      {"metis",
       graph_reader("metis"),
       {"% c\n4 2\n2\n1 3\n2\n\n", "3 2 111 2\r\n1 5 5 2 7\r\n1 5 5 1 7 3 2\r\n% c\r\n1 5 5 2 2"}},
      {"npz", graph_reader("npz"), written_seeds("g.npz")},
      {"sparse_arrays", read_loose_arrays, loose_array_seeds()},
      {"sparse_points", read_loose_points, loose_array_seeds()},
      {"tgc", graph_reader("tgc"), written_seeds("g.tgc")},
      {"tgc_resealed", read_resealed_tgc, seeds_with_an_order()},
  };
}

}  // namespace tgc::fuzz
