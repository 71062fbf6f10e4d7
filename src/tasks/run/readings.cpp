#include "src/tasks/run/readings.hpp"

#include <algorithm>

#include "src/tasks/run/call.hpp"

namespace tgc::tasks {
namespace {

Record reading_record(std::string_view key, const Reading& reading) {
  Record columns;
  for (const auto& [role, name] : reading.columns) {
    columns.push_back({role, name.empty() ? Value() : Value(name)});
  }
  Record record{{"input", key},
                {"path", reading.source},
                {"format", reading.format},
                {"parts", reading.parts},
                {"header", reading.header},
                {"columns", std::move(columns)},
                {"ignored", reading.ignored}};
  if (reading.classes.empty() && reading.unlabelled == 0) return record;
  List classes;
  for (const auto& [name, nodes] : reading.classes) {
    classes.emplace_back(Record{{"label", name}, {"nodes", nodes}});
  }
  record.insert(record.end(), {{"classes", std::move(classes)},
                               {"unlabelled", reading.unlabelled},
                               {"skipped", reading.skipped}});
  return record;
}

}  // namespace

TableOptions TableFlags::options() const {
  TableOptions table{.header = header};
  for (std::size_t start = 0; !columns.empty() && start <= columns.size();) {
    const std::size_t end = std::min(columns.find(',', start), columns.size());
    std::string& name = table.columns.emplace_back(columns.substr(start, end - start));
    name.erase(name.find_last_not_of(' ') + 1).erase(0, name.find_first_not_of(' '));
    start = end + 1;
  }
  return table;
}

void LabelFlags::declare(Options& options) {
  options.add("--label-columns", &table.columns,
              "The labels' columns NODE,LABEL, by name or by number from 1");
  options.choice("--label-header", table.header, {"auto", "yes", "no"},
                 "Whether the labels' table has a header");
  options.add("--unlabelled", &unlabelled, "A label that marks a node with no label, such as NA");
  options.add("--skip-unknown", &skip_unknown,
              "Leave out the labels of nodes that are not in the graph");
}

LabelReadOptions LabelFlags::options() const { return {table.options(), unlabelled, skip_unknown}; }

bool is_label_flag(std::string_view key) {
  return key == "label_columns" || key == "label_header" || key == "unlabelled" ||
         key == "skip_unknown";
}

void tell(Call& call, std::string_view key, const Readings& readings, bool said_before) {
  for (const Reading& reading : readings) {
    Value& all = call.report["input/read"];
    if (all.is_null()) all = List();
    all.append(reading_record(key, reading));
    if (!said_before && call.says_readings) call.note(to_string(reading));
    for (const std::string& warning : reading.warnings) call.warn(warning);
  }
}

}  // namespace tgc::tasks
