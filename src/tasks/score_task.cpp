// score: compares a result with the truth, or judges its clusters on their graph.
#include <fmt/format.h>

#include <algorithm>

#include "src/io/table/columns.hpp"
#include "src/io/table/titles.hpp"
#include "src/tasks/run/prediction_input.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "src/tasks/run/write_table.hpp"
#include "src/tasks/score_on_graph.hpp"
#include "src/tasks/score_text.hpp"
#include "tgc/error.hpp"
#include "tgc/input_checks.hpp"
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

List class_records(const Score& score) {
  List classes;
  // So many are clusters, and listing them would take far longer than scoring them.
  if (std::ssize(score.classes) > kMaxClasses) return classes;
  for (const ClassScore& one : score.classes) {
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

void score_figures(Entries& report, const Score& score) {
  List bins;
  for (const ReliabilityBin& bin : score.reliability) {
    bins.emplace_back(
        Record{{"nodes", bin.nodes}, {"confidence", bin.confidence}, {"accuracy", bin.accuracy}});
  }
  const AcceptedScore accepted = score.accepted.value_or(AcceptedScore());
  report.add("scored", score.nodes, "The number of nodes that were scored");
  report.add("wrong", score.wrong, "How many of them are wrong or have no label");
  report.add("unlabelled", score.unlabelled, "How many have no label");
  report.add("accuracy", score.accuracy, "The share that are right");
  report.add("ami", score.ami,
             "Adjusted mutual information, which ignores the classes' names and so suits clusters");
  report.add("ari", score.ari, "The adjusted Rand index, which suits clusters too");
  report.add("macro_f1", score.macro_f1, "The mean of the classes' F1 scores");
  report.add("average_precision", score.average_precision,
             "Of the positive class, or of the rarer of two, or else the mean over the classes. "
             "It is null with neither confidence nor probabilities");
  report.add("calibration_error", score.calibration_error,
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
      .when(score.accepted.has_value());
  report.add("classes", class_records(score),
             "Each class's `name`, `nodes`, `predicted`, `correct`, `precision`, `recall`, `f1` "
             "and `average_precision`. It is empty if there are more than 100,000");
}

/// Whether the names of the labels are arbitrary, as far as the files show it. Only a labelling has
/// statuses.
bool looks_like_clusters(const NamedPredictions& result, const NamedPredictions& truth,
                         const Score& score) {
  const auto shared = [](const ClassScore& one) { return one.nodes > 0 && one.predicted > 0; };
  if (result.of_clusters || std::ssize(score.classes) > kMaxClasses) return true;
  return result.predictions.uncertain.empty() &&
         (truth.of_clusters || std::ranges::none_of(score.classes, shared));
}

/// A row for each record. They have the same keys.
void write_records(io::TableWriter& out, const List& records) {
  Entries table;
  for (const Value& row : records) {
    const Record& fields = *row.get_if<Record>();
    for (std::size_t at = 0; at < fields.size(); ++at) {
      if (at == table.size()) table.add(fields[at].key, List(), "");
      table[at].value.append(fields[at].value);
    }
  }
  write_table(out, table, NodeNames());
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
    return {"score", "Compare a result with the truth, or judge clusters on their graph",
            "tgc score result.csv --truth truth.csv --labels labels.csv"};
  }

  void declare() override {
    options
        .input("RESULT", result_,
               "Rows of node,label or node,cluster, with any confidence and status")
        .require();
    options.input("--truth", truth_,
                  "Rows of node,label, or another clustering; these nodes are scored");
    options.input("--labels", given_, "The labels that were given; their nodes are left out");
    options.input("--probabilities", probabilities_,
                  "Rows of node,label,probability, to rank by in place of the confidence");
    options.add("--positive", &positive_, "Score this class against all others together");
    if (options.with_files()) {
      options.add("--truth-columns", &truth_table_.columns,
                  "The truth's columns NODE,LABEL, where they are not those of --label-columns");
      options.add("--clusters", &clusters_,
                  "Lead with the figures for clusters, even if the header does not call them so");
    }
    on_graph_.declare(options);
  }

  void check() override {
    on_graph_.check(options);
    for (const char* key : {"labels", "probabilities", "positive"}) {
      if (truth_.given() || !options[key].is_given()) continue;
      throw UsageError(fmt::format("{} needs {}", options[key].name, options["truth"].name));
    }
  }

  void figures(Entries& report) const override {
    const Score none;
    score_figures(report, score_ ? *score_ : none);
    for (Entry& figure : report) figure.when(figure.present && score_);
    on_graph_.figures(report);
  }

  Outcome run(Call& call) override {
    const bool has_graph = on_graph_.read(call, truth_.given());
    call.with_files() ? score_files(call, has_graph) : score_values(call, has_graph);
    call.end_phase("solve");
    call.report_figures();
    if (call.shared() || format_by_ending(common.output.path) == "parquet") {
      call.write_rows(common.output, [&](io::TableWriter& out) { write_records(out, job_rows()); });
    } else if (call.with_files()) {
      call.print(score_text(score_, on_graph_.quality(), clusters_));
    }
    return {};
  }

  /// With a graph, the result's record also has the `places` of its nodes there.
  void score_values(Call& call, bool has_graph) {
    Compared known{supplied_predictions(result_),
                   truth_.given() ? read_labels(call, truth_, "truth") : Labels(),
                   given_.given() ? read_labels(call, given_) : Labels(),
                   supplied_probabilities(probabilities_)};
    call.end_phase("read");
    if (has_graph) {
      on_graph_.judge(call, known.predicted.labels, result_.supply()["places"].take_numbers<Node>(),
                      "result");
    }
    if (truth_.given()) score_ = compare(std::move(known));
  }

  void score_files(Call& call, bool has_graph) {
    const NamedPredictions result =
        told(call, "result", [&](Readings* log) { return read_predictions(result_.path, log); });
    const NamedPredictions truth = truth_.given() ? read_truth(call, result) : NamedPredictions();
    for (const std::string& warning : result.warnings) call.warn(warning);
    call.report["input/result_nodes"] = result.names.size();
    Compared known = truth_.given() ? match_files(call, result, truth) : Compared();
    call.end_phase("read");
    if (has_graph) {
      std::vector<Node> places(result.names.size());
      for (Node node = 0; node < result.names.size(); ++node) {
        places[node] = call.input.names.find(result.names, node).value_or(-1);
      }
      on_graph_.judge(call, result.predictions.labels, places, result_.path);
    }
    if (!truth_.given()) return;
    const Score& score = score_.emplace(compare(std::move(known)));
    if (positive_.empty() && !probabilities_.given() && looks_like_clusters(result, truth, score)) {
      clusters_ = true;
    }
  }

  NamedPredictions read_truth(Call& call, const NamedPredictions& result) const {
    Readings log;
    LabelReadOptions request = call.label_options();
    if (!truth_table_.columns.empty()) request.table.columns = truth_table_.options().columns;
    NamedLabels read = tgc::read_labels(truth_.path, request, &log);
    tell(call, "truth", log);
    const Reading& reading = log[0];
    std::vector<std::string> doubts = check_agreement(
        result.names, result.predictions.labels.classes, read.names, read.labels.classes);
    if (reading.columns[0].name.empty() && read.names.size() != result.names.size()) {
      doubts.push_back(
          fmt::format("row i is taken as the label of node i, but there are {} rows for {} nodes{}",
                      read.names.size(), result.names.size(),
                      reading.header ? "" : "; if the first is a header, use --label-header yes"));
    }
    for (const std::string& doubt : doubts) {
      call.warn(fmt::format("{} and {}: {}", result_.path, truth_.path, doubt));
    }
    const bool of_clusters = io::is_among(reading.columns[1].name, io::kClusterNames);
    return {std::move(read.names), {std::move(read.labels)}, {}, of_clusters};
  }

  Compared match_files(Call& call, const NamedPredictions& result,
                       const NamedPredictions& truth) const {
    Compared known{result.onto(truth.names), truth.predictions.labels};
    if (given_.given()) {
      NamedLabels given = told(call, "labels", [&](Readings* log) {
        return tgc::read_labels(given_.path, call.label_options(), log);
      });
      known.given =
          NamedPredictions{given.names, {std::move(given.labels)}, {}}.onto(truth.names).labels;
    }
    call.report["input/truth_nodes"] = truth.names.size();
    if (std::ranges::count(known.predicted.labels.of_node, kUnlabelled) == truth.names.size()) {
      throw InputError(
          fmt::format("{}: labels none of the nodes of {}", result_.path, truth_.path));
    }
    if (probabilities_.given()) {
      known.probabilities = told(call, "probabilities", [&](Readings* log) {
        return read_probabilities(probabilities_.path, truth.names, log);
      });
    }
    return known;
  }

  [[nodiscard]] Score compare(Compared known) const {
    if (!positive_.empty() && std::ranges::count(known.truth.classes, positive_) == 0) {
      throw InputError(fmt::format("{}: {} '{}' is not among the classes", name_of(truth_, "truth"),
                                   options.find("positive")->name, positive_));
    }
    return score_predictions(known.predicted, known.truth, known.given,
                             {std::move(known.probabilities), positive_});
  }

  /// A batch's job and a Parquet file have a table: a row for each class, or one for all clusters.
  [[nodiscard]] List job_rows() const {
    if (List rows = score_ && !clusters_ ? class_records(*score_) : List(); !rows.empty()) {
      return rows;
    }
    Record row;
    if (score_) row = {{"ami", score_->ami}, {"ari", score_->ari}};
    Entries quality;
    on_graph_.figures(quality);
    for (const Entry& figure : quality) {
      if (figure.present) row.push_back({figure.name, figure.value});
    }
    return {Value(std::move(row))};
  }

  File result_;
  File truth_;
  TableFlags truth_table_;
  File given_;
  File probabilities_;
  std::string positive_;
  bool clusters_ = false;
  ScoreOnGraph on_graph_;
  std::optional<Score> score_;
};

}  // namespace

std::unique_ptr<Definition> make_score_task() { return std::make_unique<ScoreTask>(); }

}  // namespace tgc::tasks
