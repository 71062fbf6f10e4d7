// suggest: the nodes that are most worth labelling next.
#include <fmt/format.h>

#include "src/tasks/run/feature_input.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"
#include "tgc/suggest.hpp"

namespace tgc::tasks {
namespace {

class SuggestTask final : public SolverTask {
  [[nodiscard]] About about() const override {
    return {"suggest", "Choose the nodes to label next, from some labels or from none",
            "tgc suggest edges.csv -n 2 --labels labels.csv -o next.csv"};
  }

  void declare_own() override {
    options.add("-n", &count_, "How many nodes to choose").require();
    options.input("--labels", labels_, "Rows of node,label for the known nodes, if there are any");
    features_.declare(options);
  }

  void check_own() override {
    if (count_ == 0) throw UsageError(options["n"].name + " must be at least 1");
  }

  void columns(Entries& table) const override {
    table.add_nodes(result_.nodes);
    table.add("score", result_.scores,
              "What it adds to the labels and to the rows above it, from 0 to 1; the rows fall by "
              "it");
  }

  void figures(Entries& report) const override {
    report.add("given", result_.given, "The number of labels");
    report.add("suggested", std::ssize(result_.nodes), "The number of rows");
    report.add("drawn", result_.drawn,
               "The last so many were drawn at random, with a preference for high degrees");
  }

  void read(Call& call) override {
    problem_ = {.count = count_, .features = features_.read(call, device_kind())};
    Labels known = labels_.given() ? read_labels(call, labels_) : Labels();
    call.report["input/classes"] = std::ssize(known.classes);
    problem_.labels = std::move(known.of_node);
  }

  [[nodiscard]] JobShape shape(const Graph& /*graph*/) const override {
    return SuggestShape::of(problem_);
  }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    result_ = suggest(graph, problem_, {seed_, call.control()});
    call.report["input/labelled"] = result_.given;
    return Solved::of(result_);
  }

  [[nodiscard]] std::string summary(const Call& call) const override {
    std::string text = fmt::format("{} to label", result_.nodes.size());
    if (result_.drawn > 0) text += fmt::format(", {} of them drawn at random", result_.drawn);
    text += fmt::format("; {} given; on {}, {:.2f} s", result_.given, result_.device.kind,
                        call.elapsed());
    if (problem_.features.empty()) return text;
    return fmt::format("{}; {} features{}", text, problem_.features.rows().dimensions(),
                       features_.remarks());
  }

  Node count_ = 0;
  File labels_;
  FeatureInput features_;
  SuggestProblem problem_;
  SuggestResult result_;
};

}  // namespace

std::unique_ptr<Definition> make_suggest_task() { return std::make_unique<SuggestTask>(); }

}  // namespace tgc::tasks
