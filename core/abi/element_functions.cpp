// The host's functions for what rules say of the elements of tensors too large to track.
#include <algorithm>

#include "core/abi/host_table.hpp"
#include "core/abi/op_call.hpp"
#include "core/infer/declared.hpp"
#include "core/infer/element_bounds.hpp"
#include "core/infer/indices.hpp"

namespace symshape::core {
namespace {

bool is_whole_number_tensor(const Value& value) {
  const char family = symshape_dtype_describe(value.dtype).family;
  return value.kind == Value::Kind::tensor && (family == 'i' || family == 'u');
}

// What was stated of it, without making a derivation for one that has none.
DerivationId stated_derivation(symshape_op& op, const symshape_source& source) {
  const ValueId input = op.input_id(source.input);
  return input == kNoValue ? op.derivation_of(source.derivation) : op.context().analysis().derivation_of[input];
}

DerivationId source_derivation(symshape_op& op, const symshape_source& source) {
  if (const ValueId input = op.input_id(source.input); input != kNoValue) {
    return op.walk().provenance().derivation(input, op.site().operands[source.input]);
  }
  const DerivationId stated = op.derivation_of(source.derivation);
  return stated != kNoDerivation ? stated : op.walk().provenance().unexplained(op.value_of(source.value), op.site());
}

// Whether a derivation could tell more than the value does. Floats matter only on the way from integers to integers.
bool is_worth_deriving(symshape_op& op, const Value& result, int32_t way, std::span<const symshape_source> sources) {
  if (way == SYMSHAPE_BY_BOUNDS && sources.empty()) return true;
  const auto is_formula = [&](const Element& element) {
    return element.kind != SYMSHAPE_ELEMENT_UNKNOWN && !op.algebra().is_open(element.value);
  };
  if (!result.elements.empty() && std::ranges::all_of(result.elements, is_formula)) return false;
  if (is_integer_or_bool(result.dtype) || sources.empty()) return true;
  bool has_derived = false;
  for (const symshape_source& source : sources) {
    const Value& value = *op.value_of(source.value);
    const bool is_derived = is_integer_or_bool(value.dtype) || stated_derivation(op, source) != kNoDerivation;
    if (!is_derived && value.elements.empty()) return false;
    has_derived |= is_derived || value.elements.size() > 1;
  }
  return has_derived;
}

// Whether the statement makes sense for these ranks and dtypes. One that does not tells nothing: a model may be
// malformed in ways that its rule has not looked at.
bool is_well_formed(const Analysis& analysis, const Derivation& stated) {
  const Value& result = *stated.value;
  const size_t rank = result.dims.size(), count = stated.sources.size();
  const auto source = [&](size_t i) -> const Value& { return *analysis.derivations[stated.sources[i]].value; };
  const auto is_below = [&](Expr number, size_t limit) {
    return static_cast<uint64_t>(analysis.algebra.as_constant(number).value_or(-1)) < limit;
  };
  const auto takes = [&](size_t sources, size_t numbers) {
    return count == sources && stated.numbers.size() == numbers;
  };
  const auto all_from = [&](size_t first, auto holds) {
    for (size_t i = first; i < count; ++i) {
      if (!holds(source(i))) return false;
    }
    return true;
  };
  const auto has_dtype = [&](const Value& x) { return x.kind == Value::Kind::tensor && x.dtype == result.dtype; };
  const auto is_alike = [&](const Value& x) { return has_dtype(x) && x.has_rank && x.dims.size() == rank; };
  if (stated.way == Way::list) return result.kind == Value::Kind::list && takes(result.items.size(), 0);
  if (result.kind != Value::Kind::tensor || !result.has_rank) return false;
  switch (stated.way) {
    case Way::between: return stated.numbers.empty() || stated.numbers.size() == 2;
    case Way::steps: return takes(0, 3) && is_below(stated.numbers[0], rank);
    case Way::item: return takes(1, 1) && is_below(stated.numbers[0], source(0).items.size());
    case Way::transpose: {
      const auto is_axis = [&](Expr e) { return is_below(e, rank) && std::ranges::count(stated.numbers, e) == 1; };
      return takes(1, rank) && is_alike(source(0)) && std::ranges::all_of(stated.numbers, is_axis);
    }
    case Way::slice: return takes(1, 2 * rank) && is_alike(source(0));
    case Way::join: return count > 0 && takes(count, 1) && is_below(stated.numbers[0], rank) && all_from(0, is_alike);
    case Way::gather:
      return takes(2, 1) && has_dtype(source(0)) && is_below(stated.numbers[0], source(0).dims.size()) &&
             source(1).has_rank && source(0).dims.size() + source(1).dims.size() == rank + 1;
    case Way::pick: return count > 0 && all_from(0, has_dtype);
    case Way::sums: return takes(1, 2) && has_dtype(source(0));
    case Way::cast: return takes(1, 0) && source(0).has_rank && source(0).dims.size() == rank;
    case Way::less: return takes(2, 0) && result.dtype == SYMSHAPE_BOOL && source(0).dtype == source(1).dtype;
    case Way::select: return takes(3, 0) && all_from(1, has_dtype);
    case Way::reshape:
    case Way::repeat:
    case Way::negate:
    case Way::absolute:
    case Way::floor:
    case Way::ceil:
    case Way::log:
    case Way::invert: return takes(1, 0) && has_dtype(source(0));
    case Way::add:
    case Way::subtract:
    case Way::multiply:
    case Way::divide:
    case Way::floor_divide:
    case Way::modulo:
    case Way::min:
    case Way::max: return takes(2, 0) && all_from(0, has_dtype);
    case Way::attribute:
    case Way::list:
    case Way::extremes:
    case Way::input:
    case Way::as_known: break;
  }
  return false;
}

symshape_outcome derive(symshape_op* op, const symshape_value* result, int32_t way, int64_t source_count,
                        const symshape_source* sources, int64_t number_count, const symshape_dim* numbers,
                        uint64_t* derivation) {
  return with_op(op, [&] {
    if (way < 0 || way > SYMSHAPE_BY_ATTRIBUTE) op->misuse("passed the unknown way " + std::to_string(way));
    uint64_t& handle = op->given(derivation);
    Derivation stated{.way = static_cast<Way>(way), .value = op->from(result)};
    if (!is_worth_deriving(*op, *stated.value, way, op->given(sources, source_count))) {
      handle = 0;
      return;
    }
    if (stated.way == Way::attribute) {
      const std::span<const Attribute> all = op->node().attributes;
      const auto found = std::ranges::find(all, int32_t{SYMSHAPE_ATTRIBUTE_VALUE}, &Attribute::kind);
      const bool is_it =
          found != all.end() && declared_value(op->context(), found->value, op->site().node) == stated.value;
      handle = is_it && stated.value->has_rank
                   ? op->to_handle(op->walk().provenance().stored(stated.value, found->value))
                   : 0;
      return;
    }
    stated.sources = op->converted<DerivationId>(
        sources, source_count, [&](const symshape_source& source) { return source_derivation(*op, source); });
    stated.numbers = op->converted<Expr>(numbers, number_count, [&](symshape_dim number) { return op->from(number); });
    handle = is_well_formed(op->context().analysis(), stated) ? op->to_handle(op->walk().provenance().add(stated)) : 0;
  });
}

// One element that was picked from a long tensor, such as the last of a range, is known if its bounds are reached.
const Value* with_sole_element(symshape_op& op, const Value* value, DerivationId derivation) {
  ShapeContext& context = op.context();
  if (derivation == kNoDerivation || !is_whole_number_tensor(*value) || !value->has_rank || !value->elements.empty() ||
      context.constant_size(value->dims) != 1U) {
    return value;
  }
  const ElementRange range = ElementBounds(context, op.site().node).of(derivation);
  if (!range.inputs.empty() || !range.integers || !range.integers->lower.reached || !range.integers->upper.reached)
    return value;
  const Element element{SYMSHAPE_ELEMENT_INTEGER, context.solver().simplify(range.integers->lower.value)};
  return context.tensor(value->dtype, value->dims, {&element, 1});
}

symshape_outcome set_derived_output(symshape_op* op, int64_t index, const symshape_source* value) {
  return with_op(op, [&] {
    const symshape_source& source = op->given(value);
    const bool is_input = op->input_id(source.input) != kNoValue;
    const DerivationId derivation = is_input ? source_derivation(*op, source) : op->derivation_of(source.derivation);
    op->set_output(index, with_sole_element(*op, op->value_of(source.value), derivation), derivation);
  });
}

symshape_outcome derive_argument(symshape_op* op, int64_t position, const symshape_source* argument) {
  return with_op(op, [&] { op->passes().of_arguments[position] = stated_derivation(*op, op->given(argument)); });
}

symshape_outcome get_yield_derivation(symshape_op* op, int64_t position, uint64_t* derivation) {
  return with_op(op, [&] {
    const std::vector<DerivationId>& all = op->passes().of_yields;
    if (position < 0 || position >= std::ssize(all))
      op->misuse("asked for yield " + std::to_string(position) + ", which is out of range");
    op->given(derivation) = op->to_handle(all[position]);
  });
}

// As most are that pick a size from a shape.
bool are_constants_within(symshape_op& op, const symshape_source& indices, Expr least, Expr greatest) {
  const std::span<const Element> elements = op.value_of(indices.value)->elements;
  if (elements.empty() || stated_derivation(op, indices) != kNoDerivation) return false;
  const Interval sure{op.context().solver().bounds(least).upper, op.context().solver().bounds(greatest).lower};
  return std::ranges::all_of(elements, [&](const Element& element) {
    const std::optional<int64_t> index = op.algebra().as_constant(element.value);
    return element.kind == SYMSHAPE_ELEMENT_INTEGER && index && sure.contains(*index);
  });
}

symshape_outcome require_index_range(symshape_op* op, const symshape_source* indices, symshape_dim least,
                                     symshape_dim greatest, symshape_cond unchecked) {
  return with_op(op, [&] {
    const Cond skipped = op->from(unchecked);
    if (are_constants_within(*op, op->given(indices), op->from(least), op->from(greatest))) return;
    require_indices(op->context(), op->site(), source_derivation(*op, *indices), op->from(least), op->from(greatest),
                    skipped);
  });
}

symshape_outcome get_input_extremes(symshape_op* op, int64_t index, int32_t* known, symshape_dim* least,
                                    symshape_dim* greatest) {
  return with_op(op, [&] {
    symshape_dim& least_target = op->given(least);
    symshape_dim& greatest_target = op->given(greatest);
    int32_t& is_known = op->given(known);
    ElementRange range;
    if (const ValueId id = op->input_id(index); id != kNoValue && is_whole_number_tensor(*op->site().operands[index])) {
      range = ElementBounds(op->context(), op->site().node).of(source_derivation(*op, {0, index, 0}));
    }
    is_known = range.inputs.empty() && range.integers && range.integers->lower.reached && range.integers->upper.reached;
    if (is_known == 0) return;
    least_target = op->to_dim(op->context().solver().simplify(range.integers->lower.value));
    greatest_target = op->to_dim(op->context().solver().simplify(range.integers->upper.value));
  });
}

symshape_outcome set_output_extremes(symshape_op* op, int64_t index, symshape_dim least, symshape_dim greatest) {
  return with_op(op, [&] {
    const ValueId id = op->output_id(index);
    const Expr ends[] = {op->from(least), op->from(greatest)};
    if (id == kNoValue) return;
    const Value* output = op->results()[index];
    if (output == nullptr) op->misuse("gave extremes to output " + std::to_string(index) + " before setting it");
    if (!is_whole_number_tensor(*output)) return;
    Provenance& provenance = op->walk().provenance();
    op->context().analysis().derivation_of[id] = provenance.add(
        {.way = Way::extremes, .on_data = provenance.reads_data(op->site()), .value = output, .numbers = ends});
  });
}

}  // namespace

void add_element_functions(symshape_host& table) {
  table.derive = derive;
  table.derive_argument = derive_argument;
  table.get_yield_derivation = get_yield_derivation;
  table.set_derived_output = set_derived_output;
  table.require_indices = require_index_range;
  table.get_input_extremes = get_input_extremes;
  table.set_output_extremes = set_output_extremes;
}

}  // namespace symshape::core
