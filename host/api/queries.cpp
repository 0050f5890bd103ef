// The C API's queries on an analysis.
#include "core/queries/formula_value.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"

using symshape::api::guarded;
using symshape::api::non_null;
using symshape::api::Records;

namespace {

template <class Record, class Ask>
symshape_status query(const symshape_analysis* analysis, const Record** record, Ask ask) {
  return guarded([&] {
    Records& records = non_null(analysis, "analysis")->records;
    non_null(record, "the result");
    const std::scoped_lock lock(records.mutex);
    *record = ask(records);
  });
}

}  // namespace

symshape_status symshape_analysis_describe(const symshape_analysis* analysis, const symshape_analysis_info** info) {
  return query(analysis, info, [&](Records& records) { return records.info(); });
}

symshape_status symshape_analysis_input(const symshape_analysis* analysis, size_t index,
                                        const symshape_value_info** input) {
  return query(analysis, input, [&](Records& records) { return records.input(index); });
}

symshape_status symshape_analysis_output(const symshape_analysis* analysis, size_t index,
                                         const symshape_value_info** output) {
  return query(analysis, output, [&](Records& records) { return records.output(index); });
}

symshape_status symshape_analysis_value(const symshape_analysis* analysis, size_t index,
                                        const symshape_value_info** value) {
  return query(analysis, value, [&](Records& records) { return records.value(index); });
}

symshape_status symshape_analysis_find_value(const symshape_analysis* analysis, const char* name,
                                             const symshape_value_info** value) {
  return query(analysis, value, [&](Records& records) { return records.find_value(non_null(name, "name")); });
}

symshape_status symshape_analysis_symbol(const symshape_analysis* analysis, size_t index,
                                         const symshape_symbol_info** symbol) {
  return query(analysis, symbol, [&](Records& records) { return records.symbol(index); });
}

symshape_status symshape_analysis_condition(const symshape_analysis* analysis, size_t index,
                                            const symshape_condition_info** condition) {
  return query(analysis, condition, [&](Records& records) { return records.condition(index); });
}

symshape_status symshape_analysis_note(const symshape_analysis* analysis, size_t index,
                                       const symshape_note_info** note) {
  return query(analysis, note, [&](Records& records) { return records.note(index); });
}

symshape_status symshape_analysis_works(const symshape_analysis* analysis, const symshape_condition_info** family) {
  return query(analysis, family, [&](Records& records) { return records.works(); });
}

symshape_status symshape_evaluate(const char* formula, const char* const* names, const int64_t* sizes, size_t count,
                                  int64_t* value, int32_t* is_condition) {
  return guarded([&] {
    std::map<std::string_view, int64_t> given;
    for (size_t i = 0; i < count; ++i)
      given[non_null(non_null(names, "names")[i], "a name")] = non_null(sizes, "sizes")[i];
    const symshape::core::FormulaValue result = symshape::core::formula_value(non_null(formula, "formula"), given);
    *non_null(value, "value") = result.number;
    if (is_condition != nullptr) *is_condition = result.is_condition ? 1 : 0;
  });
}
