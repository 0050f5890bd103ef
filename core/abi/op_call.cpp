#include "core/abi/op_call.hpp"

#include "core/abi/host_table.hpp"
#include "core/base/text.hpp"

namespace core = symshape::core;

void symshape_op::misuse(const std::string& fault) const {
  throw core::Error(core::Fault::bad_pack, core::pack_label(*rule_.pack) + ": at " +
                                               core::node_label(walk_.context().graph(), site_.node) +
                                               ", the rule for " + core::in_quotes(rule_.op) + " " + fault);
}

void symshape_op::reject(std::string_view message) {
  const std::string* lacked = attribute_reads_.cause_of(message, calls_);
  if (lacked == nullptr) context().refuse(site_, message);
  const std::string misspelling = attribute_reads_.misspelling(*lacked, node().attributes);
  if (!misspelling.empty()) misuse(misspelling);
  context().refuse(site_, std::string(message) + ", by the rule in pack '" + rule_.pack->name + "'");
}

// The rule took a default where it seems to have meant the op's own attribute.
void symshape_op::warn_of_misspellings() {
  std::vector<std::string>& warnings = context().analysis().warnings;
  for (const std::string& name : attribute_reads_.lacked()) {
    const std::string misspelling = attribute_reads_.misspelling(name, node().attributes);
    if (misspelling.empty()) continue;
    std::string warning =
        core::pack_label(*rule_.pack) + ": the rule for " + core::in_quotes(rule_.op) + " " + misspelling;
    if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(std::move(warning));
  }
}

void symshape_op::doubt_unless(core::Cond test, std::string_view what) {
  core::Analysis& analysis = context().analysis();
  const core::Cond unless = context().solver().simplify(test);
  trusted_ = algebra().both(trusted_, unless);
  if (unless == core::kTrue) return;
  const core::Cause cause = core::depends_on_data(analysis, unless) ? core::Cause::data : core::Cause::lost;
  analysis.doubts.push_back({site_.node, cause, analysis.arena.copy(what), unless, true});
}

// A view gets no memory, so one that is larger than its operand would lie over another value in an arena.
void symshape_op::doubt_views_that_outgrow() {
  for (const auto& [output, input] : views_) {
    const Value *view = results_[output], *operand = site_.operands[input];
    if (view == nullptr || !view->has_rank || !operand->has_rank) continue;
    const bool is_retyped = view->dtype != operand->dtype;
    const auto size = [&](const Value& value) {
      Expr total = algebra().constant(is_retyped ? symshape_dtype_describe(value.dtype).bits : 1);
      for (const Expr dim : value.dims) total = algebra().multiply(total, dim);
      return total;
    };
    const bool has_size = !is_retyped || symshape_dtype_describe(view->dtype).bits > 0;
    doubt_unless(has_size ? algebra().at_least(size(*operand), size(*view)) : core::kFalse,
                 "may give a view that is larger than its operand");
  }
}

symshape_outcome symshape_op::run() {
  symshape_outcome outcome = SYMSHAPE_FAILED;
  try {
    outcome = rule_.rule(&core::host_table(), this, rule_.data);
  } catch (...) {
    misuse("let an exception cross the ABI");
  }
  if (failure_) {
    try {
      std::rethrow_exception(failure_);
    } catch (const core::Error& error) {
      if (error.fault() != core::Fault::over_limit || !node().regions.empty()) throw;
      throw core::Error(error.fault(), core::node_label(context().graph(), site_.node) + ": " + error.what());
    }
  }
  if (outcome == SYMSHAPE_FAILED) misuse("failed without saying why");
  doubt_views_that_outgrow();
  if (outcome == SYMSHAPE_LEFT_OPEN) return outcome;
  if (outcome != SYMSHAPE_DONE) misuse("returned the unknown outcome " + std::to_string(outcome));
  for (size_t i = 0; i < results_.size(); ++i) {
    if (results_[i] == nullptr && node().results[i] != core::kNoValue)
      misuse("left output " + std::to_string(i) + " unset");
  }
  warn_of_misspellings();
  return outcome;
}

core::ValueId symshape_op::input_id(int64_t index) {
  const std::span<const core::ValueId> operands = node().operands;
  return index >= 0 && index < std::ssize(operands) ? operands[index] : core::kNoValue;
}

core::ValueId symshape_op::output_id(int64_t index) {
  const std::span<const core::ValueId> results = node().results;
  if (index < 0 || index >= std::ssize(results)) {
    misuse("set output " + std::to_string(index) + ", which is out of range: the op has " +
           std::to_string(results.size()));
  }
  return results[index];
}

void symshape_op::set_output(int64_t index, const Value* value, core::DerivationId derivation) {
  const core::ValueId id = output_id(index);
  if (id == core::kNoValue) return;
  results_[index] = context().settled(site_, value);
  context().analysis().derivation_of[id] = derivation;
}

symshape_value symshape_op::to_value(const Value& value) {
  symshape_value raw{tag_ | value.id, SYMSHAPE_VALUE_LIST, value.dtype, SYMSHAPE_UNKNOWN_RANK, nullptr, 0, {0, 0}};
  switch (value.kind) {
    case Value::Kind::absent: raw.kind = SYMSHAPE_VALUE_ABSENT; break;
    case Value::Kind::unknown: raw.kind = SYMSHAPE_VALUE_UNKNOWN; break;
    case Value::Kind::tensor: {
      const std::span<symshape_dim> dims = walk_.scratch().allocate<symshape_dim>(value.dims.size());
      for (size_t axis = 0; axis < dims.size(); ++axis) dims[axis] = to_dim(value.dims[axis]);
      raw.kind = SYMSHAPE_VALUE_TENSOR;
      if (value.has_rank) raw.rank = static_cast<int64_t>(dims.size());
      raw.dims = dims.data();
      raw.count = static_cast<int64_t>(value.elements.size());
      break;
    }
    default:
      raw.count = value.kind == Value::Kind::list ? static_cast<int64_t>(value.items.size()) : -1;
      raw.length = to_dim(value.length);
  }
  return raw;
}
