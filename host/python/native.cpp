// symshape._native: the C API as plain tuples and bytes. The package's Python files make the public types of them.
//
// A fork holds the GIL. So the library's calls that take a lock, which are those for records and for loading packs,
// keep the GIL, and no child is left with a lock that a thread of its parent held.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <chrono>
#include <cstring>

#include "symshape/symshape.hpp"

namespace symshape::python {
namespace {

namespace nb = nanobind;

using SettingRows = std::vector<std::tuple<std::string, std::optional<nb::bytes>, std::optional<std::vector<int64_t>>,
                                           std::optional<std::vector<double>>>>;

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

const char* c_string(const nb::bytes& bytes) {
  if (view_of(bytes).find('\0') != std::string_view::npos) {
    throw Error(SYMSHAPE_BAD_ARGUMENT, "a path, name or option must not hold a NUL");
  }
  return bytes.c_str();
}

// A model's names need not be UTF-8. Decoded in this way, they can be passed back.
nb::object text_or_none(const char* text) {
  if (text == nullptr) return nb::none();
  PyObject* decoded = PyUnicode_DecodeUTF8(text, static_cast<Py_ssize_t>(std::strlen(text)), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

// The result points into the rows.
Settings settings_of(const SettingRows& given) {
  static constexpr int64_t kNoIntegers = 0;  // a null array would make the setting one of text
  Settings settings;
  for (const auto& [option, text, integers, reals] : given) {
    const char* name = text ? c_string(*text) : nullptr;
    if (integers) {
      settings.push_back(
          {option.c_str(), name, integers->size(), integers->empty() ? &kNoIntegers : integers->data(), nullptr});
    } else {
      settings.push_back({option.c_str(), name, reals ? reals->size() : 0, nullptr, reals ? reals->data() : nullptr});
    }
  }
  return settings;
}

// While it lives, Python's signal handlers run during the library's calls, and one that raises stops the call.
class SignalWatch {
 public:
  // Only the main thread handles signals.
  SignalWatch() { symshape_set_interrupt(gettid() == getpid() ? should_stop : nullptr, this); }
  ~SignalWatch() { symshape_set_interrupt(nullptr, nullptr); }
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPeriod{50};  // taking the GIL may cost 5 ms

  static int should_stop(void* context) {
    SignalWatch& watch = *static_cast<SignalWatch*>(context);
    if (!watch.has_raised_ && Clock::now() >= watch.next_look_) {
      const nb::gil_scoped_acquire gil;
      watch.has_raised_ = PyErr_CheckSignals() != 0;
      watch.next_look_ = Clock::now() + kPeriod;
      symshape_set_interrupt(should_stop, context);  // a handler may have called symshape itself
    }
    return watch.has_raised_ ? 1 : 0;
  }

  Clock::time_point next_look_ = Clock::now() + kPeriod;
  bool has_raised_ = false;
};

template <class Call>
auto without_gil(Call call) try {
  SignalWatch watch;
  const nb::gil_scoped_release release;
  return call();
} catch (const Error&) {
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  throw;
}

template <class Write>
nb::bytes written(Write write) {
  std::string text;
  without_gil([&] { write(append_to(text)); });
  return nb::bytes(text.data(), text.size());
}

template <class Make>
nb::list list_of(int64_t count, Make make) {
  nb::list items;
  for (int64_t i = 0; i < count; ++i) items.append(make(i));
  return items;
}

nb::tuple type_row(const symshape_type_info& type) {
  const auto size = [&](int64_t i) {
    return type.sizes[i] >= 0 ? nb::int_(type.sizes[i]) : text_or_none(type.dims[i]);
  };
  const auto item = [&](int64_t i) { return type_row(*type.items[i]); };
  const char* dtype = type.dtype == SYMSHAPE_DTYPE_UNKNOWN ? nullptr : symshape_dtype_describe(type.dtype).name;
  const bool is_list = type.kind == SYMSHAPE_VALUE_LIST;
  return nb::make_tuple(text_or_none(type.text), text_or_none(dtype),
                        type.rank < 0 ? nb::none() : nb::object(list_of(type.rank, size)),
                        is_list ? nb::object(list_of(type.count < 0 ? 1 : type.count, item)) : nb::none(),
                        text_or_none(is_list && type.count < 0 ? type.length : nullptr));
}

nb::tuple row(const symshape_value_info& value) {
  return nb::make_tuple(text_or_none(value.name), type_row(*value.type), value.assumed != 0);
}

nb::tuple row(const symshape_symbol_info& symbol) {
  return nb::make_tuple(text_or_none(symbol.name), symbol.kind, text_or_none(symbol.lower), text_or_none(symbol.upper),
                        text_or_none(symbol.op));
}

nb::tuple row(const symshape_condition_info& condition) {
  const auto op = [&](int64_t i) { return text_or_none(condition.ops[i]); };
  return nb::make_tuple(text_or_none(condition.holds), text_or_none(condition.message), text_or_none(condition.advice),
                        list_of(condition.op_count, op), condition.assumed != 0, condition.on_data != 0);
}

nb::tuple row(const symshape_note_info& note) { return nb::make_tuple(note.kind, text_or_none(note.text)); }

template <auto count, auto record>
nb::list rows(const Analysis& analysis) {
  return list_of(analysis.info().*count, [&](int64_t i) { return row((analysis.*record)(i)); });
}

nb::object object_of(const symshape_entry_info& entry) {
  switch (entry.kind) {
    case SYMSHAPE_ENTRY_BOOL: return nb::bool_(entry.integer != 0);
    case SYMSHAPE_ENTRY_INTEGER: return nb::int_(entry.integer);
    case SYMSHAPE_ENTRY_LIST: return list_of(entry.count, [&](int64_t i) { return object_of(*entry.items[i]); });
    case SYMSHAPE_ENTRY_MAP: {
      const nb::dict members;
      for (size_t i = 0; i < entry.count; ++i) members[text_or_none(entry.items[i]->key)] = object_of(*entry.items[i]);
      return members;
    }
    default: return text_or_none(entry.text);
  }
}

Engine engine_with(const std::vector<nb::bytes>& packs, symshape_logger logger = nullptr, void* context = nullptr) {
  Engine engine(SYMSHAPE_PACKS_BUILT_IN | SYMSHAPE_PACKS_FROM_ENVIRONMENT, logger, context);
  for (const nb::bytes& pack : packs) engine.load_packs(c_string(pack));
  return engine;
}

Analysis infer(const nb::bytes& source, bool is_path, const std::vector<nb::bytes>& packs, const SettingRows& given) {
  const Settings settings = settings_of(given);
  const std::string path = is_path ? c_string(source) : "";
  const std::string_view bytes = view_of(source);
  const Engine engine = engine_with(packs);
  return without_gil(
      [&] { return engine.infer_with(is_path ? Model::from_path(path) : Model::from_bytes(bytes), settings); });
}

nb::bytes report_infer(const Analysis& analysis, const std::string& format) {
  return written([&](const Writer& writer) { analysis.report_infer(writer, {{"format", format}}); });
}

template <class Ask>
nb::tuple answer_row(Ask ask) {
  const Answer answer = without_gil(ask);
  return nb::make_tuple(object_of(*answer.info().entries),
                        written([&](const Writer& writer) { answer.report(writer); }));
}

template <Answer (Analysis::*question)(const Settings&) const>
nb::tuple ask(const Analysis& analysis, const SettingRows& given) {
  const Settings settings = settings_of(given);
  return answer_row([&] { return (analysis.*question)(settings); });
}

nb::object works(const Analysis& analysis) {
  return analysis.works() == nullptr ? nb::none() : nb::object(row(*analysis.works()));
}

nb::tuple diff(const Analysis& old_model, const Analysis& new_model) {
  return answer_row([&] { return old_model.diff(new_model); });
}

nb::tuple explain(const Analysis& analysis, const nb::bytes& value) {
  const std::string name = c_string(value);
  return answer_row([&] { return analysis.explain(name); });
}

nb::bytes annotate_bytes(const Analysis& analysis, const nb::bytes& model) {
  const std::string_view bytes = view_of(model);
  return written([&](const Writer& writer) { analysis.annotate_bytes(bytes, writer); });
}

void annotate_file(const Analysis& analysis, const nb::bytes& model, const nb::bytes& output) {
  const std::string from = c_string(model), to = c_string(output);
  without_gil([&] { analysis.annotate_file(from, to); });
}

// Gives the model, which is empty if it went to a file, and the warnings.
nb::tuple simplify(const nb::bytes& source, const std::optional<nb::bytes>& output, const std::vector<nb::bytes>& packs,
                   const SettingRows& given) {
  const Settings settings = settings_of(given);
  const std::string from = output ? c_string(source) : "", to = output ? c_string(*output) : "";
  const std::string_view bytes = view_of(source);
  std::vector<std::string> warnings;
  const auto keep = [](void* context, int32_t /*level*/, const char* message) {
    static_cast<std::vector<std::string>*>(context)->emplace_back(message);
  };
  const Engine engine = engine_with(packs, keep, &warnings);
  const nb::bytes model = written([&](const Writer& writer) {
    return output ? engine.simplify_file(from, to, settings) : engine.simplify_bytes(bytes, writer, settings);
  });
  return nb::make_tuple(model,
                        list_of(std::ssize(warnings), [&](int64_t i) { return text_or_none(warnings[i].c_str()); }));
}

nb::object evaluate(const nb::bytes& formula, const std::vector<nb::bytes>& names, const std::vector<int64_t>& sizes) {
  std::vector<const char*> texts;
  for (const nb::bytes& name : names) texts.push_back(c_string(name));
  int64_t value = 0;
  int32_t is_condition = 0;
  detail::throw_unless_ok(
      symshape_evaluate(c_string(formula), texts.data(), sizes.data(), texts.size(), &value, &is_condition));
  return is_condition != 0 ? nb::object(nb::bool_(value != 0)) : nb::int_(value);
}

const char* exception_name(symshape_status status) {
  switch (status) {
    case SYMSHAPE_CANNOT_RUN: return "CannotRunError";
    case SYMSHAPE_BAD_ARGUMENT: return "ArgumentError";
    case SYMSHAPE_BAD_MODEL: return "ModelError";
    case SYMSHAPE_BAD_PACK: return "PackError";
    case SYMSHAPE_OVER_LIMIT: return "LimitError";
    case SYMSHAPE_IO_ERROR: return "FileError";
    default: return "Error";
  }
}

void raise_in_python(const std::exception_ptr& thrown, void* errors_module) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (error.status() == SYMSHAPE_OUT_OF_MEMORY) throw std::bad_alloc();
    const nb::object type = nb::handle(static_cast<PyObject*>(errors_module)).attr(exception_name(error.status()));
    PyErr_SetObject(type.ptr(), text_or_none(error.what()).ptr());
  }
}

void define(nb::module_& module) {
  using Counts = symshape_analysis_info;
  nb::register_exception_translator(raise_in_python, nb::module_::import_("symshape._errors").release().ptr());
  module.def("version", symshape_version);
  module.def("infer", infer);
  module.def("simplify", simplify, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("evaluate", evaluate);
  nb::class_<Analysis>(module, "Analysis")
      .def("inputs", rows<&Counts::input_count, &Analysis::input>)
      .def("outputs", rows<&Counts::output_count, &Analysis::output>)
      .def("values", rows<&Counts::value_count, &Analysis::value>)
      .def("symbols", rows<&Counts::symbol_count, &Analysis::symbol>)
      .def("conditions", rows<&Counts::condition_count, &Analysis::condition>)
      .def("notes", rows<&Counts::note_count, &Analysis::note>)
      .def("works", works)
      .def("report_infer", report_infer)
      .def("check", ask<&Analysis::check>)
      .def("ranges", ask<&Analysis::ranges>)
      .def("diff", diff)
      .def("explain", explain)
      .def("annotate_bytes", annotate_bytes)
      .def("annotate_file", annotate_file);
}

}  // namespace
}  // namespace symshape::python

NB_MODULE(_native, module) { symshape::python::define(module); }
