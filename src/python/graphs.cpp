// Graphs from arrays and files, and back.
#include <algorithm>

#include "bind.hpp"
#include "tgc/graph_file.hpp"
#include "tgc/input_checks.hpp"

namespace tgc::python {
namespace {

tasks::Value graph_record(const Graph& graph, const EdgeCounts& counts) {
  return tasks::Record{{"graph", graph},
                       {"counts", tasks::Record{{"rows", counts.records},
                                                {"merged", counts.merged},
                                                {"self_loops", counts.self_loops},
                                                {"zero_weights", counts.zero_weights}}}};
}

/// The row of each entry of a compressed matrix.
std::vector<Node> rows_of_entries(const std::vector<Offset>& offsets, Offset entries) {
  if (offsets.front() != 0 || offsets.back() != entries || !std::ranges::is_sorted(offsets)) {
    throw InputError("the matrix's indptr does not ascend from 0 to the number of its entries");
  }
  std::vector<Node> rows;
  rows.reserve(entries);
  for (Node row = 0; row + 1 < std::ssize(offsets); ++row) rows.resize(offsets[row + 1], row);
  return rows;
}

/// The edges' first ends are `sources`, or else the rows that `offsets` delimits.
nb::object build_graph(Node nodes, nb::handle merge, const std::optional<Column>& offsets,
                       const std::optional<Column>& sources, const Column& targets,
                       const std::optional<Column>& weights) {
  const Merge rule = option_value(tasks::declare_merge, Merge::kMax, merge);
  EdgeCounts counts;
  std::vector<std::string> warnings;
  const Graph graph = unlocked([&] {
    EdgeList edges{copy_of<Node>(sources), copy_of<Node>(targets), copy_of<double>(weights)};
    if (offsets)
      edges.sources = rows_of_entries(copy_of<Offset>(offsets), std::ssize(edges.targets));
    warnings = check_weights(edges.weights, {.keywords = true});
    return Graph::from_edges(nodes, std::move(edges), rule, &counts);
  });
  tasks::Value record = graph_record(graph, counts);
  record["warnings"] = warnings;
  return to_python(std::move(record));
}

nb::object load_graph(const std::filesystem::path& path, const std::string& format,
                      nb::handle merge, const std::filesystem::path& nodes, const nb::dict& table,
                      bool bipartite) {
  const ReadOptions options{.format = format,
                            .merge = option_value(tasks::declare_merge, Merge::kMax, merge),
                            .nodes = nodes,
                            .table = table_options(table),
                            .bipartite = bipartite};
  Readings log;
  NamedGraph read = unlocked([&] { return read_graph(path, options, &log); });
  nb::object record = to_python(graph_record(read.graph, read.counts));
  record["names"] = nb::cast(std::move(read.names));
  record["warnings"] = to_python(warnings_of(log, read.warnings));
  return record;
}

/// A read-only array on the graph's own storage, which it keeps alive.
template <class Value>
nb::object view_of(std::span<const Value> values, nb::handle owner) {
  if (values.empty()) return array_of(std::vector<Value>());
  return nb::ndarray<nb::numpy, const Value>(values.data(), {values.size()}, owner).cast();
}

nb::object rows_of(const Graph& graph) {
  const nb::object owner = nb::find(graph);
  return nb::make_tuple(view_of(graph.offsets(), owner), view_of(graph.neighbours(), owner),
                        view_of(graph.weights(), owner));
}

nb::object degrees_of(const Graph& graph) {
  std::vector<double> degrees(graph.nodes());
  for (Node node = 0; node < graph.nodes(); ++node) degrees[node] = graph.degree(node);
  return to_python(std::move(degrees));
}

}  // namespace

void bind_graphs(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def("nodes", &Graph::nodes)
      .def("edges", &Graph::edges)
      .def("rows", rows_of)
      .def("degrees", degrees_of)
      .def("components", [](const Graph& graph) {
        return to_python(unlocked([&] { return connected_components(graph).of_node; }));
      });
  nb::class_<PreparedGraph>(module, "PreparedGraph").def("device", [](const PreparedGraph& graph) {
    return to_python(tasks::describe(graph.device()));
  });
  module.def("build_graph", build_graph, nb::arg(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg(), nb::arg().none());
  module.def("read_graph", load_graph, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("format_of", [](const std::filesystem::path& path) { return format_of(path); });
  module.def("save_graph", [](const std::filesystem::path& path, const Graph& graph,
                              const NodeNames& names, const std::string& format) {
    return to_python(unlocked([&] { return save_graph(path, graph, names, format); }));
  });
  module.def(
      "prepare",
      [](const Graph& graph, nb::handle name) {
        const DeviceKind device = option_value(tasks::declare_device, DeviceKind::kAuto, name);
        return unlocked([&] { return PreparedGraph(graph, device); });
      },
      nb::arg(), nb::arg().none());
}

}  // namespace tgc::python
