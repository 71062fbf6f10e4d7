// Values between Python and C++.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "tgc/error.hpp"
#include "tgc/reading.hpp"
#include "tgc/task_options.hpp"

namespace tgc::python {

namespace nb = nanobind;

/// Runs `work`, which must touch no Python object, while other threads run Python.
template <class Work>
auto unlocked(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// A NumPy vector where it lies, with any stride.
using Column = nb::ndarray<nb::ro, nb::ndim<1>, nb::device::cpu>;

template <class To, class From>
std::vector<To> copy_as(const Column& column) {
  std::vector<To> values(column.shape(0));
  const auto* from = static_cast<const From*>(column.data());
  const std::int64_t stride = column.stride(0);
  for (To& value : values) {
    value = static_cast<To>(*from);  // NOLINT(bugprone-signed-char-misuse)
    if (std::is_integral_v<To> && static_cast<From>(value) != *from) {
      throw InputError("the index " + std::to_string(*from) + " is out of range");
    }
    from += stride;
  }
  return values;
}

/// Converts as it copies, so that no array needs a second copy for its width. It needs no GIL.
template <class To>
std::vector<To> copy_of(const std::optional<Column>& column) {
  if (!column) return {};
  const nb::dlpack::dtype type = column->dtype();
  if (type == nb::dtype<To>()) return copy_as<To, To>(*column);
  if (type == nb::dtype<std::int32_t>()) return copy_as<To, std::int32_t>(*column);
  if (type == nb::dtype<std::int64_t>()) return copy_as<To, std::int64_t>(*column);
  if constexpr (std::is_floating_point_v<To>) {
    if (type == nb::dtype<std::int8_t>()) return copy_as<To, std::int8_t>(*column);
    if (type == nb::dtype<float>()) return copy_as<To, float>(*column);
  }
  throw InputError("an array has an unsuitable dtype");
}

/// Gives NumPy the vector's own storage.
template <class Number>
nb::object array_of(std::vector<Number> values) {
  if (values.empty()) values.reserve(1);
  auto held = std::make_unique<std::vector<Number>>(std::move(values));
  const nb::capsule owner(
      held.get(), [](void* vector) noexcept { delete static_cast<std::vector<Number>*>(vector); });
  std::vector<Number>& kept = *held.release();
  return nb::ndarray<nb::numpy>(kept.data(), {kept.size()}, owner, {}, nb::dtype<Number>()).cast();
}

/// A record becomes a dict. An array becomes a NumPy vector that takes over its storage.
nb::object to_python(tasks::Value value);

/// Sets options from keywords, passing over those that are None. Raises TypeError for an unknown
/// keyword or a value of the wrong type. An input that is no path is converted only when the task
/// reads it, so `keywords` must outlive the run.
void set_options(tasks::Options& options, const nb::dict& keywords);

/// The variable that one of the `declare_` functions gives an option, after that is set to `value`.
template <class Variable>
Variable option_value(void (*declare)(tasks::Options&, Variable&), Variable variable,
                      nb::handle value) {
  tasks::Options options(tasks::Medium::kMemory);
  declare(options, variable);
  nb::dict keywords;
  keywords[options.begin()->key.c_str()] = value;
  set_options(options, keywords);
  return variable;
}

/// From the `request` of Python's TableOptions, and of its LabelReading.
TableOptions table_options(const nb::dict& request);
LabelReadOptions label_options(const nb::dict& request);

/// The warnings of each of the readings.
std::vector<std::string> warnings_of(const Readings& log, std::vector<std::string> warnings = {});

/// A list of records, one for each option.
tasks::Value describe(const tasks::Options& options);

/// The Python exception for what the library threw.
nb::object exception_of(const std::exception_ptr& thrown);

}  // namespace tgc::python
