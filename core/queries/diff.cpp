#include "core/queries/diff.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/algebra/printer.hpp"
#include "core/base/text.hpp"
#include "core/graph/equality.hpp"
#include "core/infer/duties.hpp"
#include "core/infer/infer.hpp"
#include "core/queries/guard_reach.hpp"
#include "core/queries/prover.hpp"
#include "core/queries/translation.hpp"

namespace symshape::core {
namespace {

std::optional<size_t> port_named(std::span<const Port> ports, std::string_view name) {
  const auto found = std::ranges::find(ports, name, &Port::name);
  return found == ports.end() ? std::nullopt : std::optional<size_t>(found - ports.begin());
}

bool is_known(const Value& value) { return value.kind != Value::Kind::unknown; }
bool is_list(const Value& value) { return value.kind == Value::Kind::list || value.kind == Value::Kind::pattern_list; }

// Whether two values are of different types, whatever their sizes.
bool types_differ(const Value& a, const Value& b) {
  if (!is_known(a) || !is_known(b)) return false;
  if (a.kind != b.kind && !(is_list(a) && is_list(b))) return true;
  if (a.dtype != b.dtype && a.dtype != SYMSHAPE_DTYPE_UNKNOWN && b.dtype != SYMSHAPE_DTYPE_UNKNOWN) return true;
  if (a.kind == Value::Kind::list && b.kind == Value::Kind::list && a.items.size() != b.items.size()) return true;
  return a.has_rank && b.has_rank && a.dims.size() != b.dims.size();
}

bool surely_differ(const SizedValue& a, const SizedValue& b) {
  if (types_differ(*a.value, *b.value)) return true;
  for (size_t axis = 0; axis < std::min(a.dims.size(), b.dims.size()); ++axis) {
    if (!a.dims[axis].empty() && !b.dims[axis].empty() && intersect(a.dims[axis], b.dims[axis]).empty()) return true;
  }
  for (size_t i = 0; i < std::min(a.items.size(), b.items.size()); ++i) {
    if (surely_differ(a.items[i], b.items[i])) return true;
  }
  return false;
}

// The candidate as it takes the reference's requests: with the same contents stated, and defaults given, and with any
// sizes allowed that the reference allows. Null if it is so already.
std::unique_ptr<const Analysis> adapted(const Analysis& reference, const Analysis& candidate) {
  const Graph& graph = *candidate.graph;
  Options options = candidate.options;
  bool is_changed = false;
  std::vector<uint32_t> replaced;
  for (uint32_t index = 0; index < graph.defaults.size(); ++index) {
    if (port_named(reference.graph->inputs, graph.defaults[index].port.name)) replaced.push_back(index);
  }
  std::unordered_map<uint32_t, Expr> shared;  // from the candidate's symbols to the reference's sizes
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    const std::optional<size_t> place = port_named(reference.graph->inputs, graph.inputs[i].name);
    if (!place || types_differ(*reference.inputs[*place], *candidate.inputs[i])) continue;
    const std::span<const Expr> theirs = reference.inputs[*place]->dims, own = candidate.inputs[i]->dims;
    for (size_t axis = 0; axis < std::min(own.size(), theirs.size()); ++axis) {
      if (candidate.algebra.as_constant(own[axis])) continue;
      const std::optional<int64_t> fixed = reference.algebra.as_constant(theirs[axis]);
      const int64_t least = fixed ? *fixed : reference.symbols[reference.algebra.sole_symbol(theirs[axis])].range.lower;
      options.least_size = std::min(options.least_size, least);
      // A runtime does not hold a model to its names.
      options.separate_names |= shared.emplace(own[axis].id, theirs[axis]).first->second != theirs[axis];
    }
    const auto stated = std::ranges::find(reference.options.values, graph.inputs[i].name, &StatedContents::input);
    if (stated != reference.options.values.end() &&
        std::ranges::count(options.values, stated->input, &StatedContents::input) == 0) {
      options.values.push_back(*stated);
      is_changed = true;
    }
  }
  is_changed |= !replaced.empty() || options.least_size != candidate.options.least_size ||
                options.separate_names != candidate.options.separate_names;
  return is_changed ? infer_again(candidate, options, replaced) : nullptr;
}

// Asks whether the candidate takes all that the reference does. It works in the reference's symbols.
class Comparison {
 public:
  Comparison(const Analysis& reference, const Analysis& candidate, bool compares_outputs)
      : reference_(reference),
        candidate_(candidate),
        compares_outputs_(compares_outputs),
        algebra_(reference.algebra),
        own_(reference, algebra_),
        translated_(candidate, algebra_),
        given_(deciding_conditions(reference)) {}

  Coverage run() && {
    match_inputs();
    if (compares_outputs_) match_outputs();
    for (const Cond premise : candidate_.premises) given_.push_back(translated_(premise).value_or(kTrue));
    Prover prover(reference_, algebra_, given_);
    const Sought smallest = prover.space().smallest(prover.space().hull());
    if (!smallest.sizes && smallest.is_settled) return {};
    if (smallest.sizes && shows_difference(*smallest.sizes)) return std::move(coverage_);
    if (!mismatch_.empty()) doubt(Cause::lost, mismatch_ + ", but no request was found that is known to work");

    match_data_sizes(prover.space().solver());
    add_contract(prover);
    for (const Duty& duty : candidate_.duties) add_duty(duty, prover);
    for (const auto& [ours, theirs] : outputs_) add_output(ours, theirs, prover);
    const Sought failing = prover.refute(needed_);
    if (failing.sizes && shows_difference(*failing.sizes)) return std::move(coverage_);
    if (failing.sizes) doubt(Cause::lost, "the formulas differ at sizes that are not known to work");
    if (!failing.is_settled)
      doubt(Cause::budget, "the search found neither a proof nor a request that shows otherwise");
    add_guards(prover.space());
    return std::move(coverage_);
  }

 private:
  void doubt(Cause cause, const std::string& sentence) {
    coverage_.cause = std::max(coverage_.cause, cause);
    if (std::ranges::count(coverage_.doubts, sentence) == 0) coverage_.doubts.push_back(sentence);
  }

  void match_inputs() {
    const std::vector<Port>&ours = reference_.graph->inputs, &theirs = candidate_.graph->inputs;
    for (const Port& port : ours) {
      if (!port_named(theirs, port.name)) mismatch_ = "it has no input named " + in_quotes(port.name);
    }
    for (size_t i = 0; i < theirs.size(); ++i) {
      const std::string name = in_quotes(theirs[i].name);
      const std::optional<size_t> place = port_named(ours, theirs[i].name);
      if (place) {
        match_input(name, *reference_.inputs[*place], *candidate_.inputs[i]);
      } else if (mismatch_.empty()) {
        mismatch_ = "it needs an input named " + name;
      }
    }
  }

  void match_input(const std::string& name, const Value& ours, const Value& theirs) {
    if (types_differ(ours, theirs)) {
      Printer print(candidate_.algebra, candidate_.symbol_names);
      mismatch_ = "it takes " + name + " as " + describe(theirs, print);
      return;
    }
    if ((theirs.has_rank && !ours.has_rank) || (is_list(theirs) && ours.kind != theirs.kind)) {
      return doubt(Cause::lost, "only one of the models declares the shape of " + name);
    }
    for (size_t axis = 0; axis < theirs.dims.size(); ++axis) match_size(ours.dims[axis], theirs.dims[axis]);
    for (size_t i = 0; i < theirs.items.size(); ++i) match_input(name, *ours.items[i], *theirs.items[i]);
    for (size_t i = 0; i < theirs.elements.size() && ours.elements.size() == theirs.elements.size(); ++i) {
      const Element &our = ours.elements[i], &their = theirs.elements[i];
      if (our.kind != SYMSHAPE_ELEMENT_INTEGER || their.kind != SYMSHAPE_ELEMENT_INTEGER) break;
      if (const std::optional<int64_t> stated = candidate_.algebra.as_constant(their.value)) {
        given_.push_back(algebra_.equal(our.value, algebra_.constant(*stated)));
      } else {
        match_size(our.value, their.value);
      }
    }
  }

  void match_size(Expr ours, Expr theirs) {
    if (const std::optional<int64_t> fixed = candidate_.algebra.as_constant(theirs)) {
      if (*fixed != SYMSHAPE_VARIES) needed_.push_back(algebra_.equal(ours, algebra_.constant(*fixed)));
      return;
    }
    const SymbolId id = candidate_.algebra.sole_symbol(theirs);
    if (translated_.image(id)) return needed_.push_back(algebra_.equal(ours, *translated_.image(id)));
    translated_.image(id) = ours;
    const Symbol& symbol = candidate_.symbols[id];
    if (!symbol.is_stated) return;
    given_.push_back(algebra_.at_least(ours, algebra_.constant(symbol.range.lower)));
    if (symbol.range.has_upper()) given_.push_back(algebra_.at_least(algebra_.constant(symbol.range.upper), ours));
  }

  void match_outputs() {
    const std::vector<Port>&ours = reference_.graph->outputs, &theirs = candidate_.graph->outputs;
    const auto is_shared = [&](const Port& port) { return port_named(theirs, port.name).has_value(); };
    const bool by_position = ours.size() == theirs.size() && std::ranges::none_of(ours, is_shared);
    if (by_position && !ours.empty()) doubt(Cause::none, "the outputs have other names, and were matched by position");
    for (size_t i = 0; i < ours.size(); ++i) {
      const std::optional<size_t> place = by_position ? i : port_named(theirs, ours[i].name);
      if (place) {
        outputs_.emplace_back(i, *place);
      } else if (missing_output_.empty()) {
        missing_output_ = "it has no output named " + in_quotes(ours[i].name);
        doubt(Cause::lost, missing_output_);
      }
    }
  }

  void match_data_sizes(Solver& solver) {
    for (SymbolId id = 0; id < reference_.symbols.size(); ++id) {
      if (reference_.symbols[id].role != Symbol::Role::open) own_.image(id) = reference_.symbols[id].expr;
    }
    Translation::DataSizes known;
    own_.match_data_sizes(solver, known, true);
    translated_.match_data_sizes(solver, known, false);
  }

  void add_contract(Prover& prover) {
    std::set<Cond> shared;  // what the reference asks of data too
    for (const uint32_t entry : reference_.contract.on_data) {
      shared.insert(prover.space().solver().simplify(own_(reference_.requirements[entry].condition).value_or(kTrue)));
    }
    for (const Clause& clause : candidate_.contract.clauses) {
      const std::optional<Cond> condition = clause.assumed ? kTrue : translated_(clause.condition);
      needed_.push_back(condition.value_or(kTrue));
      if (!condition) doubt(Cause::lost, "a condition has no counterpart in the other model's sizes");
    }
    std::vector<Doubt> doubts;
    for (const uint32_t index : candidate_.contract.on_data) {
      const Requirement& entry = candidate_.requirements[index];
      if (entry.assumed) continue;
      const std::optional<Cond> condition = translated_(entry.condition);
      Doubt& added = doubts.emplace_back(doubt_about(candidate_, entry));
      if (condition && shared.contains(prover.space().solver().simplify(*condition))) continue;
      needed_.push_back(condition.value_or(kTrue));
      if (added.cause == Cause::data)
        added = {entry.node, Cause::lost, "asks something of data that the other model may not"};
    }
    for (const Doubt& each : candidate_.doubts) {
      const std::optional<Cond> unless =
          candidate_.algebra.is_open(each.unless) ? std::nullopt : translated_(each.unless);
      if (!unless || !prover.proves(*unless)) doubts.push_back(each);
    }
    for (const Doubt& each : doubts) coverage_.cause = std::max(coverage_.cause, each.cause);
    for (const std::string& text : doubt_sentences(*candidate_.graph, doubts)) doubt(Cause::data, text);
  }

  // A request that keeps the reference's indices in range must keep the candidate's in range too.
  void add_duty(const Duty& theirs, Prover& prover) {
    const std::string_view name = candidate_.graph->inputs[theirs.input].name;
    const std::optional<Expr> least = translated_(theirs.least), greatest = translated_(theirs.greatest);
    Cause cause = Cause::lost;
    for (const Duty& ours : reference_.duties) {
      const std::optional<Expr> our_least = own_(ours.least), our_greatest = own_(ours.greatest);
      if (reference_.graph->inputs[ours.input].name != name || !least || !greatest || !our_least || !our_greatest)
        continue;
      if (!prover.proves(
              algebra_.both(algebra_.at_least(*our_least, *least), algebra_.at_least(*greatest, *our_greatest))))
        continue;
      cause = std::min(cause, ours.is_whole ? Cause::none : Cause::data);
    }
    if (cause == Cause::none) return;
    doubt(cause, "it needs " + duty_text(candidate_, theirs) +
                     (cause == Cause::data ? ", and the other model may look up another part of that input"
                                           : ", which the other model is not known to need"));
  }

  void add_output(size_t our_index, size_t their_index, Prover& prover) {
    const Port &ours = reference_.graph->outputs[our_index], &theirs = candidate_.graph->outputs[their_index];
    const bool is_assumed = reference_.assumed[ours.value] || candidate_.assumed[theirs.value];
    const Cause cause = is_assumed
                            ? Cause::no_rule
                            : add_value(*reference_.values[ours.value], *candidate_.values[theirs.value], prover);
    if (cause == Cause::none) return;
    doubt(cause, "the shape of " + in_quotes(ours.name) +
                     (cause == Cause::data ? " depends on data, within the same bounds in both"
                                           : " is not known to be the same"));
  }

  // Gives why the conditions that it adds are not all there is to it.
  Cause add_value(const Value& ours, const Value& theirs, Prover& prover) {
    if (ours.kind == Value::Kind::absent && theirs.kind == Value::Kind::absent) return Cause::none;
    const bool is_typed = ours.dtype != SYMSHAPE_DTYPE_UNKNOWN && theirs.dtype != SYMSHAPE_DTYPE_UNKNOWN;
    if (ours.kind != theirs.kind || types_differ(ours, theirs) || !is_typed) return Cause::lost;
    if (!is_list(ours) && !(ours.has_rank && theirs.has_rank)) return Cause::lost;
    Cause cause = is_list(ours) ? add_size(ours.length, theirs.length, prover) : Cause::none;
    for (size_t axis = 0; axis < ours.dims.size(); ++axis) {
      cause = std::max(cause, add_size(ours.dims[axis], theirs.dims[axis], prover));
    }
    for (size_t i = 0; i < ours.items.size(); ++i)
      cause = std::max(cause, add_value(*ours.items[i], *theirs.items[i], prover));
    return cause;
  }

  Cause add_size(Expr our_size, Expr their_size, Prover& prover) {
    const std::optional<Expr> ours = own_(our_size), theirs = translated_(their_size);
    if (!ours || !theirs || algebra_.as_constant(*ours) == SYMSHAPE_VARIES) return Cause::lost;
    const Cond same = algebra_.equal(*ours, *theirs);
    needed_.push_back(same);
    const bool is_ours_open = reference_.algebra.is_open(our_size),
               is_theirs_open = candidate_.algebra.is_open(their_size);
    if (!is_ours_open && !is_theirs_open) return Cause::none;
    return is_ours_open && is_theirs_open && prover.proves(same) ? Cause::data : Cause::lost;
  }

  void add_guards(SizeSpace& space) {
    std::vector<Guard> theirs;
    for (Guard guard : candidate_.guards) {
      const std::optional<Expr> number = translated_(guard.number), condition = translated_(guard.condition);
      if (!number || !condition) continue;  // it is on a size that was lost, which is a doubt already
      guard.number = *number;
      guard.condition = *condition;
      theirs.push_back(std::move(guard));
    }
    for (const GuardReach& reach :
         {guard_reach(space, space.hull(), reference_.guards), guard_reach(space, space.hull(), theirs)}) {
      for (const std::string& text : reach.passed) doubt(Cause::lost, text);
      for (const std::string& text : reach.bounding) {
        if (std::ranges::count(coverage_.guards, text) == 0) coverage_.guards.push_back(text);
      }
    }
  }

  // A difference counts only once `check` shows it on both models. Contents are part of the request only if they must
  // be.
  bool shows_difference(const Box& sizes) {
    const std::vector<NamedInput> bare = request_at(reference_, sizes), full = request_at(reference_, sizes, true);
    const bool has_contents =
        std::ranges::any_of(full, [](const NamedInput& input) { return !input.elements.empty(); });
    return shows_difference(bare) || (has_contents && shows_difference(full));
  }

  bool shows_difference(const std::vector<NamedInput>& request) {
    const CheckResult ours = check(reference_, request);
    if (ours.verdict == Verdict::invalid || cannot_tell(ours.cause)) return false;
    const auto differs = [&](bool is_refused, std::string reason) {
      coverage_ = {Difference{request, is_refused, std::move(reason)}};
      return true;
    };
    if (!mismatch_.empty()) return differs(true, mismatch_);
    if (request.size() < reference_.inputs.size() && cannot_tell(coverage_.cause)) return false;  // a shape is missing
    const CheckResult theirs = check(candidate_, request);
    if (theirs.verdict == Verdict::invalid) return differs(true, theirs.violations[0].cause());
    if (!missing_output_.empty()) return differs(false, missing_output_);
    for (const auto& [our_index, their_index] : outputs_) {
      const SizedValue &our = ours.outputs[our_index], &their = theirs.outputs[their_index];
      if (!surely_differ(our, their)) continue;
      return differs(false, in_quotes(reference_.graph->outputs[our_index].name) + " is " + type_text(their) +
                                ", not " + type_text(our));
    }
    return false;
  }

  const Analysis& reference_;
  const Analysis& candidate_;
  bool compares_outputs_;
  Algebra algebra_;
  Translation own_;  // of the reference, for its sizes that depend on data
  Translation translated_;
  std::vector<Cond> given_;   // which requests are asked about
  std::vector<Cond> needed_;  // of each of them
  std::string mismatch_;      // why the candidate refuses them all
  std::string missing_output_;
  std::vector<std::pair<size_t, size_t>> outputs_;
  Coverage coverage_;
};

Coverage coverage(const Analysis& reference, const Analysis& candidate, bool compares_outputs) {
  const std::unique_ptr<const Analysis> changed = adapted(reference, candidate);
  Coverage found = Comparison(reference, changed ? *changed : candidate, compares_outputs).run();
  // Whatever symshape cannot follow, the same ops do the same. Only the weights may differ.
  if (!found.difference && is_same_graph(*reference.graph, *candidate.graph)) {
    const bool has_data = found.cause != Cause::none;
    found = {.cause = has_data ? Cause::data : Cause::none};
    if (has_data) found.doubts = {"the two have the same ops, so only their weights could tell them apart"};
  }
  return found;
}

}  // namespace

Diff diff(const Analysis& old_model, const Analysis& new_model) {
  return {coverage(old_model, new_model, true), coverage(new_model, old_model, false)};
}

}  // namespace symshape::core
