// score: compares a result with the truth.
#include <fmt/format.h>

#include <algorithm>

#include "src/tasks/run/prediction_input.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "src/tasks/run/write_table.hpp"
#include "tgc/error.hpp"
#include "tgc/score.hpp"

namespace tgc::tasks {
namespace {

/// In memory the input is a record of the `classes`, and the arrays `nodes`, `codes` and `values`.
Probabilities supplied_probabilities(const File& input) {
  if (!input.supply) return {};
  Value given = input.supply();
  Probabilities table{{},
                      given["nodes"].take_numbers<Node>(),
                      given["codes"].take_numbers<std::int32_t>(),
                      given["values"].take_numbers<double>()};
  for (const Value& name : given["classes"].list()) table.classes.push_back(name.text());
  return table;
}

/// What is known of the same nodes.
struct Compared {
  Predictions predicted;
  Labels truth;
  Labels given = {};
  Probabilities probabilities = {};
};

class ScoreTask final : public Definition {
  [[nodiscard]] About about() const override {
    return {"score", "Compare a result with the true classes",
            "tgc score result.csv --truth truth.csv --labels labels.csv"};
  }

  void declare() override {
    options.input("RESULT", result_, "Rows of node,label, with any confidence and status")
        .require();
    options.input("--truth", truth_, "Rows of node,label; these nodes are scored").require();
    options.input("--labels", given_, "The labels that were given; their nodes are left out");
    options.input("--probabilities", probabilities_,
                  "Rows of node,label,probability, to rank by in place of the confidence");
    options.add("--positive", &positive_, "Score this class against all others together");
  }

  [[nodiscard]] List class_records() const {
    List classes;
    for (const ClassScore& one : score_.classes) {
      classes.emplace_back(Record{{"name", one.name},
                                  {"nodes", one.nodes},
                                  {"predicted", one.predicted},
                                  {"correct", one.correct},
                                  {"precision", one.precision},
                                  {"recall", one.recall},
                                  {"f1", one.f1},
                                  {"average_precision", one.average_precision}});
    }
    return classes;
  }

  void figures(Entries& report) const override {
    List bins;
    for (const ReliabilityBin& bin : score_.reliability) {
      bins.emplace_back(
          Record{{"nodes", bin.nodes}, {"confidence", bin.confidence}, {"accuracy", bin.accuracy}});
    }
    const AcceptedScore accepted = score_.accepted.value_or(AcceptedScore());
    report.add("scored", score_.nodes, "The number of nodes that were scored");
    report.add("wrong", score_.wrong, "How many of them are wrong or have no label");
    report.add("unlabelled", score_.unlabelled, "How many have no label");
    report.add("accuracy", score_.accuracy, "The share that are right");
    report.add(
        "ami", score_.ami,
        "Adjusted mutual information, which ignores the classes' names and so suits clusters");
    report.add("macro_f1", score_.macro_f1, "The mean of the classes' F1 scores");
    report.add("average_precision", score_.average_precision,
               "Of the positive class, or of the rarer of two, or else the mean over the classes. "
               "It is null with neither confidence nor probabilities");
    report.add("calibration_error", score_.calibration_error,
               "The mean distance between confidence and accuracy in the bins of `reliability`, or "
               "null");
    report.add("reliability", std::move(bins),
               "Ten bins of equal size, by confidence, of the scored nodes that have a label: each "
               "one's `nodes`, mean `confidence` and `accuracy`");
    report
        .add("accepted",
             Record{{"nodes", accepted.nodes},
                    {"share", accepted.share},
                    {"accuracy", accepted.accuracy}},
             "If the result has uncertain nodes: the scored `nodes` that have a label and are not "
             "uncertain, their `share` of the scored, and their `accuracy`")
        .when(score_.accepted.has_value());
    report.add("classes", class_records(),
               "Each class's `name`, `nodes`, `predicted`, `correct`, `precision`, `recall`, `f1` "
               "and `average_precision`");
  }

  Outcome run(Call& call) override {
    Compared known = call.with_files()
                         ? read_files(call)
                         : Compared{supplied_predictions(result_), read_labels(call, truth_),
                                    given_.given() ? read_labels(call, given_) : Labels(),
                                    supplied_probabilities(probabilities_)};
    call.end_phase("read");
    if (!positive_.empty() && std::ranges::count(known.truth.classes, positive_) == 0) {
      throw InputError(fmt::format("{}: {} '{}' is not among the classes", name_of(truth_, "truth"),
                                   options["positive"].name, positive_));
    }
    score_ = score_predictions(known.predicted, known.truth, known.given,
                               {std::move(known.probabilities), positive_});
    call.end_phase("solve");
    call.report_figures();
    if (call.shared()) {
      call.write_csv(common.output, [&](CsvWriter& out) { write_classes(out); });
    } else {
      print(call);
    }
    return {};
  }

  Compared read_files(Call& call) const {
    NamedLabels truth = tgc::read_labels(truth_.path);
    const NamedPredictions result = read_predictions(result_.path);
    for (const std::string& warning : result.warnings) call.warn(warning);
    Compared known{result.onto(truth.names), std::move(truth.labels)};
    if (given_.given()) {
      NamedLabels given = tgc::read_labels(given_.path);
      known.given =
          NamedPredictions{given.names, {std::move(given.labels)}, {}}.onto(truth.names).labels;
    }
    call.report["input/result_nodes"] = result.names.size();
    call.report["input/truth_nodes"] = truth.names.size();
    if (std::ranges::count(known.predicted.labels.of_node, kUnlabelled) == truth.names.size()) {
      throw InputError(
          fmt::format("{}: labels none of the nodes of {}", result_.path, truth_.path));
    }
    if (probabilities_.given()) {
      known.probabilities = read_probabilities(probabilities_.path, truth.names);
    }
    return known;
  }

  /// The result of a batch's job is always a table.
  void write_classes(CsvWriter& out) const {
    Entries table;
    for (const Value& row : class_records()) {
      const Record& fields = *row.get_if<Record>();
      for (std::size_t at = 0; at < fields.size(); ++at) {
        if (at == table.size()) table.add(fields[at].key, List(), "");
        table[at].value.append(fields[at].value);
      }
    }
    write_table(out, table, NodeNames());
  }

  void print(Call& call) const {
    call.print(
        fmt::format("accuracy    {:.6f}\nscored      {}\nwrong       {}\nunlabelled  {}\nami       "
                    "  {:.6f}\n\n",
                    score_.accuracy, score_.nodes, score_.wrong, score_.unlabelled, score_.ami));
    call.print("     nodes  predicted    correct  precision     recall  class\n");
    for (const ClassScore& one : score_.classes) {
      call.print(fmt::format("{:10} {:10} {:10} {:10.4f} {:10.4f}  {}\n", one.nodes, one.predicted,
                             one.correct, one.precision, one.recall, one.name));
    }
    call.print("\n");
    const auto line = [&](std::string_view name, std::optional<double> value) {
      if (value) call.print(fmt::format("{:19}{:.6f}\n", name, *value));
    };
    line("macro_f1", score_.macro_f1);
    line("average_precision", score_.average_precision);
    line("calibration_error", score_.calibration_error);
    if (score_.accepted) {
      line("share_accepted", score_.accepted->share);
      line("right_if_accepted", score_.accepted->accuracy);
    }
  }

  File result_;
  File truth_;
  File given_;
  File probabilities_;
  std::string positive_;
  Score score_;
};

}  // namespace

std::unique_ptr<Definition> make_score_task() { return std::make_unique<ScoreTask>(); }

}  // namespace tgc::tasks
