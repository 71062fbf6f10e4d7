// Graphs with a result, for other programs.
#include "tgc/export.hpp"

#include "bind.hpp"

namespace tgc::python {
namespace {

/// From a name, an array, and the texts that its numbers stand for or else None.
NodeAttribute attribute_of(nb::handle given) {
  auto name = nb::cast<std::string>(given[0]);
  const auto values = nb::cast<Column>(given[1]);
  if (!given[2].is_none()) {
    return {std::move(name),
            Labels{nb::cast<std::vector<std::string>>(given[2]), copy_of<std::int32_t>(values)}};
  }
  if (values.dtype() == nb::dtype<float>()) return {std::move(name), copy_of<float>(values)};
  if (values.dtype() == nb::dtype<double>()) return {std::move(name), copy_of<double>(values)};
  return {std::move(name), copy_of<std::int32_t>(values)};
}

/// `result` is a list of attributes, or a path. Returns the warnings.
nb::object export_result(const std::filesystem::path& path, const Graph& graph,
                         const NodeNames& names, nb::handle result, const std::string& format,
                         Monitor& monitor) {
  ResultAttributes read;
  if (nb::isinstance<nb::list>(result)) {
    for (const nb::handle given : result) read.attributes.push_back(attribute_of(given));
  } else {
    const auto source = nb::cast<std::filesystem::path>(result);
    read = unlocked([&] { return read_attributes(source, names); });
  }
  unlocked(
      [&] { return export_graph(path, graph, names, read.attributes, format, monitor.control()); });
  return to_python(read.warnings);
}

}  // namespace

void bind_export(nb::module_& module) { module.def("export_graph", export_result); }

}  // namespace tgc::python
