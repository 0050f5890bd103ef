// The host's functions for reading an op, for making values and for inferring regions.
#include <algorithm>
#include <array>

#include "core/abi/host_table.hpp"
#include "core/abi/op_call.hpp"
#include "core/base/limits.hpp"
#include "core/infer/cases.hpp"
#include "core/infer/declared.hpp"

namespace symshape::core {
namespace {

bool is_index(int64_t index, size_t count) { return index >= 0 && static_cast<uint64_t>(index) < count; }

symshape_outcome get_summary(symshape_op* op, symshape_op_summary* summary) {
  return with_op(op, [&] {
    const Node& node = op->node();
    const OpType& type = op->context().graph().op_types[node.type];
    const RuleAlias* alias = op->alias();
    const std::string_view name = alias != nullptr ? alias->op : type.name;
    op->given(summary) = {{name.data(), name.size()},
                          alias != nullptr ? alias->version.value_or(type.version) : type.version,
                          static_cast<int64_t>(node.operands.size()),
                          static_cast<int64_t>(node.results.size()),
                          static_cast<int64_t>(node.regions.size())};
  });
}

symshape_outcome get_input(symshape_op* op, int64_t index, symshape_value* value) {
  return with_op(op, [&] {
    const std::span<const Value* const> operands = op->site().operands;
    op->given(value) = op->to_value(is_index(index, operands.size()) ? *operands[index] : *op->context().absent());
  });
}

// The op's own, or else the file's.
const Attribute* find_attribute(symshape_op& op, std::string_view name) {
  for (const Attribute& own : op.node().attributes) {
    if (own.name == name) return &own;
  }
  for (const FileAttribute& shared : op.context().graph().file_attributes) {
    if (shared.attribute.name != name) continue;
    std::vector<std::string>& listed = op.context().analysis().assumptions;
    if (std::find(listed.begin(), listed.end(), shared.assumption) == listed.end()) {
      listed.emplace_back(shared.assumption);
    }
    return &shared.attribute;
  }
  return nullptr;
}

symshape_outcome get_attribute(symshape_op* op, const char* name, symshape_attribute* attribute) {
  return with_op(op, [&] {
    const Attribute* found = find_attribute(*op, &op->given(name));
    op->note_attribute(name, found != nullptr);
    symshape_attribute raw{};
    if (found != nullptr) raw = {found->kind, found->count, nullptr, nullptr, nullptr, nullptr};
    if (raw.kind == SYMSHAPE_ATTRIBUTE_INTEGER || raw.kind == SYMSHAPE_ATTRIBUTE_INTEGERS)
      raw.integers = found->integers;
    if (raw.kind == SYMSHAPE_ATTRIBUTE_REAL || raw.kind == SYMSHAPE_ATTRIBUTE_REALS) raw.reals = found->reals;
    if (raw.kind == SYMSHAPE_ATTRIBUTE_TEXT || raw.kind == SYMSHAPE_ATTRIBUTE_TEXTS) raw.texts = found->texts;
    if (raw.kind == SYMSHAPE_ATTRIBUTE_VALUE) {
      raw.value =
          op->walk().scratch().make(op->to_value(*declared_value(op->context(), found->value, op->site().node)));
    }
    op->given(attribute) = raw;
  });
}

symshape_outcome get_elements(symshape_op* op, const symshape_value* tensor, const symshape_element** elements) {
  return with_op(op, [&] {
    const std::span<const Element> known = op->from(tensor)->elements;
    const std::span<symshape_element> raw = op->walk().scratch().allocate<symshape_element>(known.size());
    for (size_t i = 0; i < known.size(); ++i) raw[i] = op->to_element(known[i]);
    op->given(elements) = raw.data();
  });
}

symshape_outcome get_item(symshape_op* op, const symshape_value* list, int64_t index, symshape_value* item) {
  return with_op(op, [&] {
    const Value& value = *op->from(list);
    if (value.kind == Value::Kind::pattern_list) index = 0;
    if (!is_index(index, value.items.size()))
      op->misuse("asked for item " + std::to_string(index) + ", which is out of range");
    op->given(item) = op->to_value(*value.items[index]);
  });
}

symshape_outcome wants_output(symshape_op* op, int64_t index, int32_t* wanted) {
  return with_op(op, [&] {
    const std::span<const ValueId> results = op->node().results;
    op->given(wanted) = is_index(index, results.size()) && results[index] != kNoValue ? 1 : 0;
  });
}

symshape_dtype valid_dtype(symshape_op& op, symshape_dtype dtype) {
  if (dtype != SYMSHAPE_DTYPE_UNKNOWN && symshape_dtype_describe(dtype).family == '?') {
    op.misuse("passed the unknown dtype " + std::to_string(dtype));
  }
  return dtype;
}

std::span<const Value* const> values_from(symshape_op& op, const symshape_value* first, int64_t count) {
  return op.converted<const Value*>(first, count, [&](const symshape_value& raw) { return op.from(&raw); });
}

symshape_outcome make_tensor(symshape_op* op, symshape_dtype dtype, int64_t rank, const symshape_dim* dims,
                             int64_t element_count, const symshape_element* elements, symshape_value* tensor) {
  return with_op(op, [&] {
    ShapeContext& context = op->context();
    if (rank == SYMSHAPE_UNKNOWN_RANK) {
      op->given(tensor) = op->to_value(*context.unranked(valid_dtype(*op, dtype)));
      return;
    }
    const auto sizes = op->converted<Expr>(dims, rank, [&](symshape_dim dim) { return op->from(dim); });
    if (element_count > 1) {
      // The shape may be symbolic even though the facts have since fixed it.
      const std::optional<uint64_t> size = context.constant_size(sizes);
      if (size && size != static_cast<uint64_t>(element_count)) {
        op->misuse("gave " + std::to_string(element_count) + " elements to a tensor of " + std::to_string(*size));
      }
    }
    const auto contents =
        op->converted<Element>(elements, element_count > static_cast<int64_t>(kMaxElements) ? 0 : element_count,
                               [&](const symshape_element& raw) { return op->from(raw, dtype); });
    op->given(tensor) = op->to_value(*context.tensor(valid_dtype(*op, dtype), sizes, contents));
  });
}

symshape_outcome make_list(symshape_op* op, symshape_dtype dtype, int64_t count, const symshape_value* items,
                           symshape_value* list) {
  return with_op(op, [&] {
    op->given(list) = op->to_value(*op->context().list(valid_dtype(*op, dtype), values_from(*op, items, count)));
  });
}

symshape_outcome make_pattern_list(symshape_op* op, symshape_dim length, const symshape_value* pattern,
                                   symshape_value* list) {
  return with_op(
      op, [&] { op->given(list) = op->to_value(*op->context().pattern_list(op->from(length), op->from(pattern))); });
}

symshape_outcome make_uneven_list(symshape_op* op, symshape_dim length, const symshape_value* pattern,
                                  const symshape_value* others, const symshape_value* last, symshape_value* list) {
  return with_op(op, [&] {
    const std::array ends{op->from(others), op->from(last)};
    Value uneven = *op->context().pattern_list(op->from(length), op->from(pattern));
    uneven.ends = ends;
    op->given(list) = op->to_value(*op->context().analysis().value_table.intern(uneven));
  });
}

symshape_outcome get_list_ends(symshape_op* op, const symshape_value* list, symshape_value* others,
                               symshape_value* last) {
  return with_op(op, [&] {
    const Value& value = *op->from(list);
    if (value.kind != Value::Kind::pattern_list) op->misuse("asked for the ends of what is no list with a pattern");
    const std::span<const Value* const> ends = value.ends.empty() ? value.items : value.ends;
    symshape_value& last_target = op->given(last);
    op->given(others) = op->to_value(*op->context().refreshed(ends.front()));
    last_target = op->to_value(*op->context().refreshed(ends.back()));
  });
}

symshape_outcome make_either(symshape_op* op, symshape_cond condition, const symshape_value* if_true,
                             const symshape_value* if_false, symshape_value* value) {
  return with_op(op, [&] {
    op->given(value) = op->to_value(*either(op->context(), op->from(condition), op->from(if_true), op->from(if_false)));
  });
}

symshape_outcome make_blank(symshape_op* op, int32_t kind, symshape_value* value) {
  return with_op(op, [&] {
    if (kind != SYMSHAPE_VALUE_ABSENT && kind != SYMSHAPE_VALUE_UNKNOWN)
      op->misuse("asked for a blank of kind " + std::to_string(kind));
    op->given(value) = op->to_value(kind == SYMSHAPE_VALUE_ABSENT ? *op->context().absent() : *op->context().unknown());
  });
}

symshape_outcome set_output(symshape_op* op, int64_t index, const symshape_value* value) {
  return with_op(op, [&] { op->set_output(index, op->from(value)); });
}

symshape_outcome set_view(symshape_op* op, int64_t output, int64_t input) {
  return with_op(op, [&] {
    const ValueId view = op->output_id(output), viewed = op->input_id(input);
    if (view == kNoValue || viewed == kNoValue) return;
    op->walk().add_view(view, viewed);
    op->note_view(output, input);
  });
}

symshape_outcome set_cost(symshape_op* op, symshape_dim multiply_accumulates) {
  return with_op(op, [&] {
    const Expr cost = op->from(multiply_accumulates);
    if (op->passes().account != nullptr) op->passes().account->set_cost(cost);
  });
}

symshape_outcome wants_cost(symshape_op* op, int32_t* wanted) {
  return with_op(op, [&] { op->given(wanted) = op->passes().account != nullptr ? 1 : 0; });
}

symshape_outcome set_region_runs(symshape_op* op, symshape_dim runs, const symshape_dim* counter) {
  return with_op(op, [&] {
    const Expr count = op->from(runs);
    const std::optional<Expr> symbol = counter != nullptr ? std::optional(op->from(*counter)) : std::nullopt;
    if (op->passes().account != nullptr) op->passes().account->set_runs(count, symbol);
  });
}

symshape_outcome infer_region(symshape_op* op, int64_t index, symshape_cond guard, int64_t argument_count,
                              const symshape_value* arguments, uint32_t flags, symshape_region_result* result) {
  return with_op(op, [&] {
    const std::span<const RegionId> regions = op->node().regions;
    if ((flags & ~SYMSHAPE_REGION_RETRY) != 0) op->misuse("passed unknown flags for a region");
    if (!is_index(index, regions.size())) op->context().refuse(op->site(), "it has no region " + std::to_string(index));
    symshape_region_result& target = op->given(result);
    const RegionOutcome outcome = op->walk().infer_region(op->site(), op->passes(), regions[index], op->from(guard),
                                                          values_from(*op, arguments, argument_count), flags != 0);
    const auto count = static_cast<int64_t>(outcome.yields.size());
    const auto yields = op->converted<symshape_value>(outcome.yields.data(), count,
                                                      [&](const Value* yield) { return op->to_value(*yield); });
    target = {outcome.can_run ? 1 : 0, count, yields.data(), op->to_cond(outcome.needs)};
  });
}

symshape_outcome region_needs_mention(symshape_op* op, symshape_dim counter, int32_t* found) {
  return with_op(op, [&] {
    const std::vector<SymbolId> wanted = op->algebra().symbols_in(op->from(counter));
    const auto mentions = [&](Cond need) {
      const std::vector<SymbolId> symbols = op->algebra().symbols_in(need);
      return std::ranges::find_first_of(symbols, wanted) != symbols.end();
    };
    const Passes& passes = op->passes();
    const bool in_costs = passes.account != nullptr && !passes.account->can_sum_over(op->from(counter));
    op->given(found) = in_costs || std::ranges::any_of(passes.open_needs, mentions) ? 1 : 0;
  });
}

}  // namespace

void add_value_functions(symshape_host& table) {
  table.get_summary = get_summary;
  table.get_input = get_input;
  table.get_attribute = get_attribute;
  table.get_elements = get_elements;
  table.get_item = get_item;
  table.wants_output = wants_output;
  table.make_tensor = make_tensor;
  table.make_list = make_list;
  table.make_pattern_list = make_pattern_list;
  table.make_either = make_either;
  table.make_blank = make_blank;
  table.set_output = set_output;
  table.set_view = set_view;
  table.set_cost = set_cost;
  table.wants_cost = wants_cost;
  table.set_region_runs = set_region_runs;
  table.infer_region = infer_region;
  table.region_needs_mention = region_needs_mention;
  table.make_uneven_list = make_uneven_list;
  table.get_list_ends = get_list_ends;
}

}  // namespace symshape::core
