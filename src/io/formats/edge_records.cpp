#include "src/io/formats/edge_records.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "src/base/graph/add_nodes.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/table/table.hpp"
#include "src/io/table/titles.hpp"
#include "tgc/input_checks.hpp"

namespace tgc::io {

NodeNames EdgeRecords::number() {
  if (!options_->bipartite) {
    return sources_.number({edges.sources, edges.targets, lone_sources, lone_targets});
  }
  const NodeNames sources = sources_.number({edges.sources, lone_sources});
  NodeNames names(sources, targets_.number({edges.targets, lone_targets}));
  for (Node& target : edges.targets) target += sources.size();
  return names;
}

NamedGraph EdgeRecords::finish(Reading reading, Readings* log, bool may_mirror) && {
  const NodeNames names = number();
  if (names.size() == 0 && options_->nodes.empty()) {
    fail_at(reading.source, 1, "the file is empty: it lists no edges");
  }
  for (const auto& found : {check_ids(names), check_weights(edges.weights, options_->table)}) {
    for (const std::string& warning : found) {
      reading.warnings.push_back(located(reading.source, 0, warning));
    }
  }
  reading.symmetric = may_mirror && is_mirrored(edges);
  NamedGraph result = named_graph(names, std::move(edges), options_->merge, reading.source);
  add_reading(log, std::move(reading), result.warnings);
  return result;
}

NodeNames read_node_list(const std::filesystem::path& path, bool bipartite, Readings* log,
                         std::vector<std::string>& warnings) {
  static constexpr std::array kSchema{Column{kNodeNames}};
  Table table(path, kSchema, {.bipartite = bipartite});
  IdCoder coder(bipartite);
  std::vector<Node> listed;
  table.for_each_row(
      [&](const RowCursor& row) { listed.push_back(coder.code(row.name(0), row.side())); });
  Reading reading = table.reading();
  const bool displayed = column_key(reading.columns[0].name) == "name" &&
                         std::ranges::any_of(reading.ignored, is_id_title);
  if (displayed || (table.dialect().guessed && !reading.ignored.empty())) {
    reading.warnings.push_back(
        located(table.path(), 0,
                fmt::format("the nodes are read from {}; if another holds them, name it \"node\"",
                            table.dialect().title_of(table.dialect().positions[0]))));
  }
  add_reading(log, std::move(reading), warnings);
  return coder.number({listed});
}

void add_listed_nodes(NamedGraph& named, const NodeNames& listed) {
  const JoinedNames joined = join_names(named.names, listed);
  if (joined.names.size() == named.names.size()) return;
  named.graph = add_nodes(named.graph, joined.first, joined.names.size());
  named.names = joined.names;
}

}  // namespace tgc::io
