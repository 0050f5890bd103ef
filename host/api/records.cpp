#include "host/api/records.hpp"

#include <charconv>

#include "core/base/text.hpp"
#include "core/infer/duties.hpp"
#include "core/queries/explain.hpp"
#include "host/api/boundary.hpp"

namespace symshape::api {
namespace {

int32_t public_kind(core::Value::Kind kind) {
  switch (kind) {
    case core::Value::Kind::absent: return SYMSHAPE_VALUE_ABSENT;
    case core::Value::Kind::unknown: return SYMSHAPE_VALUE_UNKNOWN;
    case core::Value::Kind::tensor: return SYMSHAPE_VALUE_TENSOR;
    default: return SYMSHAPE_VALUE_LIST;
  }
}

int32_t public_kind(core::Symbol::Role role) {
  switch (role) {
    case core::Symbol::Role::input_size: return SYMSHAPE_SYMBOL_INPUT_SIZE;
    case core::Symbol::Role::input_element: return SYMSHAPE_SYMBOL_INPUT_ELEMENT;
    default: return SYMSHAPE_SYMBOL_OPEN;
  }
}

// The shortest that reads back exactly, whatever the locale.
std::string real_text(double number) {
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
}

}  // namespace

const char* Records::keep(std::string_view text) { return c_string_in(arena_, text); }

const char* Records::element_text(const core::Element& element) {
  switch (element.kind) {
    case SYMSHAPE_ELEMENT_INTEGER: return print_(element.value).c_str();
    case SYMSHAPE_ELEMENT_REAL: return keep(real_text(element.real));
    case SYMSHAPE_ELEMENT_FLOAT:
      return core::is_determined(analysis_.algebra, element.value) ? print_(element.value).c_str() : nullptr;
    default: return nullptr;
  }
}

const symshape_type_info* Records::type(const core::Value& value) {
  if (const auto known = types_.find(&value); known != types_.end()) return known->second;

  std::vector<const char*> dims;
  std::vector<int64_t> sizes;
  for (const core::Expr dim : value.dims) {
    const std::optional<int64_t> constant = analysis_.algebra.as_constant(dim);
    dims.push_back(constant == SYMSHAPE_VARIES ? nullptr : print_(dim).c_str());
    sizes.push_back(constant.value_or(-1));
  }
  std::vector<const char*> elements;
  for (const core::Element& element : value.elements) elements.push_back(element_text(element));
  std::vector<const symshape_type_info*> items;
  for (const core::Value* item : value.items) items.push_back(type(*item));

  const int32_t kind = public_kind(value.kind);
  const bool is_pattern = value.kind == core::Value::Kind::pattern_list;
  return types_[&value] = arena_.make(symshape_type_info{
             .kind = kind,
             .dtype = value.dtype,
             .text = keep(core::describe(value, print_)),
             .rank = value.has_rank ? std::ssize(dims) : SYMSHAPE_UNKNOWN_RANK,
             .dims = arena_.copy(dims).data(),
             .sizes = arena_.copy(sizes).data(),
             .count = is_pattern ? -1 : std::ssize(elements) + std::ssize(items),
             .elements = arena_.copy(elements).data(),
             .items = arena_.copy(items).data(),
             .length = kind == SYMSHAPE_VALUE_LIST ? print_(value.length).c_str() : nullptr,
         });
}

const symshape_value_info* Records::value_record(const void* key, std::string_view name, const core::Value& value,
                                                 bool assumed) {
  const symshape_value_info*& record = values_[key];
  if (record == nullptr) record = arena_.make(symshape_value_info{keep(name), type(value), assumed});
  return record;
}

const symshape_value_info* Records::value_record(core::ValueId id) {
  const core::ValueSlot& slot = analysis_.graph->values[id];
  return value_record(&slot, slot.name, *analysis_.values[id], analysis_.assumed[id]);
}

symshape_condition_info Records::condition_record(const host::ConditionText& text, bool on_data) {
  std::vector<const char*> ops;
  for (const core::NodeId node : text.ops) ops.push_back(keep(core::node_label(*analysis_.graph, node)));
  return {.holds = keep(text.holds),
          .message = keep(text.message),
          .advice = keep(text.advice),
          .op_count = ops.size(),
          .ops = arena_.copy(ops).data(),
          .assumed = text.assumed,
          .on_data = on_data};
}

const symshape_analysis_info* Records::info() {
  if (info_ != nullptr) return info_;
  const core::Graph& graph = *analysis_.graph;

  std::vector<core::ValueId> named;
  for (core::ValueId id = 0; id < graph.values.size(); ++id) {
    if (!graph.values[id].name.empty()) named.push_back(id);
  }
  named_values_ = arena_.copy(named);

  std::vector<symshape_condition_info> conditions;
  for (const auto& text : host::conditions_on_inputs(analysis_, print_)) {
    conditions.push_back(condition_record(text, false));
  }
  for (const auto& text : host::conditions_on_data(analysis_, print_)) {
    conditions.push_back(condition_record(text, true));
  }
  conditions_ = arena_.copy(conditions);

  std::vector<symshape_note_info> notes;
  const auto add_notes = [&](int32_t kind, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) notes.push_back({kind, keep(text)});
  };
  add_notes(SYMSHAPE_NOTE_WARNING, graph.warnings);
  add_notes(SYMSHAPE_NOTE_WARNING, analysis_.warnings);
  add_notes(SYMSHAPE_NOTE_ASSUMPTION, analysis_.assumptions);
  for (const core::Duty& duty : analysis_.duties) {
    notes.push_back({SYMSHAPE_NOTE_ASSUMPTION, keep("the caller keeps " + core::duty_text(analysis_, duty))});
  }
  add_notes(SYMSHAPE_NOTE_CAVEAT, analysis_.contract.caveats);
  for (const core::MissingRule& missing : analysis_.missing_rules) {
    notes.push_back({SYMSHAPE_NOTE_MISSING_RULE, keep(core::printable(graph.op_types[missing.type].name))});
  }
  for (const core::Pin& pin : core::pins(analysis_))
    notes.push_back({SYMSHAPE_NOTE_PIN, keep(host::pin_text(analysis_, pin))});
  notes_ = arena_.copy(notes);

  return info_ = arena_.make(symshape_analysis_info{graph.inputs.size(), graph.outputs.size(), named.size(),
                                                    analysis_.symbols.size(), conditions.size(), notes.size()});
}

const symshape_value_info* Records::input(size_t index) {
  check_index(index, analysis_.inputs.size(), "input");
  const core::Port& port = analysis_.graph->inputs[index];
  return value_record(&port, port.name, *analysis_.inputs[index], false);
}

const symshape_value_info* Records::output(size_t index) {
  check_index(index, analysis_.graph->outputs.size(), "output");
  const core::Port& port = analysis_.graph->outputs[index];
  return value_record(&port, port.name, *analysis_.values[port.value], analysis_.assumed[port.value]);
}

const symshape_value_info* Records::value(size_t index) {
  check_index(index, info()->value_count, "value");
  return value_record(named_values_[index]);
}

core::ValueId Records::value_id(std::string_view name) {
  const core::Graph& graph = *analysis_.graph;
  if (ids_.empty()) {
    info();
    for (const core::ValueId id : named_values_) ids_.emplace(graph.values[id].name, id);
  }
  const auto found = ids_.find(name);
  // The index keeps a look-up of every value linear. Ports and misspelt names take the slow way.
  return found != ids_.end() ? found->second : core::find_value(graph, name);
}

const symshape_value_info* Records::find_value(std::string_view name) { return value_record(value_id(name)); }

const symshape_symbol_info* Records::symbol(size_t index) {
  check_index(index, analysis_.symbols.size(), "symbol");
  const symshape_symbol_info*& record = symbols_[index];
  if (record != nullptr) return record;
  const host::SymbolText text = host::symbol_text(analysis_, static_cast<core::SymbolId>(index), print_);
  const auto keep_any = [&](const std::optional<std::string>& part) { return part ? keep(*part) : nullptr; };
  return record = arena_.make(symshape_symbol_info{keep(text.name), public_kind(analysis_.symbols[index].role),
                                                   keep_any(text.lower), keep_any(text.upper), keep_any(text.op)});
}

const symshape_condition_info* Records::condition(size_t index) {
  check_index(index, info()->condition_count, "condition");
  return &conditions_[index];
}

const symshape_note_info* Records::note(size_t index) {
  check_index(index, info()->note_count, "note");
  return &notes_[index];
}

const symshape_condition_info* Records::works() {
  if (!works_) {
    const std::optional<host::WorksText> family = host::works_text(analysis_);
    works_ = family ? arena_.make(condition_record({family->holds, {}, "", family->text}, false)) : nullptr;
  }
  return *works_;
}

}  // namespace symshape::api
