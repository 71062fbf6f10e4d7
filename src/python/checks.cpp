// The readers' choice of columns and their checks, for data that Python holds.
#include "bind.hpp"
#include "tgc/input_checks.hpp"

namespace tgc::python {
namespace {

using Cells = std::vector<std::string>;

/// The places, and the warnings.
nb::tuple pick_columns(std::string source, Cells titles, std::vector<Cells> rows, int kind,
                       const nb::dict& request, const NodeNames* nodes) {
  const ColumnChoice choice =
      choose_columns({std::move(source), std::move(titles), std::move(rows)},
                     static_cast<TableKind>(kind), table_options(request), nodes);
  return nb::make_tuple(choice.places, to_python(choice.reading.warnings));
}

std::vector<bool> are_unlabelled(const Cells& labels, const std::string& mark) {
  std::vector<bool> marked;
  marked.reserve(labels.size());
  for (const std::string& label : labels) marked.push_back(is_unlabelled(label, mark));
  return marked;
}

}  // namespace

void bind_checks(nb::module_& module) {
  module.attr("PREVIEW_ROWS") = kPreviewRows;
  module.def("choose_columns", pick_columns, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("check_ids", [](const NodeNames& names) {
    return to_python(unlocked([&] { return check_ids(names); }));
  });
  module.def("check_classes", [](const Cells& classes, const nb::dict& request) {
    return to_python(check_classes(classes, label_options(request)));
  });
  module.def("check_agreement", [](const Cells& classes, const Cells& true_classes) {
    return to_python(check_agreement(NodeNames(), classes, NodeNames(), true_classes));
  });
  module.def("check_coordinates",
             [](const Points& points) { return to_python(check_coordinates(points)); });
  module.def("check_first_edge", [](std::vector<Cells> rows) {
    return to_python(check_first_edge({"the edges", {}, std::move(rows)}));
  });
  module.def("are_unlabelled", are_unlabelled);
}

}  // namespace tgc::python
