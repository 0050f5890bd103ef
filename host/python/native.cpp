// symshape._native: the C API as plain tuples and bytes. The package's Python files make the public types of them.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "symshape/symshape.hpp"

namespace symshape::python {
namespace {

namespace nb = nanobind;

using OptionPairs = std::vector<std::pair<std::string, std::optional<nb::bytes>>>;

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::string c_string(const nb::bytes& bytes) {
  if (view_of(bytes).find('\0') != std::string_view::npos) {
    throw Error(SYMSHAPE_BAD_ARGUMENT, "a path, name or option must not hold a NUL");
  }
  return std::string(view_of(bytes));
}

// A model's names need not be UTF-8. Decoded in this way, they can be passed back.
nb::object text_or_none(const char* text) {
  if (text == nullptr) return nb::none();
  PyObject* decoded = PyUnicode_DecodeUTF8(text, static_cast<Py_ssize_t>(std::strlen(text)), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

Options options_of(const OptionPairs& pairs) {
  Options options;
  for (const auto& [name, value] : pairs) options.add(value ? Option(name, c_string(*value)) : Option(name));
  return options;
}

template <class Call>
auto without_gil(Call call) {
  const nb::gil_scoped_release release;
  return call();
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
  const size_t total = without_gil([&] { return analysis.info().*count; });
  return list_of(total, [&](int64_t i) { return row((analysis.*record)(i)); });
}

Analysis infer(const nb::bytes& source, bool is_path, const std::vector<nb::bytes>& packs, const OptionPairs& pairs) {
  const Options options = options_of(pairs);
  const std::string path = is_path ? c_string(source) : "";
  const std::string_view bytes = view_of(source);
  std::vector<std::string> pack_paths;
  pack_paths.reserve(packs.size());
  for (const nb::bytes& pack : packs) pack_paths.push_back(c_string(pack));
  return without_gil([&] {
    Engine engine;
    for (const std::string& pack : pack_paths) engine.load_packs(pack);
    return engine.infer(is_path ? Model::from_path(path) : Model::from_bytes(bytes), options);
  });
}

template <void (Analysis::*write)(const Writer&, const Options&) const>
nb::bytes report(const Analysis& analysis, const OptionPairs& pairs) {
  const Options options = options_of(pairs);
  return written([&](const Writer& writer) { (analysis.*write)(writer, options); });
}

nb::bytes report_check(const Analysis& analysis, const OptionPairs& pairs) {
  const Options options = options_of(pairs);
  return written([&](const Writer& writer) { analysis.report_check({}, writer, options); });
}

nb::bytes report_explain(const Analysis& analysis, const nb::bytes& value, const OptionPairs& pairs) {
  const Options options = options_of(pairs);
  const std::string name = c_string(value);
  return written([&](const Writer& writer) { analysis.report_explain(name, writer, options); });
}

nb::bytes annotate_bytes(const Analysis& analysis, const nb::bytes& model) {
  const std::string_view bytes = view_of(model);
  return written([&](const Writer& writer) { analysis.annotate_bytes(bytes, writer); });
}

void annotate_file(const Analysis& analysis, const nb::bytes& model, const nb::bytes& output) {
  const std::string from = c_string(model), to = c_string(output);
  without_gil([&] { analysis.annotate_file(from, to); });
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
  nb::class_<Analysis>(module, "Analysis")
      .def("inputs", rows<&Counts::input_count, &Analysis::input>)
      .def("outputs", rows<&Counts::output_count, &Analysis::output>)
      .def("values", rows<&Counts::value_count, &Analysis::value>)
      .def("symbols", rows<&Counts::symbol_count, &Analysis::symbol>)
      .def("conditions", rows<&Counts::condition_count, &Analysis::condition>)
      .def("notes", rows<&Counts::note_count, &Analysis::note>)
      .def("report_infer", report<&Analysis::report_infer>)
      .def("report_ranges", report<&Analysis::report_ranges>)
      .def("report_check", report_check)
      .def("report_explain", report_explain)
      .def("annotate_bytes", annotate_bytes)
      .def("annotate_file", annotate_file);
}

}  // namespace
}  // namespace symshape::python

NB_MODULE(_native, module) { symshape::python::define(module); }
