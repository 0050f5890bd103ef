// symshape._native: the C API as plain tuples and bytes. The package's Python files make the public types of them.
#include "binding.hpp"

namespace symshape::python {
namespace {

nb::tuple type_row(const symshape_type_info& type) {
  const auto size = [&](int64_t i) {
    return type.sizes[i] >= 0 ? nb::int_(type.sizes[i]) : text_or_none(type.dims[i]);
  };
  const auto item = [&](int64_t i) { return type_row(*type.items[i]); };
  const bool is_list = type.kind == SYMSHAPE_VALUE_LIST;
  return nb::make_tuple(text_or_none(type.text), dtype_or_none(type.dtype),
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
      nb::dict members;
      for (size_t i = 0; i < entry.count; ++i) members[text_or_none(entry.items[i]->key)] = object_of(*entry.items[i]);
      return members;
    }
    default: return text_or_none(entry.text);
  }
}

Analysis infer(const nb::bytes& source, bool is_path, const nb::list& packs, const SettingRows& given) {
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
nb::tuple simplify(const nb::bytes& source, const std::optional<nb::bytes>& output, const nb::list& packs,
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

// What is wrong, or nothing; and what a rule last raised.
nb::tuple test_op(const nb::list& packs, const nb::bytes& op, const SettingRows& given) {
  const Settings settings = settings_of(given);
  const std::string name = c_string(op);
  Engine engine = engine_with(packs);
  LibraryCall call;
  const std::string fault = call.run_without_gil([&] { return engine.test_op(name, settings); });
  return nb::make_tuple(decoded(fault), call.rule_error);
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

void define(nb::module_& module) {
  using Counts = symshape_analysis_info;
  nb::set_leak_warnings(false);  // a daemon thread may still hold our objects at exit
  define_errors();
  define_command(module);
  define_plan(module);
  define_python_pack(module);
  define_sdk(module);
  module.def("version", symshape_version);
  module.def("infer", infer);
  module.def("simplify", simplify, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("test_op", test_op);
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
      .def("cost", ask<&Analysis::cost>)
      .def("diff", diff)
      .def("explain", explain)
      .def("annotate_bytes", annotate_bytes)
      .def("annotate_file", annotate_file);
}

}  // namespace
}  // namespace symshape::python

NB_MODULE(_native, module) { symshape::python::define(module); }
