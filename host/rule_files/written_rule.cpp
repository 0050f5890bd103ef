#include "host/rule_files/written_rule.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/abi/op_call.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "host/rule_files/evaluator.hpp"
#include "host/rule_files/limits.hpp"

namespace symshape::host::rule_files {
namespace {

std::string count_of(size_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

bool fits_rank(const Operand& operand, const Value& value) {
  if (!operand.shape || !value.present()) return true;
  if (!value.has_rank()) return !value.is_list();
  return operand.ranks.least <= value.rank() && value.rank() <= operand.ranks.greatest;
}

// The first position at which the op has an operand that the signature lacks, or lacks one that it needs.
std::optional<size_t> miscounted_operand(const Signature& signature, const std::vector<Value>& inputs) {
  for (size_t i = 0; i < std::max(inputs.size(), signature.operands.size()); ++i) {
    const bool is_present = i < inputs.size() && inputs[i].present();
    if (i < signature.operands.size() ? !is_present && !signature.operands[i].is_optional : is_present) return i;
  }
  return std::nullopt;
}

std::optional<size_t> misranked_operand(const Signature& signature, const std::vector<Value>& inputs) {
  for (size_t i = 0; i < std::min(inputs.size(), signature.operands.size()); ++i) {
    if (!fits_rank(signature.operands[i], inputs[i])) return i;
  }
  return std::nullopt;
}

// Adds the default to `floats`, if it has one among its numbers.
void note_float_default(const Signature& signature, const Parameter& attribute, FloatAttributes& floats) {
  const Variable& variable = signature.variables[attribute.variable];
  if (!attribute.fallback || !variable.is_used || std::ranges::none_of(*attribute.fallback, &Number::is_real)) return;
  for (const Number& number : *attribute.fallback) floats[variable.name].push_back(number.real);
}

}  // namespace

// One call of the rule.
class WrittenRule::Application {
 public:
  explicit Application(const WrittenRule& rule) : rule_(rule) {
    for (int64_t i = 0; i < op_.input_count(); ++i) inputs_.push_back(op_.input(i));
  }

  void run() {
    choose_signature();
    bindings_.resize(signature_->variables.size());
    bind_attributes();
    check_result_count();
    bind_sizes();
    for (const Formula& condition : signature_->conditions) {
      require(defined(evaluate_condition(*signature_, bindings_, condition), condition), "it needs " + condition.text);
    }
    for (const Unknown& unknown : signature_->unknowns) bind_unknown(unknown);
    for (size_t i = 0; i < signature_->results.size(); ++i) set_result(static_cast<int64_t>(i), signature_->results[i]);
    if (signature_->cost && op_.wants_cost()) set_cost(*signature_->cost);
    // Last, since what a rule requires after a doubt counts only where there is none.
    for (const Formula& expectation : signature_->expectations) {
      const Evaluated<Cond> result = evaluate_condition(*signature_, bindings_, expectation);
      check_indices(result);
      op_.doubt_unless(Cond(!result.is_lost) && result.is_defined && result.value,
                       placed("may go wrong unless " + expectation.text).c_str());
    }
  }

 private:
  void use(size_t index) {
    statement_ = rule_.statements_[index];
    signature_ = &rule_.signatures()[index];
  }

  void choose_signature() {
    const std::vector<Signature>& all = rule_.signatures();
    std::vector<size_t> counted, ranked;
    for (size_t i = 0; i < all.size(); ++i) {
      if (miscounted_operand(all[i], inputs_)) continue;
      counted.push_back(i);
      if (!misranked_operand(all[i], inputs_)) ranked.push_back(i);
    }
    if (ranked.size() > 1) leave_open();  // an unknown rank would have told them apart
    use(!ranked.empty() ? ranked[0] : !counted.empty() ? counted[0] : 0);
    if (const std::optional<size_t> position = miscounted_operand(*signature_, inputs_)) fail_count(*position);
    if (!ranked.empty()) return;
    if (counted.size() > 1) op_.reject(placed("the ranks of its operands fit none of its signatures"));
    const size_t position = misranked_operand(*signature_, inputs_).value();
    const Operand& operand = signature_->operands[position];
    if (inputs_[position].is_list()) op_.reject(placed(operand.name + " must be a tensor, not a list"));
    op_.reject(placed(operand.name + " must have rank " + (operand.ranks.greatest == INT64_MAX ? "at least " : "") +
                      std::to_string(operand.ranks.least) + ", not " + std::to_string(inputs_[position].rank())));
  }

  [[noreturn]] void fail_count(size_t position) const {
    if (position >= signature_->operands.size()) {
      misfit(statement_->begin, "the op has " + count_of(inputs_.size(), "operand") + ", and the signature " +
                                    std::to_string(signature_->operands.size()) + "; list them all");
    }
    const Operand& operand = signature_->operands[position];
    misfit(operand.offset, "the op lacks the operand " + core::in_quotes(operand.name) + "; write " + operand.name +
                               "? if it is optional, or put it after a ';' if it is an attribute");
  }

  void check_result_count() const {
    for (int64_t i = std::ssize(signature_->results); i < op_.output_count(); ++i) {
      if (!op_.wants_output(i)) continue;
      misfit(signature_->results_offset, "the op has " + count_of(static_cast<size_t>(op_.output_count()), "result") +
                                             ", and the signature " + std::to_string(signature_->results.size()) +
                                             "; list them all");
    }
  }

  void bind_attributes() {
    FloatAttributes floats;
    for (const Parameter& parameter : signature_->attributes) {
      const Variable& variable = signature_->variables[parameter.variable];
      const Attribute attribute = op_.attr(variable.name.c_str());
      if (!attribute.present() && !parameter.fallback) fail_missing(parameter);
      if (!variable.is_used) continue;
      Shape& numbers = bindings_[parameter.variable].emplace();
      if (!attribute.present()) {
        for (const Number& number : parameter.fallback.value()) numbers.push_back(number.integer);
        note_float_default(*signature_, parameter, floats);
        continue;
      }
      const symshape_attribute& raw = attribute.raw();
      check_kind(parameter, raw.kind);
      const bool is_float = raw.kind == SYMSHAPE_ATTRIBUTE_REAL || raw.kind == SYMSHAPE_ATTRIBUTE_REALS;
      for (int64_t i = 0; i < raw.count; ++i) numbers.push_back(is_float ? 0 : raw.integers[i]);
      if (is_float) floats[variable.name].assign(raw.reals, raw.reals + raw.count);
    }
    if (!floats.empty()) use_floats(floats);
  }

  // Nothing in the line shows which attributes hold floats, so a mistake has to.
  void use_floats(const FloatAttributes& floats) try {
    signature_ = &with_floats_.emplace(parse_signature(rule_.source_, *statement_, floats));
  } catch (const core::Error& mistake) {
    std::string names;
    for (const auto& [name, numbers] : floats) names += (names.empty() ? "" : ", ") + core::in_quotes(name);
    throw core::Error(core::Fault::bad_pack, std::string(mistake.what()) + " (this op has floats in " + names + ")");
  }

  void check_kind(const Parameter& parameter, int64_t kind) const {
    const Variable& variable = signature_->variables[parameter.variable];
    const bool is_number = kind == SYMSHAPE_ATTRIBUTE_INTEGER || kind == SYMSHAPE_ATTRIBUTE_REAL;
    const bool is_list = kind == SYMSHAPE_ATTRIBUTE_INTEGERS || kind == SYMSHAPE_ATTRIBUTE_REALS;
    if (variable.is_list ? is_list : is_number) return;
    misfit(parameter.offset, "the op's " + core::in_quotes(variable.name) +
                                 (is_list     ? " is a list; write " + variable.name + "[0] or *" + variable.name
                                  : is_number ? " is one number; use its name alone"
                                              : " holds no numbers; write this rule in Python or C++"));
  }

  [[noreturn]] void fail_missing(const Parameter& parameter) const {
    const std::string& name = signature_->variables[parameter.variable].name;
    std::vector<std::string_view> names;
    for (const core::Attribute& attribute : detail::current_call.op->node().attributes) names.push_back(attribute.name);
    misfit(parameter.offset,
           "the op has no attribute " + core::in_quotes(name) +
               nearest_or(name, names, "; give it a default, as in " + name + "=1" + core::suggestions(name, names)));
  }

  // All names first, since a formula in one operand may mention a size of the next.
  void bind_sizes() {
    for_each_entry([this](const Operand& operand, const Entry& entry, const Shape& sizes) {
      if (entry.kind == Entry::Kind::formula) return;
      if (!bound_by(entry)) bound_by(entry) = sizes;
      require_equal(operand, entry, sizes, *bound_by(entry));
    });
    for (size_t i = 0; i < std::min(inputs_.size(), signature_->operands.size()); ++i) {
      if (!inputs_[i].present() || !signature_->operands[i].shape) continue;
      for (const Entry& entry : *signature_->operands[i].shape) {
        if (entry.kind == Entry::Kind::name && !bound_by(entry)) bound_by(entry) = Shape{unknown_size()};
      }
    }
    for_each_entry([this](const Operand& operand, const Entry& entry, const Shape& sizes) {
      if (entry.kind == Entry::Kind::formula && is_known(entry.formula))
        require_equal(operand, entry, sizes, {size(entry.formula)});
    });
  }

  // Of each operand of known rank, with the sizes that the entry takes. It leaves out `_`.
  template <class Visit>
  void for_each_entry(Visit visit) {
    for (size_t i = 0; i < std::min(inputs_.size(), signature_->operands.size()); ++i) {
      const Operand& operand = signature_->operands[i];
      if (!operand.shape || !inputs_[i].has_rank()) continue;
      const Shape shape = inputs_[i].shape();
      int64_t axis = 0;
      for (const Entry& entry : *operand.shape) {
        const int64_t count = entry.is_run() ? shape.size() - operand.ranks.least : 1;
        if (entry.kind != Entry::Kind::any_size && entry.kind != Entry::Kind::any_run) {
          visit(operand, entry, shape.slice(axis, axis + count));
        }
        axis += count;
      }
    }
  }

  void require_equal(const Operand& operand, const Entry& entry, const Shape& sizes, const Shape& expected) {
    if (std::ranges::equal(sizes, expected, [](Dim a, Dim b) { return a.is(b); })) return;
    std::string pattern;
    for (const Entry& each : operand.shape.value()) {
      pattern += (pattern.empty() ? "" : ", ") + (!each.formula.text.empty() ? each.formula.text
                                                  : each.is_run()            ? "*_"
                                                                             : "_");
    }
    const std::string message = operand.name + "[" + pattern + "] must match at " + entry.formula.text;
    require(sizes.size() == expected.size(), message);
    for (int64_t axis = 0; axis < sizes.size(); ++axis) require(sizes[axis] == expected[axis], message);
  }

  void bind_unknown(const Unknown& unknown) {
    std::optional<Dim> lower, upper;
    if (is_known(unknown.lower)) lower = size(unknown.lower);
    if (unknown.upper && is_known(*unknown.upper)) upper = size(*unknown.upper);
    if (lower && upper)
      require(*lower <= *upper, "it needs " + unknown.lower.text + " <= " + unknown.upper.value().text);
    bindings_[unknown.variable] = Shape{lower ? unknown_size(*lower, upper) : unknown_integer()};
  }

  void set_result(int64_t index, const Result& result) {
    if (!op_.wants_output(index)) return;
    const DType dtype = result.dtype != SYMSHAPE_DTYPE_UNKNOWN ? static_cast<DType>(result.dtype)
                                                               : inputs_[result.dtype_operand].dtype();
    Shape shape;
    bool has_rank = true;
    for (const Entry& entry : result.shape) {
      if (!entry.is_run()) {
        shape.push_back(is_known(entry.formula) ? size(entry.formula) : unknown_size());
      } else if (const std::optional<Shape>& sizes = bound_by(entry)) {
        shape = std::move(shape) + *sizes;
      } else {
        has_rank = false;
      }
    }
    const Value value = has_rank ? Value::tensor(shape, dtype) : Value::unranked(dtype);
    op_.set_output(index, value);
    const std::optional<size_t> viewed = result.viewed_operand;
    if (viewed && *viewed < inputs_.size()) op_.set_view(index, static_cast<int64_t>(*viewed));
  }

  // It requires nothing, so that counting costs does not change which sizes work.
  void set_cost(const Formula& cost) {
    if (!is_known(cost)) return;
    const Evaluated<Dim> result = evaluate_size(*signature_, bindings_, cost);
    check_indices(result);
    if (!result.is_lost && result.is_defined.proved()) op_.set_cost(result.value);
  }

  std::optional<Shape>& bound_by(const Entry& entry) {
    return bindings_[signature_->mentions[entry.formula.first_mention].variable];
  }

  [[nodiscard]] bool is_known(const Formula& formula) const {
    const auto first = signature_->mentions.begin();
    return std::all_of(first + static_cast<ptrdiff_t>(formula.first_mention),
                       first + static_cast<ptrdiff_t>(formula.end_mention),
                       [this](const Mention& mention) { return bindings_[mention.variable].has_value(); });
  }

  Dim size(const Formula& formula) { return defined(evaluate_size(*signature_, bindings_, formula), formula); }

  template <class T>
  T defined(const Evaluated<T>& result, const Formula& formula) {
    check_indices(result);
    if (result.is_lost) leave_open();
    if (!result.is_defined.proved())
      require(result.is_defined, formula.text + " must have a value, with no division by zero or root of a negative");
    return result.value;
  }

  template <class T>
  void check_indices(const Evaluated<T>& result) const {
    const Mention* bad = result.bad_index;
    if (bad == nullptr || result.is_defined.proved()) return;
    const std::string& name = signature_->variables[bad->variable].name;
    misfit(bad->offset, "index " + std::to_string(bad->index) + " is out of range for " + core::in_quotes(name) +
                            ", which has " +
                            count_of(static_cast<size_t>(bindings_[bad->variable].value().size()), "item") +
                            "; check len(" + name + ") first");
  }

  void require(Cond condition, const std::string& message) { op_.require(condition, placed(message).c_str()); }

  [[nodiscard]] std::string placed(const std::string& message) const {
    return message + " (" + core::printable(rule_.source_.file_name()) + ":" + std::to_string(statement_->line) + ")";
  }

  // The signature does not describe this op, which says nothing of whether the op can run.
  [[noreturn]] void misfit(size_t offset, const std::string& cause) const {
    rule_.source_.fail(*statement_, offset, cause);
  }

  const WrittenRule& rule_;
  Op op_;
  std::vector<Value> inputs_;
  const Statement* statement_ = nullptr;
  const Signature* signature_ = nullptr;
  std::optional<Signature> with_floats_;
  Bindings bindings_;
};

void WrittenRule::add(const Statement& statement) {
  if (statements_.size() == kMaxSignaturesOfAnOp) {
    source_.fail(statement, statement.begin,
                 "this op is over the limit of " + std::to_string(kMaxSignaturesOfAnOp) +
                     " signatures; write its rule in Python or C++");
  }
  if (!is_built_in_) check(statement);
  statements_.push_back(&statement);
}

void WrittenRule::check(const Statement& statement) {
  Signature signature = parse_signature(source_, statement);
  FloatAttributes floats;
  for (const Parameter& attribute : signature.attributes) note_float_default(signature, attribute, floats);
  if (!floats.empty()) parse_signature(source_, statement, floats);
  for (size_t i = 0; i < statements_.size(); ++i) {
    if (!overlap(checked_operands_[i], signature.operands)) continue;
    source_.fail(statement, statement.begin,
                 "this op has a signature on line " + std::to_string(statements_[i]->line) +
                     " already; remove one, or let their operands differ in number or rank");
  }
  for (Operand& operand : signature.operands) operand.shape.reset();  // its ranks are enough
  checked_operands_.push_back(std::move(signature.operands));
}

const std::vector<Signature>& WrittenRule::signatures() const {
  const std::lock_guard lock(mutex_);
  while (signatures_.size() < statements_.size())
    signatures_.push_back(parse_signature(source_, *statements_[signatures_.size()]));
  return signatures_;
}

symshape_outcome WrittenRule::run(const symshape_host* host, symshape_op* op, const void* data) noexcept {
  const auto& rule = *static_cast<const WrittenRule*>(data);
  const detail::Call outer = std::exchange(detail::current_call, {host, op});
  symshape_outcome outcome = SYMSHAPE_DONE;
  try {
    Application(rule).run();
  } catch (const detail::Stop& stop) {
    outcome = stop.outcome;
  } catch (const core::Error& misfit) {
    // The user cannot mend a built-in file, and the op may well be another release of the one that it describes.
    outcome = rule.is_built_in_ ? SYMSHAPE_LEFT_OPEN : host->report_fault(op, misfit.what());
  } catch (const std::exception& error) {
    outcome = host->report_fault(op, error.what());
  }
  detail::current_call = outer;
  return outcome;
}

}  // namespace symshape::host::rule_files
