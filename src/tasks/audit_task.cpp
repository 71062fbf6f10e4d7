// audit: the given labels that are most likely to be wrong.
#include <fmt/format.h>

#include "src/tasks/label_input.hpp"
#include "src/tasks/run/feature_input.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/audit.hpp"

namespace tgc::tasks {
namespace {

class AuditTask final : public SolverTask {
  [[nodiscard]] About about() const override {
    return {"audit", "Rank the given labels by how likely they are to be wrong",
            "tgc audit edges.csv --labels labels.csv -o suspects.csv"};
  }

  void declare_own() override {
    options.input("--labels", labels_, "Rows of node,label for the known nodes").require();
    features_.declare(options);
    options.add("--folds", &chosen_.folds,
                "The parts in which the labels are hidden, each for one labelling (default: 10 on "
                "a small graph, and 2 on a large one)");
  }

  template <class Member>
  [[nodiscard]] std::vector<Member> each(Member AuditedLabel::*member) const {
    std::vector<Member> values;
    values.reserve(result_.labels.size());
    for (const AuditedLabel& label : result_.labels) values.push_back(label.*member);
    return values;
  }

  void columns(Entries& table) const override {
    table.add_nodes(each(&AuditedLabel::node));
    table.add("given", each(&AuditedLabel::given), "Its label").coded(problem_.names);
    table
        .add("suggested", each(&AuditedLabel::suggested),
             "The class that the other labels make likeliest; empty if it could not be checked")
        .coded(problem_.names);
    table.add("score", each(&AuditedLabel::score),
              "The chance that the label is wrong, if a tenth of all are; the rows fall by it");
  }

  void figures(Entries& report) const override {
    report.add("iterations", result_.iterations, "The solvers' iterations");
    report.add("folds", result_.folds, "The labellings that were run");
    report.add("given", std::ssize(result_.labels), "The number of labels");
    report.add("suspect", result_.suspect, "Those with a score above one half");
    report.add("unchecked", result_.unchecked, "Those that could not be checked");
  }

  void read(Call& call) override {
    problem_ = read_label_problem(call, labels_, features_.read(call, device_kind()));
  }

  [[nodiscard]] JobShape shape(const Graph& graph) const override {
    // Hiding labels can make a graph long, as a holdout can.
    return LabelShape::of(graph, problem_, {.holdout = 0.5, .top = 1});
  }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    chosen_.seed = seed_;
    chosen_.control = call.control();
    result_ = audit(graph, problem_, chosen_);
    call.report["input/labelled"] = std::ssize(result_.labels);
    return Solved::of(result_);
  }

  [[nodiscard]] std::string summary(const Call& call) const override {
    return fmt::format("{} of {} labels are more likely wrong than right; {} folds on {}, {:.2f} s",
                       result_.suspect, result_.labels.size(), result_.folds, result_.device.kind,
                       call.elapsed());
  }

  File labels_;
  FeatureInput features_;
  AuditOptions chosen_;
  LabelProblem problem_;
  AuditResult result_;
};

}  // namespace

std::unique_ptr<Definition> make_audit_task() { return std::make_unique<AuditTask>(); }

}  // namespace tgc::tasks
