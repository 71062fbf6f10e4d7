// expand: one class, grown from its positive examples.
#include <fmt/format.h>

#include "src/tasks/labelling_result.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"
#include "tgc/expand.hpp"
#include "tgc/naming.hpp"

namespace tgc::tasks {
namespace {

class ExpandTask final : public SolverTask {
  [[nodiscard]] About about() const override {
    return {"expand", "Grow one class from its positive examples, down to a single one",
            "tgc expand edges.csv --labels examples.csv --balance 0.9 -o result.csv"};
  }

  void declare_own() override {
    options.input("--labels", labels_, "Rows of node,label for the examples, all of one class")
        .require();
    options.add("--balance", &problem_.balance, "The least share of all nodes outside the class")
        .at_most(1)
        .require();
  }

  void columns(Entries& table) const override {
    labelling_columns(table, result_, classes_,
                      "From 0 to 1. It ranks nodes, and is no probability");
  }

  void figures(Entries& report) const override {
    report.add("iterations", result_.iterations, "The solvers' iterations");
    report.add("cap", result_.cap, "The most nodes that the balance allows the class");
    report.add("cut", result_.cut, "The weight of the edges that leave the class");
    report.add("normalized_cut", result_.normalized_cut, "The normalized cut of the class");
    labelling_figures(report, result_, classes_);
  }

  void read(Call& call) override {
    const Labels known = read_labels(call, labels_);
    const std::string source = name_of(labels_, "labels");
    if (known.classes.empty()) throw InputError(source + ": no node has a label");
    if (known.classes.size() > 1) {
      throw InputError(
          fmt::format("{}: expand grows one class, but there are {}; keep one, or use `tgc label`",
                      source, known.classes.size()));
    }
    classes_ = {name_of_rest(known.classes[0]), known.classes[0]};
    for (Node node = 0; node < std::ssize(known.of_node); ++node) {
      if (known.of_node[node] != kUnlabelled) problem_.examples.push_back(node);
    }
    call.report["input/classes"] = 1;
  }

  [[nodiscard]] JobShape shape(const Graph& /*graph*/) const override { return ExpandShape(); }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    result_ = expand(graph, problem_, {call.control()});
    call.report["input/labelled"] = result_.given;
    return Solved::of(result_);
  }

  [[nodiscard]] std::string summary(const Call& call) const override {
    return fmt::format("{} nodes '{}' of at most {}; {}; normalized cut {:.3g}; on {}, {:.2f} s",
                       result_.class_counts[1], classes_[1], result_.cap, status_counts(result_),
                       result_.normalized_cut, result_.device.kind, call.elapsed());
  }

  File labels_;
  std::vector<std::string> classes_;
  ExpandProblem problem_;
  ExpandResult result_;
};

}  // namespace

std::unique_ptr<Definition> make_expand_task() { return std::make_unique<ExpandTask>(); }

}  // namespace tgc::tasks
