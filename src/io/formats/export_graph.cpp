// Writes GEXF 1.2, which more programs read than 1.3, and GraphML 1.0.
//
// A node's id is its name, which Cytoscape shows. Gephi shows its `label`, so that is the name too.
// In a bipartite graph the ids also carry the side, since a name may be on both.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <iterator>

#include "src/base/run/pacer.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/xml_attributes.hpp"
#include "src/io/node_names.hpp"
#include "tgc/error.hpp"
#include "tgc/export.hpp"
#include "tgc/graph_file.hpp"

namespace tgc {
namespace {

class XmlGraphWriter {
 public:
  XmlGraphWriter(OutputFile& file, const Graph& graph, const NodeNames& names,
                 std::span<const NodeAttribute> attributes, const Watch& watch)
      : file_(file),
        graph_(graph),
        watch_(watch),
        attributes_(io::xml_attributes(attributes, graph.nodes())) {
    for (Node node = 0; node < graph.nodes(); ++node) {
      names_.push_back(io::xml_text(names[node], "node name"));
      if (!names.bipartite()) continue;
      sided_ids_.push_back(fmt::format("{}:{}", to_string(names.side(node)), names_[node]));
    }
    if (!names.bipartite()) return;
    // A result's own column says no more, and may lack some nodes.
    std::erase_if(attributes_, [](const auto& one) { return io::lower_case(one.title) == "side"; });
    attributes_.push_back({"side", io::XmlAttribute::Type::kText, [&names](Node node) {
                             return std::string(to_string(names.side(node)));
                           }});
  }

  void write_gexf() {
    constexpr std::array kTypes{"string", "integer", "double"};
    put("<gexf xmlns=\"http://www.gexf.net/1.2draft\" version=\"1.2\">\n"
        "<graph mode=\"static\" defaultedgetype=\"undirected\" idtype=\"string\">\n");
    if (!attributes_.empty()) put("<attributes class=\"node\">\n");
    for_each_attribute([&](std::size_t key, const io::XmlAttribute& attribute) {
      put(FMT_COMPILE("<attribute id=\"a{}\" title=\"{}\" type=\"{}\"/>\n"), key, attribute.title,
          kTypes.at(static_cast<std::size_t>(attribute.type)));
    });
    put(attributes_.empty() ? "<nodes>\n" : "</attributes>\n<nodes>\n");
    for (Node node = 0; node < graph_.nodes(); ++node) {
      put(FMT_COMPILE(R"(<node id="{}" label="{}">)"), id(node), names_[node]);
      bool any = false;
      for_each_value(node, [&](std::size_t key, std::string_view value) {
        if (!std::exchange(any, true)) put("<attvalues>");
        put(FMT_COMPILE(R"(<attvalue for="a{}" value="{}"/>)"), key, value);
      });
      end_item(any ? "</attvalues></node>\n" : "</node>\n");
    }
    put("</nodes>\n<edges>\n");
    Offset edge = 0;
    graph_.for_each_edge([&](Node low, Node high, double weight) {
      put(FMT_COMPILE(R"(<edge id="{}" source="{}" target="{}" weight="{}")"), edge++, id(low),
          id(high), weight);
      end_item("/>\n");
    });
    put("</edges>\n</graph>\n</gexf>\n");
    flush();
  }

  /// Gephi gives meanings to some ids of keys, such as "d3" and "x", so none is taken from a title.
  void write_graphml() {
    constexpr std::array kTypes{"string", "int", "double"};
    put("<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
        "<key id=\"label\" for=\"node\" attr.name=\"label\" attr.type=\"string\"/>\n");
    for_each_attribute([&](std::size_t key, const io::XmlAttribute& attribute) {
      put(FMT_COMPILE("<key id=\"a{}\" for=\"node\" attr.name=\"{}\" attr.type=\"{}\"/>\n"), key,
          attribute.title, kTypes.at(static_cast<std::size_t>(attribute.type)));
    });
    put("<key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n"
        "<graph edgedefault=\"undirected\">\n");
    for (Node node = 0; node < graph_.nodes(); ++node) {
      put(FMT_COMPILE(R"(<node id="{}"><data key="label">{}</data>)"), id(node), names_[node]);
      for_each_value(node, [&](std::size_t key, std::string_view value) {
        put(FMT_COMPILE(R"(<data key="a{}">{}</data>)"), key, value);
      });
      end_item("</node>\n");
    }
    graph_.for_each_edge([&](Node low, Node high, double weight) {
      put(FMT_COMPILE(R"(<edge source="{}" target="{}"><data key="weight">{}</data>)"), id(low),
          id(high), weight);
      end_item("</edge>\n");
    });
    put("</graph>\n</graphml>\n");
    flush();
  }

 private:
  /// The text between two writes and looks at the limits: a few milliseconds' worth.
  static constexpr std::size_t kBlockBytes = 1 << 20;

  [[nodiscard]] std::string_view id(Node node) const {
    return (sided_ids_.size() > 0 ? sided_ids_ : names_)[node];
  }

  void put(std::string_view text) { text_ += text; }
  void put(const auto& format, const auto& first, const auto&... others) {
    fmt::format_to(std::back_inserter(text_), format, first, others...);
  }

  void for_each_attribute(const auto& visit) const {
    for (std::size_t key = 0; key < attributes_.size(); ++key) visit(key, attributes_[key]);
  }

  void for_each_value(Node node, const auto& visit) const {
    for_each_attribute([&](std::size_t key, const io::XmlAttribute& attribute) {
      if (const std::string value = attribute.value(node); !value.empty()) visit(key, value);
    });
  }

  /// Ends a node or an edge. Throws Stopped at a limit.
  void end_item(std::string_view ending) {
    put(ending);
    ++items_;
    if (text_.size() < kBlockBytes) return;
    flush();
    if (const auto status = watch_.stopped()) throw Stopped{*status};
    watch_.reach(items_ / static_cast<double>(graph_.nodes() + graph_.edges()));
  }

  void flush() {
    file_.write(text_);
    text_.clear();
  }

  OutputFile& file_;
  const Graph& graph_;
  const Watch& watch_;
  std::vector<io::XmlAttribute> attributes_;
  io::TextList names_;
  io::TextList sided_ids_;
  std::string text_ = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  double items_ = 0;
};

}  // namespace

Status export_graph(OutputFile& file, const Graph& graph, const NodeNames& names,
                    std::span<const NodeAttribute> attributes, std::string_view format,
                    const Control& control) {
  if (format != "gexf" && format != "graphml") {
    throw UsageError(
        fmt::format("only gexf and graphml hold a result, and {} does not", io::shown(format)));
  }
  if (names.size() != graph.nodes()) {
    throw UsageError(fmt::format("expected {} names, got {}", graph.nodes(), names.size()));
  }
  const Watch watch(control);
  const Stage stage(watch, "writing", 0, 1);
  XmlGraphWriter writer(file, graph, names, attributes, watch);
  try {
    format == "gexf" ? writer.write_gexf() : writer.write_graphml();
  } catch (const Stopped& stopped) {
    return stopped.status;
  }
  return Status::kDone;
}

Status export_graph(const std::filesystem::path& path, const Graph& graph, const NodeNames& names,
                    std::span<const NodeAttribute> attributes, std::string_view format,
                    const Control& control) {
  OutputFile file(path);
  const Status status =
      export_graph(file, graph, names, attributes,
                   format == "auto" ? format_of(path) : std::string(format), control);
  if (status == Status::kDone) file.commit();
  return status;
}

}  // namespace tgc
