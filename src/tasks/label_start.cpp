#include "src/tasks/label_start.hpp"

#include <fmt/format.h>

#include <map>

#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"
#include "tgc/predictions.hpp"

namespace tgc::tasks {
namespace {

EarlierResult earlier_result_of(Value given) {
  EarlierResult earlier{{{}, given["codes"].take_numbers<std::int32_t>()},
                        given["confidence"].take_numbers<float>(),
                        given["given"].take_numbers<std::int8_t>(),
                        static_cast<Node>(given["listed"].number()),
                        static_cast<Node>(given["absent"].number()),
                        static_cast<Node>(given["all_given"].number())};
  for (const Value& name : given["classes"].list()) earlier.labels.classes.push_back(name.text());
  return earlier;
}

}  // namespace

void LabelStart::declare(Options& options) {
  options
      .input("--start-result", file_,
             "An earlier result to start from; the graph and the labels may have changed")
      .only_for("method", {"auto"});
  if (!options.with_files()) return;
  options.output("--changes", changes_,
                 "Write node,before,after for each node whose class differs from that result's");
}

void LabelStart::check() const {
  if (changes_.given() && !file_.given()) throw UsageError("--changes needs --start-result");
}

const Labelling* LabelStart::read(Call& call, const std::vector<std::string>& classes) {
  if (!file_.given()) return nullptr;
  EarlierResult earlier = file_.supply
                              ? earlier_result_of(file_.supply())
                              : told(call, "start_result", [&](Readings* log) {
                                  return read_earlier_result(file_.path, call.names(), log);
                                });
  const std::string source = name_of(file_, "start_result");
  if (earlier.listed == 0) throw InputError(source + ": it lists no node");
  absent_ = earlier.absent;
  if (absent_ > earlier.listed - absent_) {
    throw InputError(fmt::format(
        "{}: only {} of its {} nodes are in the graph, so it is likely to be the result "
        "of another graph",
        source, earlier.listed - absent_, earlier.listed));
  }

  classes_ = classes;
  std::map<std::string, std::int32_t> number_of;
  for (const std::string& name : classes) number_of.emplace(name, number_of.size());
  std::vector<std::int32_t> renumbered;
  for (const std::string& name : earlier.labels.classes) {
    const auto [entry, has_gone] = number_of.emplace(name, number_of.size());
    if (has_gone) classes_.push_back(name);
    renumbered.push_back(entry->second);
  }
  start_.labels = std::move(earlier.labels.of_node);
  for (std::int32_t& label : start_.labels) {
    if (label != kUnlabelled) label = renumbered.at(label);
  }
  start_.given = earlier.all_given;
  start_.confidence = std::move(earlier.confidence);
  for (const std::int8_t given : earlier.given) {
    start_.node_status.push_back(given != 0 ? NodeStatus::kGiven : NodeStatus::kInferred);
  }
  return &start_;
}

void LabelStart::figures(Entries& report, const LabelResult& result) const {
  const Changes changes = result.changes.value_or(Changes());
  report
      .add("changes",
           Record{{"flipped", std::ssize(changes.flipped)},
                  {"newly_labelled", changes.newly_labelled},
                  {"nodes_gone", absent_},
                  {"labels_added", changes.labels_added},
                  {"labels_withdrawn", changes.labels_withdrawn},
                  {"local", changes.local}},
           "Since the earlier result: the nodes whose class has `flipped`, those that are "
           "`newly_labelled`, the `nodes_gone` from the graph, the `labels_added` and "
           "`labels_withdrawn`, and whether a `local` update was enough")
      .when(result.changes.has_value());
}

void LabelStart::write(Call& call, const LabelResult& result) const {
  if (!result.changes) return;
  const std::vector<Node>& flipped = result.changes->flipped;
  call.keep("flipped", flipped);
  call.write_rows(changes_, [&](io::TableWriter& out) {
    const io::CellType type = io::type_of(classes_);
    io::NodeRows rows(out, call.names(), {{"before", type}, {"after", type}});
    for (const Node node : flipped) {
      const std::int32_t after = result.labels[node];
      rows.add(node, classes_[start_.labels[node]],
               after == kUnlabelled ? std::string_view() : classes_[after]);
    }
  });
}

std::string LabelStart::remarks(const LabelResult& result) {
  if (!result.changes) return {};
  const Changes& changes = *result.changes;
  return fmt::format(
      "; {} (labels: {} added, {} withdrawn; nodes: {} changed class, {} gained one)",
      changes.local ? "updated locally" : "solved again", changes.labels_added,
      changes.labels_withdrawn, changes.flipped.size(), changes.newly_labelled);
}

}  // namespace tgc::tasks
