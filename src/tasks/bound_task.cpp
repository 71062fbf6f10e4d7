// bound: error bounds over a range of margins.
#include <fmt/format.h>

#include <algorithm>

#include "src/tasks/run/solver_task.hpp"
#include "src/tasks/run/write_table.hpp"
#include "src/tasks/two_classes.hpp"
#include "tgc/bound.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

void add_mistakes(Entries& row, Node mistakes, double training_error) {
  row.add("mistakes", mistakes, "The given labels that the best labelling found gets wrong");
  row.add("training_error", training_error, "Their share of the given labels");
}

void add_error_bound(Entries& row, const ErrorBound& error) {
  row.add("log_cardinality", error.log_cardinality,
          "The logarithm of a bound on the number of labellings with that margin");
  row.add("bound", error.bound, "The bound on the share of all nodes that are wrong");
  row.add("vacuous", error.vacuous, "Whether it allows every unlabelled node to be wrong");
}

Entries theorem_row(const SpectralBound& theorem) {
  Entries row;
  row.add("threshold", theorem.threshold, "The eigenvalues up to this are counted");
  row.add("counting", to_string(theorem.counting),
          "counted; or, when the count is taken as the number of nodes, past-largest, hopeless or "
          "gave-up");
  row.add("eigenvalues", theorem.dimension, "That count, which bounds the VC dimension");
  add_error_bound(row, theorem);
  return row;
}

Entries row_of(const MarginBound& margin) {
  Entries row;
  row.add("margin", margin.margin, "The margin. Rows are by falling margin");
  row.add("budget", margin.budget, "The most total variation that it allows");
  row.add("variation", margin.variation, "The total variation of the best labelling found");
  add_mistakes(row, margin.mistakes, margin.training_error);
  for (Entry& entry : theorem_row(margin.corrected)) row.push_back(std::move(entry));
  for (Entry& entry : theorem_row(margin.printed)) {
    row.add("printed_" + entry.name, std::move(entry.value),
            "The same by the theorem as the paper prints it");
  }
  row.add("printed_undivided", margin.printed_undivided,
          "That bound with the mistakes not divided by the number of labels");
  return row;
}

Entries row_of(const CapacityBound& margin) {
  Entries row;
  row.add("margin", margin.margin, "The margin. Rows are by falling margin");
  row.add("labellings", margin.labellings, "With capacity: how many labellings have that margin");
  add_mistakes(row, margin.mistakes, margin.training_error);
  row.add("capacity", margin.error.dimension, "With capacity: their VC dimension");
  add_error_bound(row, margin.error);
  return row;
}

class BoundTask final : public SolverTask {
  [[nodiscard]] About about() const override {
    return {"bound", "Bound the error of cuts over a range of margins, and choose the best",
            "tgc bound edges.csv --labels labels.csv -o bounds.csv --labelling result.csv"};
  }

  void declare_own() override {
    options
        .input("--labels", classes_.labels, "Rows of node,label for a uniform sample of the nodes")
        .require();
    classes_.declare_positive(options);
    options.add("--delta", &chosen_.delta, "The chance that any of the bounds fails").at_most(1);
    options.add("--steps", &chosen_.steps, "How many margins the default grid has")
        .at_most(kMostMargins);
    options.add("--margins", &chosen_.margins, "Try these margins instead, as in 0.1,0.2,0.3");
    options.add("--budgets", &chosen_.budgets, "Try these budgets of total variation instead");
    options.add("--max-eigenvalues", &chosen_.max_eigenvalues,
                "The most eigenvalues to compute on a large graph");
    options.add("--capacity", &capacity_,
                fmt::format("Use a margin at every node and the exact kingdom capacity, on at most "
                            "{} nodes",
                            kMostCapacityNodes));
    if (!options.with_files()) return;
    options.output("--labelling", labelling_, "Write node,label for the chosen margin");
  }

  void check_own() override {
    Option& steps = options["steps"];
    const std::string& budgets = options["budgets"].name;
    if (capacity_ && !chosen_.budgets.empty()) {
      throw UsageError(fmt::format("{} takes node margins, which have no {}",
                                   options["capacity"].name, budgets));
    }
    if (chosen_.margins.empty() && chosen_.budgets.empty()) return;
    steps.leave_unused();
    if (!steps.is_given()) return;
    throw UsageError(fmt::format("give {}, or {} and {}, not both", steps.name,
                                 options["margins"].name, budgets));
  }

  void columns(Entries& table) const override {
    if (rows_.empty()) {
      table = row_of(MarginBound());
      for (Entry& entry : row_of(CapacityBound())) table.push_back(std::move(entry));
    } else {
      table = rows_.front();
    }
    for (std::size_t column = 0; column < table.size(); ++column) {
      table[column].value = List();
      for (const Entries& row : rows_) table[column].value.append(row[column].value);
    }
    List is_best(rows_.size(), false);
    if (!rows_.empty()) is_best[best_] = true;
    table.add("chosen", std::move(is_best), "true in the row with the least bound");
  }

  void figures(Entries& report) const override {
    classes_.figures(report);
    report.add("eigenvalues_computed", eigenvalues_, "How many eigenvalues were computed")
        .when(!capacity_);
    report.add("margins", std::ssize(rows_), "How many margins were tried");
    report.add("vacuous", best_row_.find("vacuous"), "Whether every bound is vacuous");
    report.add("chosen", best_row_, "The columns of the chosen row");
  }

  void read(Call& call) override {
    classes_.read(call);
    const std::vector<double> costs = std::move(classes_.problem.costs);
    known_.assign(costs.begin(), costs.end());
  }

  [[nodiscard]] PreparedGraph prepare(Call& call) const override {
    return capacity_ ? PreparedGraph(call.input.graph, DeviceKind::kCpu)
                     : SolverTask::prepare(call);
  }

  [[nodiscard]] JobShape shape(const Graph& /*graph*/) const override {
    const auto labelled = static_cast<Node>(std::ssize(known_) - std::ranges::count(known_, 0));
    return BoundShape{chosen_.max_eigenvalues, labelled, capacity_};
  }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    Solved solved;
    if (capacity_) {
      const CapacityResult result = capacity_bound(
          graph.graph(), known_, {chosen_.delta, chosen_.margins, chosen_.steps, call.control()});
      solved = {result.status, graph.device(), {.solve = call.end_phase("solve")}, {}};
      take(result);
    } else {
      chosen_.seed = seed_;
      chosen_.control = call.control();
      const BoundResult result = bound(graph, known_, chosen_);
      solved = Solved::of(result);
      eigenvalues_ = result.eigenvalues;
      take(result);
    }
    if (vacuous()) {
      solved.warnings.emplace_back(
          "every bound is vacuous: each allows all the unlabelled nodes to be wrong, so none is a "
          "reason to choose its margin");
    }
    return solved;
  }

  template <class Result>
  void take(const Result& result) {
    for (const auto& margin : result.margins) rows_.push_back(row_of(margin));
    best_ = result.chosen;
    for (const Entry& entry : rows_[best_]) best_row_[entry.name] = entry.value;
    signs_ = result.labels;
  }

  void write_more(Call& call) override {
    Entries table;
    table.add_nodes();
    Entry& labels = classes_.label_column(table, std::move(signs_), "");
    call.write_rows(labelling_,
                    [&](io::TableWriter& out) { write_table(out, table, call.names()); });
    call.keep("codes", std::move(labels.value));
  }

  [[nodiscard]] std::string summary(const Call& /*call*/) const override {
    const double least = best_row_.find("bound").number();
    const std::string choice = fmt::format("margin {:.6g} of {} tried, training error {:.3g}",
                                           best_row_.find("margin").number(), rows_.size(),
                                           best_row_.find("training_error").number());
    if (vacuous()) return fmt::format("vacuous; the least bound is {:.3g}, at {}", least, choice);
    return fmt::format("error at most {:.3g}{} with probability {:.9g}; {}", least,
                       least >= 0.5 ? " (no better than a guess)" : "", 1 - chosen_.delta, choice);
  }

  [[nodiscard]] bool vacuous() const { return best_row_.find("vacuous").is_true(); }

  TwoClasses classes_;
  BoundOptions chosen_;
  bool capacity_ = false;
  File labelling_;
  std::vector<std::int8_t> known_;

  std::vector<Entries> rows_;
  std::size_t best_ = 0;
  Value best_row_;
  std::vector<std::int8_t> signs_;
  Node eigenvalues_ = 0;
};

}  // namespace

std::unique_ptr<Definition> make_bound_task() { return std::make_unique<BoundTask>(); }

}  // namespace tgc::tasks
