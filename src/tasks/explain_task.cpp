// explain: why one node has its class.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/tasks/explanation_text.hpp"
#include "src/tasks/label_input.hpp"
#include "src/tasks/run/feature_input.hpp"
#include "src/tasks/run/prediction_input.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

class ExplainTask final : public SolverTask {
  [[nodiscard]] About about() const override {
    return {"explain", "Show why one node has its class",
            "tgc explain edges.csv --labels labels.csv --node 17 -o why.csv"};
  }

  void declare_own() override {
    options.input("--labels", labels_, "Rows of node,label for the known nodes").require();
    options.add("--node", &node_, "The id of the node to explain").require();
    options.choice("--side", side_, {"source", "target"}, "In a bipartite graph, that node's side");
    options.input("--result", earlier_,
                  "The result to explain; without it, the default method labels the graph first");
    features_.declare(options);
    options.add("--top", &chosen_.top, "The most given labels to list in each role");
  }

  void check_own() override {
    if (chosen_.top < 1) throw UsageError(options["top"].name + " must be at least 1");
  }

  void columns(Entries& table) const override {
    std::vector<Node> nodes;
    List roles;
    List given;
    List weights;
    List hops;
    std::vector<Node> toward;
    std::vector<std::int32_t> labels;
    for (const Reason& reason : result_.reasons) {
      nodes.push_back(reason.node);
      roles.emplace_back(to_string(reason.role));
      labels.push_back(reason.label);
      given.emplace_back(reason.given);
      weights.emplace_back(reason.weight);
      hops.emplace_back(reason.hops);
      toward.push_back(reason.toward.value_or(-1));
    }
    add_node_column(table, "node", std::move(nodes),
                    "The id of a node, which has a row for each of its roles");
    table.add("role", std::move(roles),
              "explained; for or against, a given label of the same or another class; similar, a "
              "given label with like features; neighbour; or path, on the way from a label");
    table.add("label", std::move(labels), "Its class, if it has one")
        .coded(problem_.labelling.names);
    table.add("given", std::move(given), "Whether that was given");
    table.add("weight", std::move(weights),
              "A label's share of the diffusion at the explained node, the likeness of features "
              "up to 1, or a neighbour's share of the edges' weight");
    table.add("hops", std::move(hops), "The edges on its strongest way to the explained node");
    add_node_column(table, "toward", std::move(toward), "The next node on that way");
  }

  void figures(Entries& report) const override {
    const auto name = [&](std::int32_t label) {
      return label == kUnlabelled ? Value() : Value(problem_.labelling.names[label]);
    };
    List evidence;
    for (const ClassEvidence& one : result_.evidence) {
      evidence.emplace_back(Record{{"label", name(one.label)},
                                   {"given", one.given},
                                   {"weight", one.weight},
                                   {"neighbours", one.neighbours},
                                   {"edge_share", one.edge_share}});
    }
    report.add("node", names_.bipartite() ? names_.title(problem_.node) : node_,
               "The node that is explained");
    report.add("label", name(result_.label), "Its class, or null");
    report.add("node_status", node_status(), "given, inferred, uncertain or unreached");
    report.add("confidence", result_.confidence, "Its confidence, or null if the result has none");
    report.add("evidence", std::move(evidence),
               "For each class that has any: its `label`, how many of its labels are `given` on "
               "other nodes of the component and their `weight`, and its `neighbours` and their "
               "`edge_share`");
    report
        .add("feature_weight", result_.features.value_or(FeatureUse()).weight,
             "After labelling with features: their weight, from 0 to 1, against the graph's")
        .when(result_.features.has_value());
    report.add("explanation", text_, "The summary in words");
    report.add("iterations", result_.iterations, "The solvers' iterations");
  }

  void read(Call& call) override {
    Features features = features_.read(call, device_kind());
    names_ = call.names();
    const std::optional<Node> node = names_.find(node_, side_);
    if (!node) {
      throw InputError(fmt::format(
          "{}: the {} '{}' is not in the graph", options["node"].name,
          names_.bipartite() || side_ == NodeSide::kTarget ? to_string(side_) : "node", node_));
    }
    problem_ = {read_label_problem(call, labels_, std::move(features)), *node};
    if (earlier_.given()) take_result(read_result(call));
  }

  [[nodiscard]] Predictions read_result(Call& call) const {
    if (earlier_.supply) return supplied_predictions(earlier_);
    const NamedPredictions read =
        told(call, "result", [&](Readings* log) { return read_predictions(earlier_.path, log); });
    for (const std::string& warning : read.warnings) call.warn(warning);
    if (!read.names.find(node_, side_)) {
      throw InputError(fmt::format("{}: the node '{}' is not listed", earlier_.path, node_));
    }
    return read.onto(names_);
  }

  /// Numbers the result's classes as the given labels do.
  void take_result(Predictions predicted) {
    std::map<std::string_view, std::int32_t> place_of;
    for (const std::string& name : problem_.labelling.names)
      place_of.emplace(name, place_of.size());
    std::vector<std::int32_t> places;
    for (const std::string& name : predicted.labels.classes) {
      if (!place_of.contains(name)) {
        throw InputError(fmt::format("{}: no given label has its class '{}', so it is not theirs",
                                     name_of(earlier_, "result"), name));
      }
      places.push_back(place_of[name]);
    }
    problem_.result = std::move(predicted.labels.of_node);
    for (std::int32_t& label : problem_.result) label = label < 0 ? kUnlabelled : places.at(label);
    if (!predicted.confidence.empty()) confidence_ = predicted.confidence.at(problem_.node);
    uncertain_ = !predicted.uncertain.empty() && predicted.uncertain.at(problem_.node) != 0;
  }

  [[nodiscard]] JobShape shape(const Graph& graph) const override {
    // Embedding the features takes much of what labelling with them does.
    if (earlier_.given() && problem_.labelling.features.empty()) return ExplainShape();
    return ExplainShape{
        (dry_run_ ? LabelShape::surveyed : LabelShape::of)(graph, problem_.labelling, {})};
  }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    chosen_.control = call.control();
    result_ = explain(graph, problem_, chosen_);
    if (confidence_)
      result_.confidence = result_.node_status == NodeStatus::kGiven ? 1 : confidence_;
    text_ = explanation_text(result_, node_status(), names_, problem_.labelling.names);
    return Solved::of(result_);
  }

  /// A batch has a line for each job.
  [[nodiscard]] std::string summary(const Call& call) const override {
    return call.shared() ? text_.substr(0, text_.find('\n')) : text_;
  }

  [[nodiscard]] std::string_view node_status() const {
    const bool inferred = result_.node_status == NodeStatus::kInferred;
    return inferred && uncertain_ ? "uncertain" : to_string(result_.node_status);
  }

  /// In memory the column is a list, with null for no node.
  void add_node_column(Entries& table, std::string_view name, std::vector<Node> nodes,
                       std::string_view help) const {
    if (options.with_files()) {
      table.add(name, std::move(nodes), help).of_nodes = true;
      return;
    }
    List numbers;
    for (const Node node : nodes) numbers.push_back(node < 0 ? Value() : Value(node));
    table.add(name, std::move(numbers), help);
  }

  File labels_;
  File earlier_;
  FeatureInput features_;
  std::string node_;
  NodeSide side_ = NodeSide::kSource;
  NodeNames names_;
  ExplainOptions chosen_;
  ExplainProblem problem_;
  std::optional<double> confidence_;  ///< These two are what the earlier result says of the node.
  bool uncertain_ = false;
  ExplainResult result_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Definition> make_explain_task() { return std::make_unique<ExplainTask>(); }

}  // namespace tgc::tasks
