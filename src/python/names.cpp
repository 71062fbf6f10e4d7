// Ids, classes, and the files that mention them.
#include <charconv>

#include "bind.hpp"
#include "tgc/naming.hpp"
#include "tgc/predictions.hpp"

namespace tgc::python {
namespace {

using Path = std::filesystem::path;
using Texts = std::vector<std::string>;

/// An array if every name is a 64-bit integer as Python prints it, and otherwise a list.
nb::object ids_of(const NodeNames& names) {
  std::vector<std::int64_t> numbers;
  for (Node node = 0; node < names.size(); ++node) {
    const std::string name = names[node];
    std::int64_t number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (std::to_string(number) != name) break;
    numbers.push_back(number);
  }
  if (std::ssize(numbers) == names.size()) return array_of(std::move(numbers));
  nb::list texts;
  for (Node node = 0; node < names.size(); ++node) texts.append(to_python(names[node]));
  return texts;
}

nb::object find_nodes(const NodeNames& names, const Texts& ids) {
  std::vector<Node> nodes;
  nodes.reserve(ids.size());
  for (const std::string& id : ids) nodes.push_back(names.find(id).value_or(-1));
  return to_python(std::move(nodes));
}

nb::object labels_record(Labels labels, const Readings& log = {}) {
  tasks::Value record;
  record["warnings"] = warnings_of(log);
  record["classes"] = labels.classes;
  record["codes"] = std::move(labels.of_node);
  return to_python(std::move(record));
}

nb::tuple load_predictions(const Path& path) {
  Readings log;
  NamedPredictions read = unlocked([&] { return read_predictions(path, &log); });
  tasks::Value record;
  record["classes"] = read.predictions.labels.classes;
  record["codes"] = std::move(read.predictions.labels.of_node);
  record["confidence"] = std::move(read.predictions.confidence);
  record["uncertain"] = std::move(read.predictions.uncertain);
  record["warnings"] = warnings_of(log, read.warnings);
  return nb::make_tuple(std::move(read.names), to_python(std::move(record)));
}

nb::object load_probabilities(const Path& path, const NodeNames& names) {
  Probabilities read = unlocked([&] { return read_probabilities(path, names); });
  tasks::Value record;
  record["classes"] = read.classes;
  record["nodes"] = std::move(read.nodes);
  record["codes"] = std::move(read.labels);
  record["values"] = std::move(read.values);
  return to_python(std::move(record));
}

nb::object load_constraints(const Path& path, const NodeNames& names) {
  tasks::List rows;
  for (const LinearRow& row : read_constraints(path, names)) {
    rows.emplace_back(tasks::Record{{"nodes", row.nodes},
                                    {"coefficients", row.coefficients},
                                    {"lower", row.lower},
                                    {"upper", row.upper},
                                    {"name", row.name}});
  }
  return to_python(std::move(rows));
}

}  // namespace

void bind_names(nb::module_& module) {
  nb::class_<NodeNames>(module, "NodeNames")
      .def(nb::init<Node>())
      .def(nb::init<const NodeNames&, const NodeNames&>())
      .def("bipartite", &NodeNames::bipartite)
      .def("sides",
           [](const NodeNames& names) {
             return nb::make_tuple(names.of_side(NodeSide::kSource),
                                   names.of_side(NodeSide::kTarget));
           })
      .def("ids", ids_of)
      .def("find", find_nodes);
  module.def("number_ids", [](const Texts& ids) {
    NumberedIds numbered = unlocked([&] { return number_ids(ids); });
    return nb::make_tuple(std::move(numbered.names), to_python(std::move(numbered.nodes)));
  });
  module.def("name_integers", [](const Column& ids) {
    return unlocked([&] { return number_integer_ids(copy_of<std::int64_t>(ids)).names; });
  });
  module.def("names_in_order", [](const NodeNames& sorted, const Column& nodes) {
    return names_in_order({sorted, copy_of<Node>(nodes)});
  });
  module.def("sort_classes", [](const Texts& classes, const Column& codes) {
    return labels_record(sort_classes({classes, copy_of<std::int32_t>(codes)}));
  });
  module.def("find_column", [](const Texts& header, int role) {
    return find_column(header, static_cast<ColumnRole>(role));
  });
  module.def("names_classes", [](const std::string& column) { return names_classes(column); });
  module.def("read_constraints", load_constraints);
  module.def("read_predictions", load_predictions);
  module.def("read_probabilities", load_probabilities);
  module.def("read_labels", [](const Path& path, const NodeNames& names, const nb::dict& request) {
    const LabelReadOptions options = label_options(request);
    Readings log;
    Labels read = unlocked([&] { return read_labels(path, names, options, &log); });
    return labels_record(std::move(read), log);
  });
  module.def("read_named_labels", [](const Path& path, const nb::dict& request) {
    const LabelReadOptions options = label_options(request);
    Readings log;
    NamedLabels read = unlocked([&] { return read_labels(path, options, &log); });
    return nb::make_tuple(std::move(read.names), labels_record(std::move(read.labels), log));
  });
}

}  // namespace tgc::python
