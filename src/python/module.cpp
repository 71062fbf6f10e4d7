// tgc._core: the library's public API, under the typed package in the folder tgc.
#include "bind.hpp"

namespace tgc::python {
namespace {

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  const nb::object error = exception_of(thrown);  // Passes on what is not the library's.
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

void bind_runs(nb::module_& module) {
  module.def("version", [] { return to_python(version()); });
  module.def("threads", &threads);
  module.def("set_threads", &set_threads);
  nb::class_<Monitor>(module, "Monitor")
      .def(nb::init<>())
      .def("stop", &Monitor::stop)
      .def("take_news", [](Monitor& monitor) {
        tasks::Value news = tasks::List();
        for (const Progress& progress : monitor.take_news()) {
          tasks::Value record = tasks::describe(progress);
          record["mark"] = progress.mark;
          news.append(std::move(record));
        }
        return to_python(std::move(news));
      });
}

}  // namespace
}  // namespace tgc::python

NB_MODULE(_core, module) {      // NOLINT
  using namespace tgc::python;  // NOLINT(google-build-using-namespace)
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  for (const auto bind : {bind_runs, bind_graphs, bind_names, bind_checks, bind_points,
                          bind_features, bind_export, bind_tasks}) {
    bind(module);
  }
}
