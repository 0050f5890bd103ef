#include "core/queries/check.hpp"

#include <algorithm>

#include "core/algebra/printer.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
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
    if (!reads_elements || given.elements.size() != declared.elements.size()) return;
    for (size_t i = 0; i < given.elements.size(); ++i) {
      bind(declared.elements[i].value, given.elements[i], "element " + std::to_string(i) + " of " + name,
           "it was stated as ");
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

// The inputs whose contents or sizes would decide a condition, and what the contract cannot promise.
std::vector<std::string> doubts_about(const Analysis& analysis, const Box& request) {
  std::vector<std::string> doubts = analysis.contract.caveats;
  std::vector<Cond> conditions = deciding_conditions(analysis);
  Evaluator all(analysis, analysis.algebra);
  for (const Cond condition : conditions) all.add(condition);
  all.run(request);
  Compiler undecided(analysis, analysis.algebra);
  for (const Cond condition : conditions) {
    if (!is_true(all[all.add(condition)])) undecided.add(condition);
  }
  for (const Compiler::Parameter parameter : undecided.parameters()) {
    if (is_exact(request[parameter.symbol])) continue;
    const Symbol& symbol = analysis.symbols[parameter.symbol];
    const std::string name = in_quotes(analysis.graph->inputs[symbol.input].name);
    const std::string doubt = symbol.role == Symbol::Role::input_element
                                  ? "it depends on the contents of " + name + ", which can be stated"
                                  : "it depends on the sizes in " + name + ", which can be stated";
    if (std::ranges::find(doubts, doubt) == doubts.end()) doubts.push_back(doubt);
  }
  return doubts;
}

}  // namespace

CheckResult check(const Analysis& analysis, std::span<const InputView> inputs) {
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
  CheckResult result{outcome.verdict, request.violations(), {}, {}};
  if (outcome.has_sizes()) {
    if (outcome.verdict == Verdict::undecided) result.doubts = doubts_about(analysis, request.box());
    if (outcome.is_past_guard) {
      std::ranges::fill(outputs, &kUnsized);
      result.doubts.emplace_back("the model's arithmetic may wrap or round at these sizes");
    }
    result.outputs = sized_values(analysis, outputs, request.box());
    return result;
  }
  if (result.violations.empty()) result.violations = blame(analysis, request.box());
  if (result.violations.empty()) result.violations.push_back({.message = "an output would have no valid size"});
  return result;
}

CheckResult check(const Analysis& analysis, std::span<const NamedInput> given) {
  const std::vector<NamedInput> ordered = in_model_order(analysis, given);
  std::vector<InputView> inputs;
  inputs.reserve(ordered.size());
  for (const NamedInput& input : ordered) inputs.push_back({input.shape, input.elements});
  return check(analysis, inputs);
}

}  // namespace symshape::core
