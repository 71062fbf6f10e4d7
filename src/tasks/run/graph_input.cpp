#include "src/tasks/run/graph_input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/io/formats/edge_arrays.hpp"
#include "tgc/error.hpp"
#include "tgc/graph_file.hpp"

namespace tgc::tasks {

void declare_device(Options& options, DeviceKind& device) {
  options.choice("--device", device, {"auto", "cpu", "cuda"},
                 "Where to work. auto takes a GPU for a large graph, and cuda never falls back");
}

void declare_merge(Options& options, Merge& merge) {
  options.choice("--merge", merge, {"max", "sum", "mean"},
                 "How repeated or reversed rows of a pair combine");
}

void declare_points(Options& options, PointOptions& points) {
  options.add("--knn", &points.k, "Join each to this many neighbours")
      .only_for("format", {"points"});
  options.add("--rbf", &points.rbf, "Join all pairs by a Gaussian of this width instead")
      .only_for("format", {"points"});
  options.choice("--metric", points.metric, {"euclidean", "cosine"}, "Their distance")
      .only_for("format", {"points"});
  options
      .choice("--search", points.search, {"auto", "exact", "approximate"},
              "How neighbours are found")
      .only_for("format", {"points"});
  options
      .add("--recall", &points.recall,
           "The share of the true neighbours that an approximate search must find")
      .at_most(1)
      .only_for("format", {"points"});
  options.choice("--weights", points.weights, {"gaussian", "unit"}, "The edges' weights")
      .only_for("format", {"points", "neighbours"});
}

void check_points(Options& options) {
  const bool never_approximate =
      options["rbf"].is_given() || options["search"].given().spelling() == "exact";
  if (never_approximate && options["recall"].is_given()) {
    throw UsageError(fmt::format("{} applies only to an approximate search for neighbours",
                                 options["recall"].name));
  }
  if (never_approximate) options["recall"].leave_unused();
  if (!options["rbf"].is_given()) return;
  for (const char* key : {"knn", "search", "weights"}) {
    options[key].leave_unused();
    if (!options[key].is_given()) continue;
    throw UsageError(fmt::format("{} joins all pairs, so {}, {} and {} do not apply",
                                 options["rbf"].name, options["knn"].name, options["search"].name,
                                 options["weights"].name));
  }
}

void GraphInput::declare(Options& options, bool required, const char* flags) {
  if (!options.with_files()) return;
  options
      .input(flags, graph_, "Rows of source,target[,weight], a graph in another format, or points")
      .require(required);
  options.input("--nodes", nodes_, "A file whose first column names nodes, with or without edges");
  options.add("--format", &reading_.format,
              "The graph's format: auto, edges, csv, tsv, spaces, parquet, edge-index, matrix, "
              "mtx, metis, npz, tgc, points or neighbours");
  options.add("--columns", &table_.columns,
              "The columns SOURCE,TARGET[,WEIGHT], or for points ID[,COORDINATE...], by name or by "
              "number from 1");
  options.choice("--header", table_.header, {"auto", "yes", "no"},
                 "Whether the graph's table has a header");
  options.add("--bipartite", &reading_.bipartite,
              "Sources and targets are different nodes, even where they have the same id");
  declare_merge(options, reading_.merge);
  declare_points(options, points_);
  options.input("--distances", distances_, "The distance to each")
      .only_for("format", {"neighbours"});
}

void GraphInput::check(Options& options) {
  if (!options.with_files()) return;
  std::string& format = reading_.format;
  Options of_points(Medium::kFiles);
  declare_points(of_points, points_);
  const bool asks_for_points = std::ranges::any_of(
      of_points, [&](const Option& option) { return options[option.key].is_given(); });
  if (format == "auto" && distances_.given()) format = "neighbours";
  reading_.table = table_.options();
  if (format == "auto" && asks_for_points) format = "points";
  if (format == "auto" && format_of(graph_.path) == "npy" && !reading_.bipartite) {
    format = "points";
    points_guessed_ = true;
  }
  for (const char* key : {"nodes", "bipartite"}) {
    if (!options[key].is_given() || (format != "points" && format != "neighbours")) continue;
    throw UsageError(
        fmt::format("{} does not apply to points: each is a node{}", options[key].name,
                    points_guessed_ ? "; for an array of edges, use --format edges" : ""));
  }
  if (format == "points") check_points(options);
  if (format != "neighbours" || distances_.given()) return;
  if (options["weights"].given().spelling() == "gaussian") {
    throw UsageError("Gaussian weights for lists of neighbours need --distances");
  }
  points_.weights = Weighting::kUnit;
}

void GraphInput::read(Call& call, DeviceKind device) {
  if (device == DeviceKind::kCuda && !call.shared()) {
    const DeviceInfo gpu = list_devices().back();
    if (!gpu.available) throw ResourceError("--device cuda: no usable GPU: " + gpu.reason);
  }
  points_.device = device;
  call.input = call.shared() ? call.shared()->input : load(call);

  const EdgeCounts& counts = call.input.counts;
  Value& figures = call.report["input"];
  if (call.shared() && !call.shared()->readings.is_null())
    figures["read"] = call.shared()->readings;
  figures["nodes"] = call.input.graph.nodes();
  figures["edges"] = call.input.graph.edges();
  figures["rows"] = counts.records;
  figures["merged"] = counts.merged;
  figures["self_loops"] = counts.self_loops;
  figures["zero_weights"] = counts.zero_weights;

  for (const std::string& warning : call.input.warnings) {
    // A batch says them once, and not again for each job.
    call.shared() ? call.report["warnings"].append(warning) : call.warn(warning);
  }
}

NamedGraph GraphInput::load(Call& call) {
  if (reading_.format == "neighbours") {
    const NamedNeighbours input =
        read_neighbours(graph_.path, distances_.path, reading_.table, &log_);
    tell(call, "graph", log_);
    const Graph graph = graph_from_neighbours(input.lists, points_.weights);
    return {graph, input.names, {.records = graph.edges()}, input.warnings};
  }
  if (reading_.format != "points") return from_edges(call);

  NamedPoints input = read_points(graph_.path, reading_.table, &log_);
  const io::ArrayShape shape =
      points_guessed_ ? io::likely_shape(input.points) : io::ArrayShape::kPoints;
  if (shape == io::ArrayShape::kEdgeColumns) {
    log_.clear();
    reading_.format = "edges";
    NamedGraph edges = from_edges(call);
    edges.warnings.push_back(fmt::format(
        "{}: each of the {} columns is read as an edge; if that is right, use --format edges, and "
        "otherwise --format points",
        graph_.path, input.points.dimensions()));
    return edges;
  }
  if (shape != io::ArrayShape::kPoints) {
    const bool matrix = shape == io::ArrayShape::kMatrix;
    input.warnings = {fmt::format(
        "{}: the rows are read as points, but look like {}; if they are, use --format {}, and "
        "otherwise --format points",
        graph_.path, matrix ? "an adjacency matrix" : "edges", matrix ? "matrix" : "edges")};
  }
  return from_points(call, input);
}

NamedGraph GraphInput::from_edges(Call& call) {
  reading_.nodes = nodes_.path;
  reading_.progress = [&call](double share) {
    call.listener().hear({.stage = "reading", .mark = true, .share = share});
  };
  NamedGraph input = read_graph(graph_.path, reading_, &log_);
  tell(call, "graph", {log_[0]});
  tell(call, "nodes", {log_.begin() + 1, log_.end()});
  // The two halves of a symmetric matrix are no repeats.
  if (input.counts.merged > (log_[0].symmetric ? input.graph.edges() : 0)) {
    input.warnings.push_back(fmt::format(
        "{}: {} of {} rows repeat a pair of nodes, and were merged by {}", graph_.path,
        input.counts.merged, input.counts.records, call.options().find("merge")->value().text()));
  }
  return input;
}

NamedGraph GraphInput::from_points(Call& call, const NamedPoints& input) {
  // Before the search, which may be long.
  tell(call, "graph", log_);
  for (const std::string& warning : input.warnings) call.warn(warning);
  const double start = call.elapsed();
  points_.control.time_limit = std::max(call.seconds_left(), 0.0);
  points_.control.progress = [&call](const Progress& progress) { call.listener().hear(progress); };
  points_.as_released = released_search_ && !call.options().find("recall")->is_given();
  PointGraph made;
  try {
    made = graph_from_points(input.points, points_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", graph_.path, error.what()));
  }
  const SearchSummary& search = made.search;
  if (search.status != Status::kDone) {
    throw StoppedEarly("the time limit came during the search for neighbours; there is no result");
  }
  const double seconds = call.elapsed() - start;
  call.report["input/points"] = Record{{"dimensions", input.points.dimensions()},
                                       {"distinct", made.distinct},
                                       {"neighbours", made.k},
                                       {"exact", search.exact},
                                       {"recall", search.recall},
                                       {"device", search.device.kind},
                                       {"device_reason", search.device.reason},
                                       {"seconds", seconds}};
  const std::string how =
      search.exact ? "exact" : fmt::format("approximate, recall {:.3f}", search.recall);
  const std::string distinct =
      made.distinct < input.points.size() ? fmt::format(" ({} distinct)", made.distinct) : "";
  call.note(fmt::format("{} points{} in {} dimensions, {} neighbours each ({}), {:.2f} s on {}: {}",
                        input.points.size(), distinct, input.points.dimensions(), made.k, how,
                        seconds, search.device.kind, search.device.reason));
  return {made.graph, input.names, {.records = made.graph.edges()}, search.warnings};
}

}  // namespace tgc::tasks
