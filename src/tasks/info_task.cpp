// info: describes a graph, or the devices.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "src/base/graph/parts.hpp"
#include "src/tasks/run/graph_input.hpp"
#include "tgc/cut.hpp"

namespace tgc::tasks {
namespace {

Record graph_facts(const NamedGraph& input) {
  const Graph& graph = input.graph;
  Record facts{{"nodes", graph.nodes()},
               {"edges", graph.edges()},
               {"weighted", !graph.weights().empty()},
               {"rows", input.counts.records},
               {"merged", input.counts.merged},
               {"self_loops", input.counts.self_loops},
               {"zero_weights", input.counts.zero_weights}};
  if (graph.nodes() == 0) return facts;
  const std::vector<Node> sizes = connected_components(graph).sizes;
  std::vector<double> degrees = node_degrees(graph);
  const auto median = degrees.begin() + graph.nodes() / 2;
  std::ranges::nth_element(degrees, median);
  facts.insert(facts.end(), {{"components", std::ssize(sizes)},
                             {"largest_component", std::ranges::max(sizes)},
                             {"isolated", std::ranges::count(sizes, 1)},
                             {"min_degree", std::ranges::min(degrees)},
                             {"median_degree", *median},
                             {"mean_degree",
                              std::accumulate(degrees.begin(), degrees.end(), 0.0) / graph.nodes()},
                             {"max_degree", std::ranges::max(degrees)},
                             {"default_mu", default_mu(graph)}});
  return facts;
}

std::string device_line(const DeviceInfo& device) {
  if (!device.available) return fmt::format("{:5} unavailable: {}\n", device.kind, device.reason);
  return fmt::format("{:5} {}, {:.1f} GiB{}\n", device.kind, device.name,
                     static_cast<double>(device.memory) / (1 << 30),
                     device.kind == "cpu" ? fmt::format(", {} threads", threads()) : "");
}

class InfoTask final : public Definition {
  [[nodiscard]] About about() const override {
    return {"info", "Describe a graph; without one, list the devices", "tgc info edges.csv"};
  }

  void declare() override {
    graph_.declare(options, /*required=*/false);
    if (options.with_files()) {
      options.input("--labels", labels_,
                    "Rows of node,label; shows how they and the graph are read");
    }
  }

  void check() override {
    graph_.check(options);
    if (labels_.given() && !graph_.given()) throw UsageError("--labels needs a GRAPH");
  }

  [[nodiscard]] Content content_of(std::string_view /*key*/) const override {
    return Content::kText;
  }

  void figures(Entries& report) const override {
    report.add("devices", devices_,
               "Each device's `kind`, `name`, `memory_bytes`, whether it is `available`, and the "
               "`reason`. With a graph, `input` holds what is printed instead");
  }

  Outcome run(Call& call) override {
    if (graph_.given() || call.shared()) {
      call.says_readings = !labels_.given();
      graph_.read(call);
      const Readings read = labels_.given() ? read_with_labels(call) : Readings();
      call.end_phase("read");
      for (const auto& [key, value] : graph_facts(call.input)) {
        call.report["input"][key] = value;
        call.print(fmt::format("{:18} {}\n", key, value.spelling()));
      }
      for (const Reading& reading : read) call.print(to_string(reading) + '\n');
    } else {
      for (const DeviceInfo& device : list_devices()) {
        devices_.push_back(describe(device));
        call.print(device_line(device));
      }
      call.report_figures();
    }
    call.end_phase("solve");
    return {};
  }

  Readings read_with_labels(Call& call) const {
    Readings log = graph_.log();
    const Labels labels = tgc::read_labels(labels_.path, call.names(), call.label_options(), &log);
    tell(call, "labels", {log.back()});
    call.report["input/classes"] = std::ssize(labels.classes);
    call.report["input/labelled"] =
        std::ssize(labels.of_node) - std::ranges::count(labels.of_node, kUnlabelled);
    return log;
  }

  GraphInput graph_;
  File labels_;
  List devices_;
};

}  // namespace

std::unique_ptr<Definition> make_info_task() { return std::make_unique<InfoTask>(); }

}  // namespace tgc::tasks
