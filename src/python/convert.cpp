#include "convert.hpp"

#include <array>
#include <stdexcept>

namespace tgc::python {
namespace {

using tasks::List;
using tasks::Option;
using tasks::Record;
using tasks::Value;

/// The data of an input: dicts and lists of texts, numbers, NumPy vectors and features.
Value value_of(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
  if (std::string text; nb::try_cast(object, text)) return text;
  if (nb::isinstance<Features>(object)) return nb::cast<Features>(object);
  Value items;
  if (nb::isinstance<nb::dict>(object)) {
    for (const auto [key, item] : nb::borrow<nb::dict>(object)) {
      items[nb::cast<std::string>(key)] = value_of(item);
    }
    return items;
  }
  if (nb::isinstance<nb::list>(object)) {
    for (const nb::handle item : object) items.append(value_of(item));
    return items;
  }
  if (Column column; nb::try_cast(object, column, /*convert=*/false)) {
    if (column.dtype() == nb::dtype<std::int32_t>()) return copy_of<std::int32_t>(column);
    if (column.dtype() == nb::dtype<float>()) return copy_of<float>(column);
    return copy_of<double>(column);
  }
  if (double number = 0; nb::try_cast(object, number)) return number;
  throw InputError(std::string("an input cannot hold ") + nb::repr(object).c_str());
}

template <class Type>
bool try_set(Option& option, nb::handle object) {
  Type value{};
  if (!nb::try_cast(object, value)) return false;
  option.set(value);
  return true;
}

/// Returns what the option needs in place of `object`, or null once it is set.
const char* set_option(Option& option, nb::handle object) {
  if (std::filesystem::path path; option.file != nullptr && nb::try_cast(object, path)) {
    if (!path.empty()) option.set(path.string());
    return nullptr;
  }
  switch (option.kind) {
    case Option::Kind::kSwitch:
      if (nb::isinstance<nb::str>(object)) return "True or False";
      option.set(static_cast<bool>(nb::bool_(object)));
      return nullptr;
    case Option::Kind::kInteger:
      if (try_set<std::uint64_t>(option, object)) return nullptr;
      if (!nb::hasattr(object, "__index__")) return "an integer";
      option.parse(nb::str(nb::int_(object)).c_str());  // It refuses what is out of range.
      return nullptr;
    case Option::Kind::kNumber:
      return try_set<double>(option, object) ? nullptr : "a number";
    case Option::Kind::kNumbers:
      option.set(value_of(object));
      return nullptr;
    case Option::Kind::kText:
      return try_set<std::string>(option, object) ? nullptr : "a string";
    case Option::Kind::kInput:
      option.supply([object] {
        const nb::gil_scoped_acquire locked;
        return value_of(object);
      });
      return nullptr;
    default:
      return "a path";
  }
}

}  // namespace

nb::object to_python(Value value) {
  const auto convert = []<class Held>(Held& held) -> nb::object {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      return nb::none();
    } else if constexpr (std::is_same_v<Held, std::string>) {
      PyObject* decoded = PyUnicode_DecodeUTF8(held.data(), std::ssize(held), "surrogateescape");
      if (decoded == nullptr) throw nb::python_error();
      return nb::steal(decoded);
    } else if constexpr (std::is_same_v<Held, List>) {
      nb::list items;
      for (Value& item : held) items.append(to_python(std::move(item)));
      return items;
    } else if constexpr (std::is_same_v<Held, Record>) {
      nb::dict fields;
      for (auto& [key, item] : held) fields[key.c_str()] = to_python(std::move(item));
      return fields;
    } else if constexpr (requires { held.data(); }) {
      return array_of(std::move(held));
    } else {
      return nb::cast(std::move(held));
    }
  };
  return std::visit(convert, value.held());
}

void set_options(tasks::Options& options, const nb::dict& keywords) {
  for (const auto [name, object] : keywords) {
    const std::string key = nb::str(name).c_str();
    Option* option = options.find(key);
    if (option == nullptr) {
      throw nb::type_error(("got an unexpected keyword argument '" + key + "'").c_str());
    }
    if (object.is_none()) continue;
    if (const char* wanted = set_option(*option, object)) {
      throw nb::type_error(
          (key + " must be " + wanted + ", not " + nb::repr(object).c_str()).c_str());
    }
  }
}

TableOptions table_options(const nb::dict& request) {
  const auto header = nb::cast<std::optional<bool>>(request["header"]);
  return {.columns = nb::cast<std::vector<std::string>>(request["columns"]),
          .header = !header   ? HasHeader::kAuto
                    : *header ? HasHeader::kYes
                              : HasHeader::kNo,
          .keywords = nb::cast<bool>(request["keywords"])};
}

LabelReadOptions label_options(const nb::dict& request) {
  return {.table = table_options(request),
          .unlabelled = nb::cast<std::string>(request["unlabelled"]),
          .skip_unknown = nb::cast<bool>(request["skip_unknown"])};
}

std::vector<std::string> warnings_of(const Readings& log, std::vector<std::string> warnings) {
  for (const Reading& reading : log) {
    warnings.insert(warnings.end(), reading.warnings.begin(), reading.warnings.end());
  }
  return warnings;
}

Value describe(const tasks::Options& options) {
  constexpr std::array kKinds{"switch", "integer", "number", "numbers",
                              "text",   "input",   "output", "folder"};
  List described;
  for (const Option& option : options) {
    described.emplace_back(Record{{"key", option.key},
                                  {"flags", option.flags},
                                  {"kind", kKinds.at(static_cast<std::size_t>(option.kind))},
                                  {"choices", option.choices},
                                  {"required", option.required},
                                  {"value", option.value()},
                                  {"help", option.full_help()}});
  }
  return described;
}

nb::object exception_of(const std::exception_ptr& thrown) {
  const auto make = [](const char* type, const std::exception& error) {
    return nb::module_::import_("tgc._errors").attr(type)(to_python(error.what()));
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const UsageError& error) {
    return make("UsageError", error);
  } catch (const InputError& error) {
    return make("InputError", error);
  } catch (const ResourceError& error) {
    return make("ResourceError", error);
  } catch (const Error& error) {
    return make("Error", error);
  } catch (const std::bad_alloc&) {
    return nb::handle(PyExc_MemoryError)();
  } catch (const std::length_error&) {
    return nb::handle(PyExc_MemoryError)();
  }
}

}  // namespace tgc::python
