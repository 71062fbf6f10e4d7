// The readers of all that is not a graph.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "fuzz/targets.hpp"
#include "src/base/fingerprint.hpp"
#include "src/cluster/sets/checkpoint.hpp"
#include "src/io/bytes/npy.hpp"
#include "tgc/class_sizes.hpp"
#include "tgc/error.hpp"
#include "tgc/export.hpp"
#include "tgc/io.hpp"
#include "tgc/match_features.hpp"
#include "tgc/points.hpp"
#include "tgc/predictions.hpp"

namespace tgc::fuzz {
namespace {

const NamedGraph& fixed_graph() {
  static const NamedGraph graph = read_graph(MemoryFile("1,2\n2,3\n3,a\n").path());
  return graph;
}

bool all_finite(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

void check_labels(const Labels& labels, const NodeNames& names) {
  promise(std::ssize(labels.of_node) == names.size(), "each node has a label or none");
  for (const std::int32_t label : labels.of_node) {
    promise(label >= kUnlabelled && label < std::ssize(labels.classes), "a label is a class");
  }
}

void read_label_bytes(std::string_view bytes) {
  const MemoryFile file(bytes);
  const NamedLabels alone = read_labels(file.path());
  check_labels(alone.labels, alone.names);
  const NamedPredictions predicted = read_predictions(file.path());
  promise(all_finite(predicted.predictions.confidence), "confidences are finite");
  check_labels(read_earlier_result(file.path(), fixed_graph().names).labels, fixed_graph().names);
  check_labels(read_labels(file.path(), fixed_graph().names), fixed_graph().names);
}

void read_labels_with_options(std::string_view bytes) {
  static const NamedGraph sided =
      read_graph(MemoryFile("0,0\n1,a\n").path(), {.nodes = {}, .bipartite = true});
  const auto [choice, text] = take_choice(bytes);
  const NodeNames& names = (choice >> 6 & 1) != 0 ? sided.names : fixed_graph().names;
  const LabelReadOptions options{table_options(choice), "-1", (choice >> 4 & 1) != 0};
  Readings log;
  const MemoryFile file(text);
  with_any_options([&] { check_labels(read_labels(file.path(), names, options, &log), names); });
  promise(!to_string(log.at(0)).empty(), "a reading can be told");
}

void read_tables_with_options(std::string_view bytes) {
  const auto [choice, text] = take_choice(bytes);
  const MemoryFile file(text);
  const bool as_points = (choice >> 6 & 1) != 0;
  const TableOptions options = table_options(choice);
  with_any_options([&] {
    const Node rows = as_points ? read_points(file.path(), options).points.size()
                                : read_features(file.path(), fixed_graph()).features.rows().size();
    promise(rows > 0, "there is a row");
  });
}

void read_attribute_bytes(std::string_view bytes) {
  const NodeNames& names = fixed_graph().names;
  const ResultAttributes read = read_attributes(MemoryFile(bytes).path(), names);
  for (const NodeAttribute& attribute : read.attributes) {
    promise(!attribute.name.empty(), "an attribute has a name");
    if (const auto* labels = std::get_if<Labels>(&attribute.values)) check_labels(*labels, names);
  }
}

void read_size_bytes(std::string_view bytes) {
  const std::vector<std::string> classes{"1", "a", "b"};
  for (const ClassSize& size : read_class_sizes(MemoryFile(bytes).path(), classes).listed) {
    promise(size.low >= 0 && size.low <= size.high && std::isfinite(size.high), "sizes are ranges");
  }
}

void read_flow_bytes(std::string_view bytes) {
  const std::vector<double> flows = read_flows(MemoryFile(bytes).path(), fixed_graph());
  promise(flows.size() == 3 && all_finite(flows), "each edge has a finite flow");
}

void read_constraint_bytes(std::string_view bytes) {
  for (const LinearRow& row : read_constraints(MemoryFile(bytes).path(), fixed_graph().names)) {
    promise(row.nodes.size() == row.coefficients.size() && all_finite(row.coefficients),
            "each term has a finite coefficient");
  }
}

void read_result_bytes(std::string_view bytes) {
  promise(all_finite(read_node_column(MemoryFile(bytes).path(), fixed_graph().names, "value")),
          "values are finite");
}

void read_npy_bytes(std::string_view bytes) {
  const io::NpyArray array(io::FileBytes::of(std::string(bytes)), "array");
  const auto reals = array.values<double>();
  const std::int64_t items = std::accumulate(array.shape().begin(), array.shape().end(),
                                             std::int64_t{1}, std::multiplies());
  promise(std::ssize(reals) == items, "each item has a value");
  const auto whole = array.values<std::int32_t>();
  promise(std::equal(reals.begin(), reals.end(), whole.begin(), whole.end()), "types agree");
}

std::vector<std::string> npy_seeds() {
  std::vector<std::string> seeds;
  for (const char* type : {"f2", "f4", "f8", "i2", "u8", "b1"}) {
    seeds.push_back(io::npy_preamble(type, std::vector<std::int64_t>{3, 2}) +
                    std::string(std::size_t{6} * (type[1] - '0'), '\0'));
  }
  seeds[1].replace(seeds[1].find("False"), 5, "True ");
  seeds[3].replace(seeds[3].find('<'), 1, ">");
  return seeds;
}

void read_point_bytes(std::string_view bytes) {
  const NamedPoints read = read_points(MemoryFile(bytes).path());
  promise(read.points.size() == read.names.size(), "each point has a name");
  if (const SparseRows* rows = read.points.sparse()) {
    promise(all_finite(rows->values), "coordinates are finite");
    return;
  }
  std::vector<double> row(read.points.dimensions());
  for (Node point = 0; point < read.points.size(); ++point) {
    read.points.read(point, row);
    promise(all_finite(row), "coordinates are finite");
  }
}

std::vector<std::string> point_seeds() {
  std::vector<std::string> seeds = npy_seeds();
  seeds.insert(seeds.end(), {"1.5,2\n3,-4\n", "Title\r\nid;x;label\r\na;0,5;k\r\n\"b\";1;k\r\n",
                             ",0,1\n0,1.5,2\n1,3,-4\n", "# id x y\ncat 1 2\nant 3e2 4\n"});
  return seeds;
}

void read_neighbour_bytes(std::string_view bytes) {
  const NeighbourLists lists = read_neighbours(MemoryFile(bytes).path()).lists;
  for (const Node node : lists.nodes) {
    promise(node >= kNoNeighbour && node < lists.points, "a neighbour is a point");
  }
}

constexpr Node kCheckpointNodes = 9;

/// Adds the checksum that ends a checkpoint, so that a mutation reaches the checks behind it.
void read_checkpoint_bytes(std::string_view bytes) {
  const std::uint64_t sum = murmur_hash(bytes);
  const auto sealed = std::string(bytes).append(reinterpret_cast<const char*>(&sum), sizeof sum);
  if (const auto stages = all_nodes::decode_stages(sealed, 1, kCheckpointNodes)) {
    for (const SeedSet& set : stages->sets) {
      promise(set.nodes.back() <= std::ranges::max(stages->pieces), "pieces exist");
    }
    return;
  }
  const auto saved = all_nodes::decode(sealed, 1, kCheckpointNodes);
  if (!saved) throw InputError("not a checkpoint");
  for (const SeedSet& set : saved->sets) {
    for (const Node node : set.nodes) promise(node >= 0 && node < kCheckpointNodes, "nodes exist");
  }
}

std::vector<std::string> checkpoint_seeds() {
  const SeedSet set{{1, 4, 8}, 2, 2};
  const std::vector<std::int32_t> parts{0, 1, 1, 8, 4, 4, 0, 0, 0};
  std::vector seeds{all_nodes::encode(1, 5, std::vector{set, set}),
                    all_nodes::encode_stages(1, {{set}, {}, parts, parts, {set}})};
  for (std::string& bytes : seeds) bytes.resize(bytes.size() - sizeof(std::uint64_t));
  return seeds;
}

}  // namespace

std::vector<Target> table_targets() {
  return {
      {"labels",
       read_label_bytes,
       {"node,label\n1,x\na,\"y, z\"\n2,\n", "1\t-1\r\n3\t1e0\r\n2\r\n",
        "node,label,confidence,status\n1,x,1,given\n2,y,0.5,uncertain\n"}},
      {"label_exports",
       read_labels_with_options,
       {"@node,label,side\n0,x,target\n1,-1,source\n", "@y\n5\n\"\"\n",
        "0Id,Label,Category\n1,A,x\n2,B,x\n", "0\"x\"\n\"1\" NA\n", "0index,p,q\n0,1,a\n"}},
      {"number_tables",
       read_tables_with_options,
       {"@user_id,a,b\n7,0.5,1\n3,1,2\n", "Aa;b;c\n1;0,5;2\n", "0,0,1\n1,0.5,1\na,1,True\n"}},
      {"attributes",
       read_attribute_bytes,
       {"node,cluster,confidence,note\n1,0,0.5,x\na,1,,\"y, z\"\n9,1,1,\n", "1\tx\r\n2\r\n",
        ";id;score\n0;3;0,25\n"}},
      {"sizes",
       read_size_bytes,
       {"label;low;high\na;0,25;50%\nb;;1\n", "1,30\na,12\n", "class percent\nb 40\n"}},
      {"flows", read_flow_bytes, {"source,target,flow\n1,2,0.5\na,3,-1e-3\n"}},
      {"constraints",
       read_constraint_bytes,
       {"row,node,coefficient\nr,1,1\nr,a,-2\nr,<=,1\ns,2,1\ns,=,0\n"}},
      {"result", read_result_bytes, {"node,label,value\n1,x,1\n2,x,0.5\n3,y,-1\na,y,0\n"}},
      {"npy", read_npy_bytes, npy_seeds()},
      {"points", read_point_bytes, point_seeds()},
      {"neighbours", read_neighbour_bytes, {"1,2\n2,-1\n1,0\n", "id,a\n5,7\n7,5\n"}},
      {"checkpoint", read_checkpoint_bytes, checkpoint_seeds()},
  };
}

}  // namespace tgc::fuzz
