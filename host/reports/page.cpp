// The page's scripts, in page/, draw everything from the data that this writes.
#include "host/reports/page.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/base/text.hpp"
#include "core/infer/duties.hpp"
#include "core/infer/infer.hpp"
#include "core/queries/size_space.hpp"
#include "core/queries/timeline.hpp"
#include "host/reports/findings.hpp"
#include "host/reports/json_writer.hpp"
#include "page_source.hpp"

namespace symshape::host {
namespace {

// page/evaluate.js has a function of this name for each kind of step.
const char* step_name(core::Kind kind) {
  using core::Kind;
  switch (kind) {
    case Kind::constant: return "constant";
    case Kind::symbol: return "symbol";
    case Kind::sum: return "sum";
    case Kind::product: return "product";
    case Kind::floor_div: return "floor_div";
    case Kind::min: return "min";
    case Kind::max: return "max";
    case Kind::broadcast: return "broadcast";
    case Kind::select: return "select";
    case Kind::rounded: return "rounded";
    case Kind::real_constant: return "real_constant";
    case Kind::real: return "real";
    case Kind::truth: return "truth";
    case Kind::is_zero: return "is_zero";
    case Kind::is_nonzero: return "is_nonzero";
    case Kind::is_nonnegative: return "is_nonnegative";
    case Kind::all: return "all";
    case Kind::any: return "any";
    case Kind::broadcastable: return "broadcastable";
    case Kind::not_broadcastable: return "not_broadcastable";
  }
  core::unreachable_kind();
}

class PageData {
 public:
  explicit PageData(const core::Analysis& analysis)
      : analysis_(analysis),
        graph_(*analysis.graph),
        print_(analysis.algebra, analysis.symbol_names),
        compiler_(analysis, analysis.algebra),
        timeline_(core::timeline_of(analysis)) {}

  Entry build(std::string_view title) && {
    data_["title"] = core::printable(title);
    add_conditions();
    add_guards();
    add_ports();
    data_["verdictSteps"] = compiler_.program().steps().size();
    add_contract();
    add_values();
    add_timeline();
    data_["types"] = std::move(types_);
    add_program();
    return std::move(data_);
  }

 private:
  Entry& list(const char* key) { return data_[key] = Entry::array(); }

  // Valid sizes that look like a real request: a batch of 1, and about 224 elsewhere.
  [[nodiscard]] core::Box starting_sizes() const {
    constexpr int64_t kTypicalSize = 224;
    core::Box sizes = core::stated_box(analysis_);
    std::vector<int64_t> targets;
    for (core::SymbolId id = 0; id < sizes.size(); ++id) {
      const core::Symbol& symbol = analysis_.symbols[id];
      const bool is_batch = symbol.position == 0 && analysis_.inputs[symbol.input]->dims.size() > 1;
      targets.push_back(symbol.role == core::Symbol::Role::input_size && !is_batch ? kTypicalSize : 1);
    }
    core::Algebra algebra(analysis_.algebra);
    return core::SizeSpace(analysis_, algebra).pick(targets, sizes).value_or(sizes);
  }

  void add_conditions() {
    const core::Box start = starting_sizes();
    std::vector<std::vector<core::Slot>> conditions_of(start.size());
    const core::InputSymbols symbols_in(analysis_);
    Entry& conditions = list("conditions");
    for (const core::Cond condition : core::deciding_conditions(analysis_)) {
      conditions.push_back(compiler_.add(condition));
      for (const core::SymbolId id : symbols_in(condition)) {
        conditions_of[id].push_back(compiler_.add(condition));
      }
    }
    data_["conditionSteps"] = compiler_.program().steps().size();
    add_doubts();

    Entry& symbols = list("symbols");
    for (core::SymbolId id = 0; id < start.size(); ++id) {
      const core::Symbol& symbol = analysis_.symbols[id];
      const std::string input = core::printable(graph_.inputs[symbol.input].name);
      const bool is_size = symbol.role == core::Symbol::Role::input_size;
      symbols.push_back({{"name", analysis_.symbol_names[id]},
                         {"place", (is_size ? "axis " : "element ") + std::to_string(symbol.position) + " of " + input},
                         {"slot", compiler_.add(symbol.expr)},
                         {"start", core::is_exact(start[id]) ? Entry(start[id].lower) : Entry()},
                         {"conditions", conditions_of[id]}});
    }
  }

  // Each is settled where its slot is true.
  void add_doubts() {
    std::vector<core::Doubt> all = analysis_.doubts;
    for (const uint32_t entry : analysis_.contract.on_data) {
      if (!analysis_.requirements[entry].assumed)
        all.push_back(core::doubt_about(analysis_, analysis_.requirements[entry]));
    }
    std::ranges::stable_sort(all, std::greater<>(), &core::Doubt::cause);
    Entry doubts = Entry::array();
    for (const core::Doubt& doubt : all) {
      doubts.push_back({{"slot", compiler_.add(doubt.unless)},
                        {"voidsShapes", doubt.voids_shapes},
                        {"cannotTell", core::cannot_tell(doubt.cause)},
                        {"text", core::doubt_sentences(graph_, {&doubt, 1})[0]}});
    }
    data_["doubts"] = std::move(doubts);
  }

  void add_guards() {
    Entry& guards = list("guards");
    for (const core::Guard& guard : analysis_.guards) {
      guards.push_back({{"slot", compiler_.add(guard.number)},
                        {"range", {guard.range.lower, guard.range.upper}},
                        {"holds", print_(guard.condition)},
                        {"op", guard.ops[0]}});
    }
  }

  void add_contract() {
    Entry& clauses = list("clauses");
    for (const ConditionText& text : conditions_on_inputs(analysis_, print_)) {
      const std::string more = text.ops.size() > 1 ? " and " + std::to_string(text.ops.size() - 1) + " more" : "";
      clauses.push_back({{"holds", text.holds + (text.assumed ? " (assumed)" : "")},
                         {"advice", text.advice},
                         {"source", core::node_label(graph_, text.ops[0]) + more + ": " + text.message},
                         {"slot", compiler_.add(analysis_.contract.clauses[clauses.size()].condition)}});
    }
    Entry& log = list("log");
    for (const core::Requirement& entry : analysis_.requirements) {
      if (entry.assumed) continue;
      Entry operands = Entry::array();
      for (const core::Value* operand : entry.operands) {
        if (operand->kind != core::Value::Kind::absent) operands.push_back(type_index(*operand));
      }
      log.push_back({{"slot", compiler_.add(entry.condition)},
                     {"op", entry.node},
                     {"message", core::printable(entry.message)},
                     {"operands", operands}});
    }
    Entry& notes = list("notes");
    for (const std::string& note : analysis_.assumptions) notes.push_back(as_unicode(note));
    for (const core::Duty& duty : analysis_.duties)
      notes.push_back("the caller keeps " + core::duty_text(analysis_, duty));
    for (const std::string& note : analysis_.contract.caveats) notes.push_back(as_unicode(note));
  }

  size_t type_index(const core::Value& value) {
    if (const auto found = type_indices_.find(&value); found != type_indices_.end()) return found->second;
    Entry type{{"text", core::describe(value, print_)}, {"bits", symshape_dtype_describe(value.dtype).bits}};
    if (value.has_rank) type["dims"] = Entry::array();
    for (const core::Expr dim : value.dims) type["dims"].push_back(compiler_.add(dim));
    if (value.kind == core::Value::Kind::list) {
      type["items"] = Entry::array();
      for (const core::Value* item : value.items) type["items"].push_back(type_index(*item));
    }
    types_.push_back(std::move(type));
    return type_indices_[&value] = types_.size() - 1;
  }

  Entry value_entry(std::string_view name, core::ValueId id) {
    const core::NodeId producer = graph_.values[id].producer;
    Entry entry{{"name", core::printable(name)},
                {"type", type_index(*analysis_.values[id])},
                {"op", producer == core::kNoNode ? Entry() : Entry(producer)}};
    if (analysis_.assumed[id]) entry["assumed"] = true;
    return entry;
  }

  void add_ports() {
    Entry& ports = list("ports");
    for (const core::Port& port : graph_.inputs) ports.emplace_back(value_entry(port.name, port.value))["role"] = "in";
    for (const core::Port& port : graph_.outputs)
      ports.emplace_back(value_entry(port.name, port.value))["role"] = "out";
  }

  void add_values() {
    std::vector<core::ValueId> ids;
    for (core::ValueId id = 0; id < graph_.values.size(); ++id) {
      if (!graph_.values[id].name.empty()) ids.push_back(id);
    }
    // Activations come first, in their ops' order, and weights and what is made of them last.
    std::ranges::stable_sort(
        ids, {}, [&](core::ValueId id) { return std::pair(!timeline_.is_activation[id], graph_.values[id].producer); });
    Entry& values = list("values");
    for (const core::ValueId id : ids) values.push_back(value_entry(graph_.values[id].name, id));

    Entry& ops = list("ops");
    for (core::NodeId node = 0; node < graph_.nodes.size(); ++node) ops.push_back(core::node_label(graph_, node));
  }

  void add_timeline() {
    static constexpr core::Value kUnsized{};
    const auto is_activation = [&](core::ValueId id) { return id != core::kNoValue && timeline_.is_activation[id]; };
    // An op on constants alone changes nothing in the plot, and many models start with hundreds of them.
    std::vector<core::NodeId> order;
    std::vector<size_t> shown_before{0};  // by step
    for (const core::NodeId id : timeline_.steps) {
      const core::Node& node = graph_.nodes[id];
      if (std::ranges::any_of(node.operands, is_activation) || std::ranges::any_of(node.results, is_activation))
        order.push_back(id);
      shown_before.push_back(order.size());
    }
    shown_before.push_back(order.size());
    data_["order"] = order;
    Entry& activations = list("activations");
    for (const core::Activation& activation : timeline_.activations) {
      const size_t type = type_index(activation.tensor != nullptr ? *activation.tensor : kUnsized);
      const size_t first = shown_before[activation.first], end = shown_before[activation.last + 1];
      activations.push_back({type, first, std::max(end, first + 1) - 1});
    }
  }

  void add_program() {
    const core::Program& program = compiler_.program();
    Entry& initial = list("initial");
    for (const auto& [slot, range] : program.initial()) {
      initial.push_back({slot, range.has_lower() || core::is_exact(range) ? Entry(range.lower) : Entry(),
                         range.has_upper() || core::is_exact(range) ? Entry(range.upper) : Entry()});
    }
    Entry& steps = list("steps");
    for (const core::Program::Step& step : program.steps()) {
      Entry entry{{"kind", step_name(step.kind)}, {"result", step.result}};
      entry["value"] = step.kind == core::Kind::real_constant ? Entry(step.real_constant()) : Entry(step.value);
      if (step.kind == core::Kind::real || step.kind == core::Kind::rounded) entry["value"] = name_of(step.real_op());
      entry["operands"] = Entry::array();
      for (const core::Program::Operand operand : std::span(program.operands()).subspan(step.first, step.count)) {
        entry["operands"].push_back(operand.slot);
        if (step.kind == core::Kind::sum) entry["coefficients"].push_back(operand.coefficient);
      }
      steps.push_back(std::move(entry));
    }
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  core::Printer print_;
  core::Compiler compiler_;
  core::Timeline timeline_;
  Entry data_;
  Entry types_ = Entry::array();
  std::unordered_map<const core::Value*, size_t> type_indices_;
};

}  // namespace

void infer_html(const core::Analysis& analysis, std::string_view title, Output& out) {
  constexpr std::string_view kPlaceholder = "MODEL_DATA";
  const std::string_view page = kPageSource;
  Entry both = PageData(analysis).build(title);
  if (const auto wider = core::infer_from_zero(analysis)) both["fromZero"] = PageData(*wider).build(title);
  const std::string data = compact(both);
  out << page.substr(0, page.find(kPlaceholder));
  // Only '<' can end a script element, and JSON has it only inside strings.
  std::string_view rest = data;
  for (size_t at = rest.find('<'); at != std::string_view::npos; at = rest.find('<')) {
    out << rest.substr(0, at) << "\\u003c";
    rest.remove_prefix(at + 1);
  }
  out << rest << page.substr(page.find(kPlaceholder) + kPlaceholder.size());
}

}  // namespace symshape::host
