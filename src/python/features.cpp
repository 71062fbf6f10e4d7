// The nodes' features, matched with a graph.
#include "bind.hpp"
#include "tgc/match_features.hpp"
#include "tgc/new_nodes.hpp"

namespace tgc::python {
namespace {

nb::object matched_record(MatchedFeatures matched) {
  nb::object record = to_python(tasks::Record{{"features", matched.features},
                                              {"graph", matched.input.graph},
                                              {"added_nodes", matched.added_nodes},
                                              {"nodes_without", matched.nodes_without},
                                              {"warnings", matched.warnings}});
  record["names"] = nb::cast(std::move(matched.input.names));
  return record;
}

/// Without `ids` the rows go by their numbers.
nb::object match_rows(const Graph& graph, const NodeNames& names, const Points& rows,
                      const NodeNames* ids, const std::optional<Column>& id_of_row) {
  return matched_record(unlocked([&] {
    const NamedGraph named{graph, names, {}, {}};
    return ids == nullptr ? match_features(named, rows)
                          : match_features(named, rows, {*ids, copy_of<Node>(id_of_row)});
  }));
}

nb::object load_features(const Graph& graph, const NodeNames& names,
                         const std::filesystem::path& path) {
  return matched_record(unlocked([&] { return read_features(path, {graph, names, {}, {}}); }));
}

/// Node i of the result has the row of the node `order[i]`.
Features reordered_features(const Features& features, const Column& order) {
  return unlocked([&] {
    std::vector<Node> rows = copy_of<Node>(order);
    for (Node& row : rows) row = features.row_of(row);
    return Features(features.rows(), std::move(rows));
  });
}

nb::object score_new_nodes(const PreparedGraph& graph, const Features& features,
                           const Column& codes, std::int32_t classes, double weight,
                           const Points& rows, const Points* edges, Monitor& monitor) {
  return to_python(unlocked([&] {
    const std::vector<std::int32_t> labels = copy_of<std::int32_t>(codes);
    return label_new_nodes(graph, {features, labels, classes, weight},
                           {rows, edges == nullptr ? Points() : *edges}, monitor.control())
        .scores;
  }));
}

}  // namespace

void bind_features(nb::module_& module) {
  nb::class_<Features>(module, "Features")
      .def("reordered", reordered_features)
      .def("shape", [](const Features& features) {
        return nb::make_tuple(features.rows().size(), features.rows().dimensions());
      });
  module.def("match_features", match_rows, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none());
  module.def("read_features", load_features);
  module.def("label_new_nodes", score_new_nodes, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace tgc::python
