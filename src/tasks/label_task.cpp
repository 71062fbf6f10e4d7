// label: a class for every node, from a few labels.
#include <fmt/format.h>

#include "src/tasks/label_input.hpp"
#include "src/tasks/label_start.hpp"
#include "src/tasks/label_trust.hpp"
#include "src/tasks/labelling_result.hpp"
#include "src/tasks/run/feature_input.hpp"
#include "src/tasks/run/solver_task.hpp"

namespace tgc::tasks {
namespace {

/// In memory, the sizes are a record of `counts`, which is true or false, and the `listed` ones.
ClassSizes read_sizes(Call& call, const File& input, std::span<const std::string> classes) {
  if (!input.given()) return {};
  if (!input.supply) {
    return told(call, "class_sizes",
                [&](Readings* log) { return read_class_sizes(input.path, classes, log); });
  }
  const Value given = input.supply();
  ClassSizes sizes;
  if (given.find("counts").is_true()) sizes.unit = ClassSizes::Unit::kCounts;
  for (const Value& size : given.find("listed").list()) {
    sizes.listed.push_back({static_cast<std::int32_t>(size.find("label").number()),
                            size.find("low").number(), size.find("high").number()});
  }
  return sizes;
}

class LabelTask final : public SolverTask {
  [[nodiscard]] About about() const override {
    return {"label", "Label every node from a few labels, for any number of classes",
            "tgc label edges.csv --labels labels.csv --holdout 0.2 -o result.csv"};
  }

  void declare_own() override {
    options.input("--labels", labels_, "Rows of node,label for the known nodes").require();
    options.add("--method", &chosen_.method, "How to label").one_of(label_methods());
    features_.declare(options).only_for("method", {"auto"});
    options
        .choice("--laplacian", chosen_.laplacian, {"normalized", "combinatorial"},
                "Which Laplacian")
        .only_for("method", {"spreading"});
    options.add("--alpha", &chosen_.alpha, "How far labels travel")
        .at_most(1)
        .only_for("method", {"spreading"});
    options.add("--mu", &chosen_.mu, "The price of a cut edge (default: 0.25 / the largest degree)")
        .only_for("method", {"cut"});
    options
        .add("--eigenvectors", &chosen_.eigenvectors,
             "How many to use (default: a fifth of the labels for eigenmap, and 80 for sgt)")
        .only_for("method", {"eigenmap", "sgt"});
    options.input(
        "--class-sizes", sizes_,
        "Rows of label,size or label,low,high, as shares or counts, for the result to meet");
    options
        .add("--holdout", &chosen_.holdout,
             "Estimate and bound the error by a second run without this share of the labels")
        .at_most(1);
    options.add("--delta", &chosen_.delta, "The chance that the holdout's bound is wrong")
        .at_most(1);
    trust_.declare(options, chosen_);
    start_.declare(options);
  }

  void check_own() override {
    trust_.check(options, chosen_);
    start_.check();
  }

  void columns(Entries& table) const override {
    labelling_columns(table, result_, problem_.names,
                      "For auto, the probability that the class is right; otherwise only a rank");
  }

  void figures(Entries& report) const override {
    const Holdout holdout = result_.holdout.value_or(Holdout());
    report.add("iterations", result_.iterations, "The solvers' iterations");
    report.add("gap", result_.gap, "For auto: the gap to which its last cut was solved")
        .when(result_.gap.has_value());
    const FeatureUse use = result_.features.value_or(FeatureUse());
    report
        .add("features",
             Record{{"weight", use.weight},
                    {"smoothed", use.smoothed},
                    {"held_out", use.held_out},
                    {"dimensions", use.dimensions}},
             "With features: their `weight`, from 0 to 1, against the graph's; the part of it that "
             "went to them once `smoothed` over the edges; the labels that were `held_out` to try "
             "it; and the "
             "`dimensions` to which they were reduced")
        .when(result_.features.has_value());
    labelling_figures(report, result_, problem_.names, result_.sizes);
    LabelTrust::figures(report, result_, chosen_, problem_.names);
    start_.figures(report, result_);
    report
        .add("holdout",
             Record{{"held_out", holdout.held_out},
                    {"wrong", holdout.wrong},
                    {"unlabelled", holdout.unlabelled},
                    {"accuracy", 1 - holdout.error},
                    {"error", holdout.error},
                    {"error_bound", holdout.error_bound}},
             "How many labels were `held_out` and then `wrong`, the `accuracy` and `error` on "
             "those, and an `error_bound` as a share of the `unlabelled` nodes")
        .when(result_.holdout.has_value());
  }

  void read(Call& call) override {
    problem_ = read_label_problem(call, labels_, features_.read(call, device_kind()));
    problem_.sizes = read_sizes(call, sizes_, problem_.names);
    chosen_.start = start_.read(call, problem_.names);
  }

  [[nodiscard]] JobShape shape(const Graph& graph) const override {
    return (dry_run_ ? LabelShape::surveyed : LabelShape::of)(graph, problem_, chosen_);
  }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    chosen_.seed = seed_;
    chosen_.control = call.control();
    result_ = label(graph, problem_, chosen_);
    call.report["input/labelled"] = result_.given;
    return Solved::of(result_);
  }

  void write_more(Call& call) override {
    trust_.write(call, result_, problem_.names);
    start_.write(call, result_);
  }

  [[nodiscard]] std::string summary(const Call& call) const override {
    std::string text =
        fmt::format("{} classes; {}; {} on {}, {:.2f} s", problem_.classes, status_counts(result_),
                    chosen_.method, result_.device.kind, call.elapsed());
    if (!problem_.features.empty()) {
      text += fmt::format("; {} features", problem_.features.rows().dimensions());
      if (const std::optional<FeatureUse>& use = result_.features) {
        text += fmt::format(" with weight {:.2f}", use->weight);
      }
      if (result_.changes && result_.changes->local) text += ", which an update does not use";
      text += features_.remarks();
    }
    if (const std::optional<Holdout>& holdout = result_.holdout) {
      text += fmt::format(
          "; {} of {} held-out labels wrong, so the error is about {:.1f}%, and at most {:.1f}% "
          "with confidence {:g}",
          holdout->wrong, holdout->held_out, 100 * holdout->error, 100 * holdout->error_bound,
          1 - chosen_.delta);
    }
    return text + LabelTrust::remarks(result_, problem_.names) + LabelStart::remarks(result_);
  }

  File labels_;
  File sizes_;
  FeatureInput features_;
  LabelTrust trust_;
  LabelStart start_;
  LabelOptions chosen_;
  LabelProblem problem_;
  LabelResult result_;
};

}  // namespace

std::unique_ptr<Definition> make_label_task() { return std::make_unique<LabelTask>(); }

}  // namespace tgc::tasks
