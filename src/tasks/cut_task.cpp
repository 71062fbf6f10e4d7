// cut: the two-class cut, with its certificate.
#include <fmt/format.h>

#include <algorithm>

#include "src/io/write/graph_tables.hpp"
#include "src/tasks/run/admission.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "src/tasks/two_classes.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

class CutTask final : public SolverTask, public CutSteps {
  [[nodiscard]] About about() const override {
    return {"cut", "Split the nodes in two by the cheapest cut, and prove how close it is",
            "tgc cut edges.csv --labels labels.csv --mu 0.01 -o result.csv --flows flows.csv "
            "--report cut.json"};
  }

  void declare_own() override {
    classes_.declare(options);
    options.choice(
        "--solver", chosen_.solver, {"auto", "pdlp", "flow"},
        "The first-order method with shrinking, exact max-flow, or a choice between them");
    options.add("--tol", &chosen_.tol, "The gap to reach; 0 is exact");
    options.add("--max-iterations", &chosen_.max_iterations,
                "Stop after this many, with the best result so far");
    if (options.with_files()) {
      options.output("--flows", flows_,
                     "Write source,target,flow, which proves the lower bound to `tgc verify`");
    } else {
      options.add("--flows", &chosen_.flows, "Return the flows, which `verify` needs");
    }
    options.input("--start-result", start_result_,
                  "Warm start from the labels of an earlier result");
    options.input("--start-flows", start_flows_, "Warm start from earlier flows");
  }

  void check_own() override { classes_.check(); }

  void columns(Entries& table) const override {
    std::vector<std::int8_t> signs = result_.labels;
    signs.resize(result_.values.size());
    table.add_nodes();
    classes_.label_column(table, std::move(signs),
                          "Its class, which is empty if no labelling met the constraints");
    table.add("value", constrained() ? Value(result_.relaxed) : Value(result_.values),
              "The relaxed q, from -1 to 1");
    table.add("multiplier", result_.multipliers.nodes, "With a node margin: the node's multiplier")
        .when(!result_.multipliers.nodes.empty());
  }

  void figures(Entries& report) const override {
    List history;
    for (const Progress& check : result_.history) history.push_back(describe(check));
    classes_.figures(report);
    report.add("solver", result_.solver, "What ran, such as pdlp, flow or pdlp+flow");
    report.add("mu", result_.mu, "The price of a cut edge");
    report.add("objective", result_.objective, "-c'q + mu TV(q) of the labels");
    report.add("relaxed_objective", result_.relaxed_objective, "The same for the relaxed values");
    report.add("lower_bound", result_.lower_bound, "No labelling has a smaller objective");
    report.add("gap", infeasible() ? Value() : result_.gap,
               "(objective - lower_bound) / (objective + the sum of all abs(c)). With constraints "
               "it is that of the relaxed objective");
    report.add("iterations", result_.iterations, "The steps of the first-order method");
    report.add("shrinks", result_.shrinks,
               "How often its flows fixed nodes and shrank the problem");
    report.add("remainder", result_.remainder, "The nodes that shrinking left to max-flow");
    report.add("positive_nodes", std::ranges::count(result_.labels, 1),
               "The positive class's size");
    report.add("collapsed", result_.collapsed,
               "Whether one class has little more than its own labelled nodes");
    report.add("workspace_bytes", result_.workspace_bytes, "The most that the solver held");
    report.add("history", std::move(history),
               "The `stage`, `iterations`, `seconds`, `objective`, `lower_bound` and `gap` at each "
               "check");
    constraint_figures(report);
  }

  void constraint_figures(Entries& report) const {
    const std::vector<LinearRow>& rows = classes_.problem.constraints.rows;
    const Multipliers& multipliers = result_.multipliers;
    const bool solved = constrained() && !infeasible();
    List prices;
    for (std::size_t row = 0; row < multipliers.rows.size(); ++row) {
      prices.emplace_back(Record{{"row", rows[row].name}, {"value", multipliers.rows[row]}});
    }
    Value conflict;
    if (result_.conflict.node >= 0) conflict["node"] = conflict_node_;
    conflict["reason"] = result_.conflict.reason;
    conflict["rows"] = List();
    for (const Offset row : result_.conflict.rows) conflict["rows"].append(rows[row].name);

    report
        .add("labelling_found", !result_.labels.empty(),
             "With constraints: whether some rounding met them")
        .when(solved);
    report.add("violation", result_.violation, "By how much the relaxed values break a constraint")
        .when(solved);
    report
        .add(
            "multipliers",
            Record{
                {"budget", multipliers.budget}, {"balance", multipliers.balance}, {"rows", prices}},
            "The multipliers of the `budget`, the `balance` and the `rows`")
        .when(solved);
    report
        .add("conflict", std::move(conflict),
             "For an infeasible problem: the `reason`, and the `rows` or the `node` to blame")
        .when(infeasible());
  }

  void read(Call& call) override {
    classes_.read(call);
    start_values_ = read_start_values(call);
    if (!start_flows_.given()) return;
    start_flow_values_ = start_flows_.supply
                             ? start_flows_.supply().take_numbers<double>()
                             : told(call, "start_flows", [&](Readings* log) {
                                 return read_flows(start_flows_.path, call.input, log);
                               });
  }

  /// A node that the earlier result does not place starts undecided.
  [[nodiscard]] std::vector<float> read_start_values(Call& call) const {
    if (start_result_.supply) return start_result_.supply().take_numbers<float>();
    if (!start_result_.given()) return {};
    const Sides& sides = classes_.sides;
    const Labels earlier = read_labels(call, start_result_, "start_result");
    for (const std::string& label : earlier.classes) {
      if (label == sides.positive || label == sides.negative) continue;
      throw InputError(fmt::format("{}: the label '{}' is neither '{}' nor '{}'",
                                   start_result_.path, label, sides.positive, sides.negative));
    }
    const std::vector<std::int8_t> labels = sides.of(earlier);
    return {labels.begin(), labels.end()};
  }

  [[nodiscard]] JobShape shape(const Graph& /*graph*/) const override {
    return CutShape::of(classes_.problem, cut_options());
  }

  [[nodiscard]] CutOptions cut_options() const override {
    CutOptions chosen = chosen_;
    chosen.flows = chosen.flows || flows_.given();
    chosen.control.time_limit = time_limit_.value_or(kForever);
    return chosen;
  }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    CutOptions chosen = cut_options();
    chosen.start_values = start_values_;
    chosen.start_flows = start_flow_values_;
    chosen.control = call.control();
    return take(call, cut(graph, classes_.problem, chosen));
  }

  CutInput pose(Call& call) override {
    call.check();
    read_all(call);
    admit(call, prepare(call), shape(call.input.graph), false);
    CutProblem& problem = classes_.problem;
    return {{std::move(problem.costs), problem.mu, problem.constraints},
            std::move(start_values_),
            std::move(start_flow_values_)};
  }

  Outcome conclude(Call& call, CutResult result) override {
    return SolverTask::conclude(call, take(call, std::move(result)));
  }

  Solved take(Call& call, CutResult result) {
    result_ = std::move(result);
    classes_.problem.mu = result_.mu;
    Conflict& conflict = result_.conflict;
    if (conflict.node >= 0) {
      conflict_node_ = call.names().title(conflict.node);
      conflict.reason += fmt::format("; node '{}' has that degree", conflict_node_);
    }
    call.keep("conflict_rows", List(conflict.rows.begin(), conflict.rows.end()));
    return Solved::of(result_);
  }

  void write_more(Call& call) override {
    call.write_rows(flows_, [&](io::TableWriter& out) {
      write_flows(out, call.input.graph, call.names(), result_.flows);
    });
    if (chosen_.flows) call.keep("flows", std::move(result_.flows));
    call.keep("multipliers/budget", result_.multipliers.budget);
    call.keep("multipliers/balance", result_.multipliers.balance);
    call.keep("multipliers/nodes", std::move(result_.multipliers.nodes));
    call.keep("multipliers/rows", std::move(result_.multipliers.rows));
  }

  [[nodiscard]] std::string summary(const Call& call) const override {
    if (infeasible()) return result_.conflict.reason;
    const auto positives = std::ranges::count(result_.labels, 1);
    std::string found =
        result_.labels.empty()
            ? "no labelling"
            : fmt::format("{} nodes '{}', {} '{}'; objective {:.9g}", positives,
                          classes_.sides.positive, std::ssize(result_.labels) - positives,
                          classes_.sides.negative, result_.objective);
    if (!result_.relaxed.empty())
      found += fmt::format(", relaxed {:.9g}", result_.relaxed_objective);
    return fmt::format("{}, gap {:.2g}; {} on {}, {} iterations, {:.2f} s", found, result_.gap,
                       result_.solver, result_.device.kind, result_.iterations, call.elapsed());
  }

  [[nodiscard]] bool constrained() const { return classes_.problem.constraints.any(); }
  [[nodiscard]] bool infeasible() const { return result_.status == Status::kInfeasible; }

  TwoClasses classes_;
  File flows_;
  File start_result_;
  File start_flows_;
  CutOptions chosen_;
  std::vector<float> start_values_;
  std::vector<double> start_flow_values_;
  CutResult result_;
  std::string conflict_node_;
};

}  // namespace

Value describe(const Progress& check) {
  return Record{{"stage", check.stage},
                {"iterations", check.iterations},
                {"seconds", check.seconds},
                {"objective", check.objective},
                {"lower_bound", check.lower_bound},
                {"gap", check.gap},
                {"share", check.share}};
}

std::unique_ptr<Definition> make_cut_task() { return std::make_unique<CutTask>(); }

}  // namespace tgc::tasks
