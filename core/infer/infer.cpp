#include "core/infer/infer.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/infer/contract.hpp"
#include "core/infer/duties.hpp"
#include "core/infer/names.hpp"
#include "core/infer/solver_warnings.hpp"
#include "core/infer/walk.hpp"

namespace symshape::core {
namespace {

void simplify_values(ShapeContext& context) {
  for (const Value*& value : context.analysis().values) {
    value = value == nullptr ? context.unknown() : context.refreshed(value);
  }
}

// The open symbols that a report shows: those in shapes and conditions, and in the bounds of such symbols.
std::vector<SymbolId> shown_open_symbols(ShapeContext& context) {
  Analysis& analysis = context.analysis();
  if (std::ranges::count(analysis.symbols, Symbol::Role::open, &Symbol::role) == 0) return {};
  const Algebra& algebra = analysis.algebra;
  std::vector<Expr> pending;
  const auto note = [&](Expr e) {
    if (algebra.is_open(e)) pending.push_back(e);
  };
  std::vector<bool> is_noted(analysis.value_table.count());
  const auto note_value = [&](const auto& self, const Value* value) -> void {
    if (is_noted[value->id]) return;
    is_noted[value->id] = true;
    note(value->length);
    for (const Expr dim : value->dims) note(dim);
    for (const Value* item : value->items) self(self, item);
  };
  for (const Value* value : analysis.values) note_value(note_value, value);
  for (const Requirement& entry : analysis.requirements) note(entry.condition);

  std::vector<SymbolId> shown;
  std::vector<bool> is_seen;
  while (!pending.empty()) {
    const Expr e = pending.back();
    pending.pop_back();
    is_seen.resize(algebra.count());
    if (is_seen[e.id]) continue;
    is_seen[e.id] = true;
    for (const Expr operand : algebra.operands(e)) note(operand);
    if (algebra.kind(e) != Kind::symbol) continue;
    shown.push_back(algebra.sole_symbol(e));
    Symbol& symbol = analysis.symbols[shown.back()];
    for (std::optional<Expr>* bound : {&symbol.lower, &symbol.upper}) {
      // Facts about the symbol itself could rewrite its bound in terms of it, or of a later one.
      if (!*bound) continue;
      if (const Expr simpler = context.solver().simplify(**bound); !algebra.is_open(simpler)) *bound = simpler;
      note(**bound);
    }
  }
  std::sort(shown.begin(), shown.end());
  return shown;
}

// Numbers them from u0, the shown ones first.
void name_open_symbols(Analysis& analysis) {
  NamePool taken;
  for (size_t id = 0; id < analysis.symbols.size(); ++id) {
    std::string& name = analysis.symbol_names[id];
    if (analysis.symbols[id].role == Symbol::Role::open) {
      name.clear();
    } else if (name[0] == 'u') {
      taken.claim(name);
    }
  }
  size_t next = 0;
  const auto name = [&](size_t id) {
    std::string& text = analysis.symbol_names[id];
    if (!text.empty()) return;
    do {
      text = "u" + std::to_string(next++);
    } while (taken.has(text));
  };
  for (const SymbolId id : analysis.open_sizes) name(id);
  for (size_t id = 0; id < analysis.symbols.size(); ++id) name(id);
}

void note_missing_rules(Analysis& analysis) {
  const Graph& graph = *analysis.graph;
  for (const MissingRule& missing : analysis.missing_rules) {
    const std::string others = missing.count > 1 ? " and " + std::to_string(missing.count - 1) + " more" : "";
    const std::string near(analysis.rules->near_miss(missing.type));
    analysis.warnings.push_back("no rule for " + in_quotes(graph.op_types[missing.type].name) + ", at " +
                                node_label(graph, missing.first) + others + (near.empty() ? "" : ", though " + near) +
                                "; `symshape new-pack my.rules --for MODEL` starts a rule for it");
  }
  if (!analysis.missing_rules.empty() &&
      std::find(analysis.assumed.begin(), analysis.assumed.end(), true) != analysis.assumed.end()) {
    analysis.assumptions.emplace_back("the shapes that the file declares for ops without a rule are right");
  }
}

std::unique_ptr<const Analysis> analyse(std::shared_ptr<const Graph> graph, std::shared_ptr<const Rules> rules,
                                        const Options& options, const Trace& trace) {
  auto analysis = std::make_unique<Analysis>();
  analysis->graph = std::move(graph);
  analysis->rules = std::move(rules);
  analysis->options = options;
  ShapeContext context(*analysis);
  BoundInputs inputs = bind_inputs(context, options);
  Walk(context, std::move(inputs.named), trace).run();
  note_missing_rules(*analysis);
  doubt_open_floats(*analysis);
  // A later op may have ruled out the sizes that an earlier one was in doubt about.
  std::erase_if(analysis->doubts,
                [&](const Doubt& doubt) { return context.solver().decide(doubt.unless) == Truth::proved; });
  if (options.for_rewriting) {
    analysis->first_found = analysis->values;
  } else {
    analysis->contract = derive_contract(*analysis);
  }

  // Later ops have taught the solver more than it knew when a value was made. What they ask of data is left out, since
  // a value is computed, and needs its buffer, before such a condition fails.
  std::optional<ShapeContext> without_data;
  if (!analysis->contract.on_data.empty()) {
    assume_contract(*analysis, without_data.emplace(*analysis).solver());
  }
  ShapeContext& last = without_data ? *without_data : context;
  simplify_values(last);
  warn_of_solver_limits(*analysis, last.solver());
  finish_duties(last);
  analysis->open_sizes = shown_open_symbols(last);
  const std::vector<std::string> traced_names = trace ? analysis->symbol_names : std::vector<std::string>();
  name_open_symbols(*analysis);
  if (trace) trace_new_names(trace, *analysis, traced_names);
  // A rewrite numbers the open sizes otherwise, and is safe without their bounds.
  if (!options.for_rewriting) bound_data_sizes(last, inputs.on_data);
  finish_guards(*analysis);
  return analysis;
}

}  // namespace

std::unique_ptr<const Analysis> infer(std::shared_ptr<const Graph> graph, const RuleSource& rules,
                                      const Options& options, const Trace& trace) {
  std::shared_ptr<const Rules> chosen = rules.rules_for(*graph);
  // A default whose contents are stated is an input.
  std::vector<uint32_t> stated;
  for (uint32_t index = 0; index < graph->defaults.size(); ++index) {
    if (std::ranges::count(options.values, graph->defaults[index].port.name, &StatedContents::input) > 0)
      stated.push_back(index);
  }
  return analyse(with_defaults_replaced(std::move(graph), stated), std::move(chosen), options, trace);
}

std::unique_ptr<const Analysis> infer_again(const Analysis& analysis, const Options& options,
                                            std::span<const uint32_t> replaced) {
  return analyse(with_defaults_replaced(analysis.graph, replaced), analysis.rules, options, {});
}

std::unique_ptr<const Analysis> infer_again(const Analysis& analysis, std::shared_ptr<const Graph> graph,
                                            const Options& options) {
  return analyse(std::move(graph), analysis.rules, options, {});
}

std::unique_ptr<const Analysis> infer_from_zero(const Analysis& analysis) {
  const auto leaves_out_zero = [](const Symbol& symbol) {
    return symbol.role == Symbol::Role::input_size && !symbol.is_stated && symbol.range.lower > 0;
  };
  if (std::ranges::none_of(analysis.symbols, leaves_out_zero)) return nullptr;
  Options options = analysis.options;
  options.least_size = 0;
  return infer_again(analysis, options);
}

}  // namespace symshape::core
