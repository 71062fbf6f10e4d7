// graph: converts a graph, exports it with a result, or builds one from points.
#include <fmt/format.h>

#include <algorithm>

#include "src/io/parquet/arrow_process.hpp"
#include "src/tasks/run/graph_input.hpp"
#include "tgc/error.hpp"
#include "tgc/export.hpp"
#include "tgc/graph_file.hpp"

namespace tgc::tasks {
namespace {

class GraphTask final : public Definition {
  [[nodiscard]] About about() const override {
    return {"graph", "Convert a graph, export it with a result, or build one from points",
            "tgc graph points.npy --knn 10 --metric cosine -o graph.tgc"};
  }

  void declare() override {
    graph_.declare(options);
    options.add("--to", &format_, "The output's format (default: by its ending, else csv)")
        .one_of({"csv", "tsv", "parquet", "tgc", "mtx", "metis", "npz", "npy", "gexf", "graphml"});
    options
        .input("--result", result_, "A result or labels, whose columns the nodes get as attributes")
        .only_for("to", {"gexf", "graphml"});
    declare_device(options, device_);
    options.add("--time-limit", &time_limit_,
                "Seconds after which reading, a search or an export is given up");
  }

  void check() override {
    graph_.check(options);
    if (format_.empty()) format_ = format_of(common.output.path);
    const std::vector<std::string>& formats = options["to"].choices;
    if (std::ranges::count(formats, format_) > 0) return;
    throw UsageError(
        fmt::format("tgc writes a graph as {}, not {}", fmt::join(formats, ", "), format_));
  }

  /// `--to` may overrule the ending.
  [[nodiscard]] Content content_of(std::string_view /*key*/) const override {
    return Content::kAny;
  }

  Outcome run(Call& call) override {
    if (format_ == "parquet") io::require_pyarrow(common.output.path);
    graph_.read(call, device_);
    const NamedGraph& input = call.input;
    const auto read = [&](Readings* log) {
      return read_attributes(result_.path, input.names, log);
    };
    const ResultAttributes result =
        result_.given() ? told(call, "result", read) : ResultAttributes();
    for (const std::string& warning : result.warnings) call.warn(warning);
    call.end_phase("read");
    if (format_ == "gexf" || format_ == "graphml") {
      call.write_file(common.output, [&](OutputFile& file) {
        const Status status = export_graph(file, input.graph, input.names, result.attributes,
                                           format_, call.control());
        if (status != Status::kDone) throw StoppedEarly("stopped before the export was complete");
      });
    } else {
      call.write_graph(common.output, input, format_);
    }
    return {.summary = fmt::format("{} nodes and {} edges as {}, {:.2f} s", input.graph.nodes(),
                                   input.graph.edges(), format_, call.elapsed())};
  }

  GraphInput graph_;
  File result_;
  std::string format_;
  DeviceKind device_ = DeviceKind::kAuto;
  std::optional<double> time_limit_;
};

}  // namespace

std::unique_ptr<Definition> make_graph_task() { return std::make_unique<GraphTask>(); }

}  // namespace tgc::tasks
