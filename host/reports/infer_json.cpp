// The values are streamed, one a line, and each distinct type is written out once. A document of a million values
// would take many times the memory of its text.
#include "core/infer/duties.hpp"
#include "host/reports/infer_report.hpp"
#include "host/reports/json_writer.hpp"

namespace symshape::host {
namespace {

class JsonReport {
 public:
  JsonReport(const core::Analysis& analysis, Output& out)
      : analysis_(analysis),
        graph_(*analysis.graph),
        print_(analysis.algebra, analysis.symbol_names),
        sections_(out),
        types_(analysis.value_table.count()) {}

  void write(const std::optional<Timings>& timings) {
    const std::optional<WorksText> works = works_text(analysis_);
    sections_.field("works", works ? Entry{{"text", works->text}, {"holds", works->holds}} : Entry());
    write_inputs();
    sections_.begin("outputs", "{}");
    for (const core::Port& output : graph_.outputs) write_value(output.name, output.value);
    write_conditions("constraints", conditions_on_inputs(analysis_, print_));
    write_conditions("data_constraints", conditions_on_data(analysis_, print_));
    write_duties();
    write_guards();
    sections_.begin("pins", "[]");
    for (const core::Pin& pin : core::pins(analysis_)) {
      sections_.item() << compact({{"size", analysis_.symbol_names[pin.size]},
                                   {"value", pin.value},
                                   {"op", core::node_label(graph_, pin.node)},
                                   {"constants", pin.constants}});
    }
    write_open_sizes();
    sections_.sentences("assumptions", analysis_.assumptions);
    sections_.sentences("caveats", analysis_.contract.caveats);
    write_missing_rules();
    sections_.begin("values", "{}");
    for (core::ValueId id = 0; id < graph_.values.size(); ++id) {
      if (!graph_.values[id].name.empty()) write_value(graph_.values[id].name, id);
    }
    if (timings) {
      sections_.begin("seconds", "{}");
      sections_.member("load") << compact(timings->load);
      sections_.member("infer") << compact(timings->infer);
    }
    sections_.finish();
  }

 private:
  Entry formula(core::Expr e) {
    const std::optional<int64_t> number = analysis_.algebra.as_constant(e);
    return number ? Entry(*number) : Entry(print_(e));
  }

  void write_duties() {
    sections_.begin("indices", "[]");
    for (const core::Duty& duty : analysis_.duties) {
      sections_.item() << compact(Entry{{"input", as_unicode(graph_.inputs[duty.input].name)},
                                        {"min", formula(duty.least)},
                                        {"max", formula(duty.greatest)},
                                        {"all", duty.is_whole},
                                        {"holds", core::duty_text(analysis_, duty)},
                                        {"op", core::node_label(graph_, duty.node, false)}});
    }
  }

  Entry shape(const core::Value& value) {
    if (!value.has_rank) return nullptr;
    Entry dims = Entry::array();
    for (const core::Expr dim : value.dims) {
      dims.push_back(analysis_.algebra.as_constant(dim) == SYMSHAPE_VARIES
                         ? Entry()
                         : formula_entry(analysis_.algebra, dim, print_));
    }
    return dims;
  }

  Entry type(const core::Value& value) {
    Entry entry;
    entry["dtype"] = value.dtype == SYMSHAPE_DTYPE_UNKNOWN ? Entry() : Entry(symshape_dtype_describe(value.dtype).name);
    if (value.kind == core::Value::Kind::list) {
      Entry& items = entry["items"] = Entry::array();
      for (const core::Value* item : value.items) items.push_back(type(*item));
    } else if (value.kind == core::Value::Kind::pattern_list) {
      entry["length"] = formula_entry(analysis_.algebra, value.length, print_);
      entry["item"] = type(*value.items[0]);
    } else {
      entry["shape"] = shape(value);
      if (value.kind == core::Value::Kind::absent) entry["absent"] = true;
    }
    return entry;
  }

  void write_value(std::string_view name, core::ValueId id) {
    const core::Value& value = *analysis_.values[id];
    std::string& unclosed = types_[value.id];
    if (unclosed.empty()) {
      unclosed = compact(type(value));
      unclosed.pop_back();
    }
    sections_.member(name) << unclosed << (analysis_.assumed[id] ? ",\"assumed\":true}" : "}");
  }

  void write_inputs() {
    sections_.begin("inputs", "{}");
    for (size_t i = 0; i < graph_.inputs.size(); ++i) {
      sections_.member(graph_.inputs[i].name) << compact(shape(*analysis_.inputs[i]));
    }
    sections_.begin("input_dtypes", "{}");
    for (size_t i = 0; i < graph_.inputs.size(); ++i) {
      sections_.member(graph_.inputs[i].name) << compact(type(*analysis_.inputs[i])["dtype"]);
    }
    sections_.begin("input_elements", "{}");
    for (const core::Symbol& symbol : analysis_.symbols) {
      if (symbol.role != core::Symbol::Role::input_element) continue;
      const Entry place{{"input", as_unicode(graph_.inputs[symbol.input].name)}, {"index", symbol.position}};
      sections_.member(print_(symbol.expr)) << compact(place);
    }
  }

  void write_conditions(std::string_view key, const std::vector<ConditionText>& conditions) {
    sections_.begin(key, "[]");
    for (const ConditionText& condition : conditions) {
      Entry ops = Entry::array();
      for (const core::NodeId node : condition.ops) ops.push_back(core::node_label(graph_, node));
      Entry entry{{"holds", condition.holds}, {"message", condition.message}};
      entry["advice"] = condition.advice.empty() ? Entry() : Entry(condition.advice);
      if (condition.assumed) entry["assumed"] = true;
      entry["ops"] = std::move(ops);
      sections_.item() << compact(entry);
    }
  }

  void write_guards() {
    sections_.begin("guards", "[]");
    for (const core::Guard& guard : analysis_.guards) {
      sections_.item() << compact({{"holds", print_(guard.condition)}, {"op", core::node_label(graph_, guard.ops[0])}});
    }
  }

  // A constant is a number, as in a shape.
  static Entry bound(const std::optional<std::string>& text) {
    if (!text) return nullptr;
    const bool is_constant = text->find_first_not_of("0123456789", 1) == std::string::npos && text->front() <= '9';
    return is_constant ? Entry::parse(*text) : Entry(*text);
  }

  void write_open_sizes() {
    sections_.begin("open", "{}");
    for (const core::SymbolId id : analysis_.open_sizes) {
      const SymbolText symbol = symbol_text(analysis_, id, print_);
      sections_.member(symbol.name) << compact(
          {{"min", bound(symbol.lower)}, {"max", bound(symbol.upper)}, {"op", or_null(symbol.op)}});
    }
  }

  void write_missing_rules() {
    sections_.begin("missing_rules", "[]");
    for (const core::MissingRule& missing : analysis_.missing_rules) {
      sections_.item() << compact({{"op", as_unicode(graph_.op_types[missing.type].name)},
                                   {"count", missing.count},
                                   {"first", core::node_label(graph_, missing.first)}});
    }
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  core::Printer print_;
  Sections sections_;
  std::vector<std::string> types_;  // by Value::id, without the closing brace
};

}  // namespace

void infer_json(const core::Analysis& analysis, const std::optional<Timings>& timings, Output& out) {
  JsonReport(analysis, out).write(timings);
}

}  // namespace symshape::host
