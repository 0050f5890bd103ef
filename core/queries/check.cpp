#include "core/queries/check.hpp"

#include <algorithm>

#include "core/algebra/printer.hpp"
#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/infer/context.hpp"
#include "core/infer/infer.hpp"
#include "core/queries/blame.hpp"

namespace symshape::core {
namespace {

// Gives each input symbol its size, and notes where the request is not as the model declares.
class RequestBinder {
 public:
  RequestBinder(const Analysis& analysis, const Plan& plan, std::span<const InputView> inputs)
      : analysis_(analysis), box_(stated_box(analysis)), is_bound_(box_.size()) {
    for (size_t i = 0; i < inputs.size(); ++i) bind_input(i, inputs[i], plan.reads_elements(i));
  }

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] const std::vector<Violation>& violations() const { return violations_; }

 private:
  void bind_input(size_t index, InputView given, bool reads_elements) {
    const Value& declared = *analysis_.inputs[index];
    if (!declared.has_rank) return;
    const std::string name = printable(analysis_.graph->inputs[index].name);
    if (given.shape.size() != declared.dims.size()) {
      Printer print(analysis_.algebra, analysis_.symbol_names);
      violations_.push_back({.message = name + " has rank " + std::to_string(given.shape.size()) +
                                        ", but the model takes " + describe(declared, print)});
      return;
    }
    for (size_t axis = 0; axis < given.shape.size(); ++axis) {
      bind(declared.dims[axis], given.shape[axis], name + '[' + std::to_string(axis) + ']',
           "the model declares it as ");
    }
    if (!reads_elements || declared.elements.empty()) return;
    for (size_t i = 0; i < given.elements.size(); ++i) {
      bind(declared.elements[i % declared.elements.size()].value, given.elements[i],
           "element " + std::to_string(i) + " of " + name, "it was stated as ");
    }
  }

  void bind(Expr declared, int64_t given, const std::string& place, const char* fixed_by) {
    const auto refuse = [&](const std::string& why) {
      violations_.push_back({.message = place + " = " + std::to_string(given) + " does not fit: " + why});
    };
    if (const std::optional<int64_t> fixed = analysis_.algebra.as_constant(declared)) {
      if (given != *fixed) refuse(fixed_by + std::to_string(*fixed));
      return;
    }
    const SymbolId symbol = analysis_.algebra.sole_symbol(declared);
    if (!is_bound_[symbol]) {
      is_bound_[symbol] = true;
      box_[symbol] = {given, given};
    } else if (given != box_[symbol].lower) {
      refuse(symbol_label(analysis_, symbol) + " is " + range_text(box_[symbol]) + ", and the model names both " +
             analysis_.symbol_names[symbol]);
    }
  }

  const Analysis& analysis_;
  Box box_;
  std::vector<bool> is_bound_;
  std::vector<Violation> violations_;
};

// The inputs whose contents or sizes would settle these conditions.
void add_unstated_inputs(const Analysis& analysis, std::span<const Doubt> doubts, const Box& request,
                         std::vector<std::string>& sentences) {
  Compiler undecided(analysis, analysis.algebra);
  for (const Doubt& doubt : doubts) undecided.add(doubt.unless);
  for (const Compiler::Parameter parameter : undecided.parameters()) {
    if (is_exact(request[parameter.symbol])) continue;
    const Symbol& symbol = analysis.symbols[parameter.symbol];
    const std::string name = in_quotes(analysis.graph->inputs[symbol.input].name);
    const std::string text = symbol.role == Symbol::Role::input_element
                                 ? "it depends on the contents of " + name + ", which can be stated"
                                 : "it depends on the sizes in " + name + ", which can be stated";
    if (std::ranges::find(sentences, text) == sentences.end()) sentences.push_back(text);
  }
}

// The doubts that remain at these sizes, the gravest first, with one sentence for each kind.
std::vector<std::string> doubts_about(const Analysis& analysis, const Box& request) {
  std::vector<Doubt> doubts = analysis.doubts;
  for (const Requirement& entry : analysis.requirements) {
    if (!entry.assumed && cause_of(analysis, entry.condition) != Cause::none)
      doubts.push_back(doubt_about(analysis, entry));
  }
  for (const Cond premise : analysis.premises) doubts.push_back({kNoNode, Cause::data, "", premise});
  Evaluator all(analysis, analysis.algebra);
  for (const Doubt& doubt : doubts) all.add(doubt.unless);
  all.run(request);
  std::erase_if(doubts, [&](const Doubt& doubt) { return is_true(all[all.add(doubt.unless)]); });
  std::vector<std::string> sentences = doubt_sentences(*analysis.graph, doubts);
  add_unstated_inputs(analysis, doubts, request, sentences);
  return sentences;
}

bool breaks_premise(const Analysis& analysis, const Box& request) {
  Evaluator premises(analysis, analysis.algebra);
  for (const Cond premise : analysis.premises) premises.add(premise);
  premises.run(request);
  return std::ranges::any_of(analysis.premises,
                             [&](Cond premise) { return is_unmet(premises[premises.add(premise)]); });
}

// The verdict of one analysis's formulas.
CheckResult check_by_formulas(const Analysis& analysis, std::span<const InputView> inputs) {
  static constexpr Value kUnsized{};
  std::vector<ValueId> ids;
  std::vector<const Value*> outputs;
  for (const Port& port : analysis.graph->outputs) {
    ids.push_back(port.value);
    outputs.push_back(analysis.assumed[port.value] ? &kUnsized : analysis.values[port.value]);
  }
  const Plan plan(analysis, ids);
  std::vector<Interval> scratch(plan.scratch_size());
  const PlanOutcome outcome = plan.run(inputs, scratch);
  if (outcome.error != PlanError::none) throw Error(Fault::bad_argument, plan_error_message(outcome.error));

  const RequestBinder request(analysis, plan, inputs);
  CheckResult result{.verdict = outcome.verdict, .cause = outcome.cause, .violations = request.violations()};
  const bool has_no_formulas = outcome.is_past_guard || outcome.is_void;
  if (has_no_formulas && breaks_premise(analysis, request.box())) result = {.verdict = Verdict::invalid};
  if (result.verdict != Verdict::invalid) {
    if (has_no_formulas) std::ranges::fill(outputs, &kUnsized);
    if (outcome.is_past_guard) {
      result.doubts = {"the model's arithmetic on sizes wraps or rounds here, which the formulas do not follow"};
    } else if (outcome.verdict == Verdict::undecided) {
      result.doubts = doubts_about(analysis, request.box());
    }
    result.outputs = sized_values(analysis, outputs, request.box());
    return result;
  }
  if (result.violations.empty()) result.violations = blame(analysis, request.box());
  if (result.violations.empty()) result.violations.push_back({.message = "an output would have no valid size"});
  return result;
}

CheckResult check_keeping(std::shared_ptr<const Analysis> analysis, std::span<const InputView> inputs) {
  CheckResult result = check_by_formulas(*analysis, inputs);
  result.basis = std::move(analysis);
  return result;
}

bool has_exact_sizes(const SizedValue& sized) {
  if (sized.value->kind == Value::Kind::list) return std::ranges::all_of(sized.items, has_exact_sizes);
  return sized.value->kind == Value::Kind::absent ||
         (sized.value->has_rank && std::ranges::all_of(sized.dims, is_exact));
}

// The model with each input declared as the request has it.
std::shared_ptr<const Graph> with_request(const Analysis& analysis, std::span<const InputView> inputs) {
  const std::shared_ptr<Graph> graph = copy_of(analysis.graph);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Value& declared = *analysis.inputs[i];
    if (!inputs[i].is_given || (declared.kind != Value::Kind::tensor && declared.kind != Value::Kind::unknown))
      continue;
    const std::span<DeclaredDim> dims = graph->arena.allocate<DeclaredDim>(inputs[i].shape.size());
    Wide count = 1;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      dims[axis].size = inputs[i].shape[axis];
      count = std::min<Wide>(count * dims[axis].size, kMaxElements + 1);
    }
    const DeclaredType*& slot = graph->values[graph->inputs[i].value].declared;
    DeclaredType type = slot != nullptr ? *slot : DeclaredType{};
    type.kind = DeclaredType::Kind::tensor;
    type.has_rank = true;
    type.dims = dims;
    if (integer_range(type.dtype) && count == static_cast<Wide>(inputs[i].elements.size()) && count <= kMaxElements) {
      type.integers = graph->arena.copy(inputs[i].elements);
    }
    slot = graph->arena.make(type);
  }
  return graph;
}

CheckResult check_at_sizes(const Analysis& analysis, std::span<const InputView> inputs) {
  try {
    return check_keeping(infer_at(analysis, inputs, analysis.options), inputs);
  } catch (const Refusal& refusal) {
    return {.verdict = Verdict::invalid, .violations = {{.node = refusal.entry().node, .message = refusal.what()}}};
  }
}

}  // namespace

std::unique_ptr<const Analysis> infer_at(const Analysis& analysis, std::span<const InputView> inputs, Options options) {
  options.dims.clear();
  options.assumes.clear();
  return infer_again(analysis, with_request(analysis, inputs), options);
}

CheckResult check(const Analysis& analysis, std::span<const InputView> inputs) {
  const bool is_empty =
      std::ranges::any_of(inputs, [](InputView input) { return std::ranges::count(input.shape, 0) > 0; });
  std::shared_ptr<const Analysis> wider = is_empty ? infer_from_zero(analysis) : nullptr;
  CheckResult by_formulas = wider ? check_keeping(std::move(wider), inputs) : check_by_formulas(analysis, inputs);
  if (by_formulas.verdict == Verdict::invalid) return by_formulas;
  if (by_formulas.verdict == Verdict::valid && std::ranges::all_of(by_formulas.outputs, has_exact_sizes)) {
    return by_formulas;
  }
  // Following each turn can use up a budget that a formula of the turn does not.
  CheckResult at_sizes = check_at_sizes(analysis, inputs);
  return at_sizes.cause <= by_formulas.cause ? std::move(at_sizes) : std::move(by_formulas);
}

CheckResult check(const Analysis& analysis, std::span<const NamedInput> given) {
  if (const std::shared_ptr<const Analysis> wider = with_given_defaults(analysis, given)) {
    CheckResult result = check(*wider, given);
    if (!result.basis) result.basis = wider;
    return result;
  }
  const std::vector<NamedInput> ordered = in_model_order(analysis, given);
  std::vector<InputView> inputs;
  inputs.reserve(ordered.size());
  for (const NamedInput& input : ordered) inputs.push_back({input.shape, input.elements, input.is_given});
  return check(analysis, inputs);
}

}  // namespace symshape::core
