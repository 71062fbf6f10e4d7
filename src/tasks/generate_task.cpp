// generate: test graphs with known classes.
#include <fmt/format.h>

#include "src/io/formats/formats.hpp"
#include "src/io/node_names.hpp"
#include "src/io/write/graph_tables.hpp"
#include "src/tasks/run/call.hpp"
#include "tgc/error.hpp"
#include "tgc/generate.hpp"

namespace tgc::tasks {
namespace {

/// Gives `field` the option's value, or the option the field's default, which depends on the kind.
template <class Number>
void agree(std::optional<Number>& option, Number& field) {
  option = field = option.value_or(field);
}

class GenerateTask final : public Definition {
  [[nodiscard]] About about() const override {
    return {"generate", "Make a test graph with known classes",
            "tgc generate moons --size 100000 -o edges.csv --truth truth.csv --labels labels.csv"};
  }

  void declare() override {
    const std::vector<std::string> arcs{"yin-yang", "moons"};
    options.add("KIND", &kind_, "Two arcs of any sizes, two equal arcs, or planted blocks")
        .one_of({"yin-yang", "moons", "blocks"})
        .require();
    options.add("--size", &size_, "Nodes in all (default: 1000 for yin-yang, else 10000)");
    options.add("--second", &second_, "How many of them are in class 1 (default: half)")
        .only_for("kind", {"yin-yang"});
    options.add("--noise", &noise_, "The Gaussian noise (default: 0.1 and 0.15)")
        .only_for("kind", arcs);
    options.add("--neighbours", &neighbours_, "How many neighbours are joined (default: 20 and 10)")
        .only_for("kind", arcs);
    options.add("--blocks", &planted_.blocks, "How many").only_for("kind", {"blocks"});
    options.add("--degree", &planted_.mean_degree, "The mean degree").only_for("kind", {"blocks"});
    options.add("--across", &planted_.across, "The share of edges between blocks")
        .at_most(1)
        .only_for("kind", {"blocks"});
    if (options.with_files()) {
      options.output("--truth", truth_, "Write every node's class");
      options.output("--labels", labels_, "Write a sample of them");
    }
    options
        .add("--share", &share_,
             "Sample this share of each class (default: the two ends of yin-yang, else 0.01)")
        .at_most(1);
    options.add("--per-class", &per_class_, "Sample this many nodes of each class instead");
    if (options.with_files()) {
      options.output("--points", points_, "Write node,x,y, or an array as .npy or .npz")
          .only_for("kind", arcs);
    }
    options.add("--seed", &seed_, "The same seed gives the same graph");
  }

  void check() override {
    if (share_ && per_class_) {
      throw UsageError(
          fmt::format("give {} or {}, not both", options["share"].name, options["per_class"].name));
    }
    if ((share_ || per_class_) && !samples()) {
      throw UsageError("--share and --per-class need --labels FILE to write the sample to");
    }
  }

  [[nodiscard]] Content content_of(std::string_view key) const override {
    if (key == "output") return Content::kGraph;
    return key == "points" ? Content::kMatrix : Content::kTable;
  }

  void figures(Entries& report) const override {
    report.add("nodes", made_.graph.nodes(), "The number of nodes");
    report.add("edges", made_.graph.edges(), "The number of edges");
  }

  Outcome run(Call& call) override {
    made_ = kind_ == "blocks" ? make_blocks() : kind_ == "moons" ? make_moons() : make_yin_yang();
    Labels sample = samples() ? choose_labels() : Labels();
    call.end_phase("solve");
    call.report_figures();

    const Graph& graph = made_.graph;
    std::vector<double> coordinates;
    for (const Point& point : made_.points)
      coordinates.insert(coordinates.end(), {point.x, point.y});
    write_files(call, sample, coordinates);
    if (!call.with_files()) {
      call.keep("graph", graph);
      call.keep("truth", std::move(made_.truth.of_node));
      call.keep("labels", std::move(sample.of_node));
      call.keep("points", std::move(coordinates));
    }
    return {.summary = fmt::format("{}: {} nodes, {} edges", kind_, graph.nodes(), graph.edges())};
  }

  /// Every file has the ids that the graph's will be read with.
  void write_files(Call& call, const Labels& sample, std::span<const double> coordinates) const {
    const std::string format = format_by_ending(common.output.path);
    const Node first = io::first_number_in(format);
    const NodeNames names = io::numbered_from(first, made_.graph.nodes());
    call.write_graph(common.output, {made_.graph, names, {}, {}}, format);
    call.write_rows(truth_, [&](io::TableWriter& out) { write_labels(out, made_.truth, names); });
    call.write_rows(labels_, [&](io::TableWriter& out) { write_labels(out, sample, names); });
    call.write_matrix(points_, coordinates, names, std::vector<std::string>{"x", "y"}, "csv");
    const std::string of_points = format_by_ending(points_.path);
    if (first == 0 || (of_points != "npy" && of_points != "npz")) return;
    call.warn(fmt::format(
        "{} has no ids: as features its rows fit the graph, but as points they are the nodes from "
        "0, while the other files count from 1",
        points_.path));
  }

  [[nodiscard]] bool samples() const { return labels_.given() || !options.with_files(); }

  Generated make_yin_yang() {
    YinYangOptions arcs{.seed = seed_};
    Node size = arcs.first + arcs.second;
    agree(size_, size);
    arcs.second = size / 2;
    agree(second_, arcs.second);
    arcs.first = size - arcs.second;
    agree(noise_, arcs.noise);
    agree(neighbours_, arcs.neighbours);
    return yin_yang(arcs);
  }

  Generated make_moons() {
    MoonsOptions arcs{.seed = seed_};
    agree(size_, arcs.nodes);
    agree(noise_, arcs.noise);
    agree(neighbours_, arcs.neighbours);
    return moons(arcs);
  }

  Generated make_blocks() {
    planted_.seed = seed_;
    agree(size_, planted_.nodes);
    return blocks(planted_);
  }

  Labels choose_labels() {
    if (per_class_) return sample_labels_per_class(made_.truth, *per_class_, seed_);
    if (!share_ && kind_ == "yin-yang") return end_labels(made_);
    share_ = share_.value_or(0.01);
    return sample_labels_by_share(made_.truth, *share_, seed_);
  }

  std::string kind_;
  std::optional<Node> size_;
  std::optional<Node> second_;
  std::optional<double> noise_;
  std::optional<std::int32_t> neighbours_;
  BlocksOptions planted_;
  std::optional<double> share_;
  std::optional<Node> per_class_;
  std::uint64_t seed_ = 0;
  File truth_;
  File labels_;
  File points_;
  Generated made_;
};

}  // namespace

std::unique_ptr<Definition> make_generate_task() { return std::make_unique<GenerateTask>(); }

}  // namespace tgc::tasks
