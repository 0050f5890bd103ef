// Sequences and optionals. An optional is described as its contents, or as absent if it is empty.
#include "common/flow/branch.hpp"
#include "common/flow/lists.hpp"
#include "onnx/joining.hpp"
#include "symshape/rules/axes.hpp"

namespace symshape::onnx_sequences {
namespace {

void empty(Op& op) { op.set_output(0, Value::list({}, op.attr("dtype").dtype(DType::float32))); }

void require_item_type(Op& op, const Value& item, DType dtype) {
  op.require(!item.is_list(), "a sequence holds only tensors");
  const bool known = item.dtype() != DType::unknown && dtype != DType::unknown;
  op.require(!known || item.dtype() == dtype, "a sequence's tensors must have one dtype");
}

void construct(Op& op) {
  const List<Value> items = op.inputs();
  op.require(!items.empty(), "it needs at least one tensor");
  for (const Value& item : items) require_item_type(op, item, items[0].dtype());
  op.set_output(0, Value::list(items));
}

void length(Op& op) { op.set_output(0, Value::tensor({}, DType::int64, {op.input(0).length()})); }

// The position in an operand, counted from the front. It may be at most `last`.
Dim position_in(Op& op, const Value& operand, Dim length, Dim last) {
  const Dim position = flow::scalar_integer(operand);
  op.require(position >= -length && position <= last, "the position must be inside the sequence");
  return flow::from_front(position, length);
}

void at(Op& op) {
  const Value sequence = op.input(0);
  const Dim length = sequence.length();
  op.set_output(0, flow::item_at(sequence, position_in(op, op.input(1), length, length - 1)));
}

void insert(Op& op) {
  const Value sequence = op.input(0), item = op.input(1), operand = op.input(2);
  const Dim length = sequence.length();
  require_item_type(op, item, sequence.dtype());
  op.set_output(
      0, flow::with_inserted(sequence, operand.present() ? position_in(op, operand, length, length) : length, item));
}

void erase(Op& op) {
  const Value sequence = op.input(0), operand = op.input(1);
  const Dim length = sequence.length();
  op.require(length >= 1, "the sequence must not be empty");
  op.set_output(
      0, flow::with_erased(sequence, operand.present() ? position_in(op, operand, length, length - 1) : length - 1));
}

void concat(Op& op) {
  flow::concatenate_items(op, op.input(0), op.attr("axis").integer(), op.attr("new_axis").flag(false),
                          onnx::joined_shape);
}

// Pieces of one size, of which the last may be smaller.
Value even_pieces(const Shape& shape, int64_t axis, Dim size, DType dtype, bool keep_axis) {
  const auto piece = [&](Dim extent) {
    return Value::tensor(keep_axis ? shape.with(axis, extent) : shape.without(axis), dtype);
  };
  const Dim count = ceil_div(shape[axis], size);
  const Value last = piece(shape[axis] - size * (count - 1));
  const Bounds bounds = count.bounds();
  if (bounds.lower != bounds.upper || bounds.upper > flow::kMaxListedItems)
    return flow::Join::list_of(count, {piece(size), last});
  List<Value> pieces = List<Value>::filled(bounds.upper, piece(size));
  if (!pieces.empty()) pieces[-1] = last;
  return Value::list(pieces, dtype);
}

Value listed_pieces(Op& op, const Shape& shape, int64_t axis, const Value& split, DType dtype) {
  const Dim count = split.with_rank(1)[0];
  if (!split.small_size()) {
    const std::optional<Dim> size = split.fill().value_or(Element()).integer();
    op.require((size ? count * *size : unknown_size()) == shape[axis], "the pieces must add up to the axis");
    return Value::pattern_list(count, Value::tensor(shape.with(axis, size.value_or(SYMSHAPE_VARIES)), dtype));
  }
  List<Value> pieces;
  Dim total = 0;
  for (const Dim size : split.integers()) {
    op.require(size >= 0, "no piece may have a negative size");
    total += size;
    pieces.push_back(Value::tensor(shape.with(axis, size), dtype));
  }
  op.require(total == shape[axis], "the pieces must add up to the axis");
  return Value::list(pieces, dtype);
}

void split(Op& op) {
  const Value x = op.input(0), split = op.input(1);
  if (!x.has_rank() || (split.present() && !split.has_rank())) {
    return op.set_output(0, Value::pattern_list(unknown_size(), Value::unranked(x.dtype())));
  }
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), x.rank());
  if (split.present() && split.rank() != 0)
    return op.set_output(0, listed_pieces(op, x.shape(), axis, split, x.dtype()));
  const Dim size = split.present() ? split.integer() : 1;
  op.require(size > 0, "split must be positive");
  // The standard ignores keepdims once there is a split. ONNX Runtime does so only for a list of sizes.
  const bool keep_axis = op.attr("keepdims").flag(true);
  if (!keep_axis)
    op.require(size == 1 || x.shape()[axis] == 1 || product(x.shape()) == 0,
               "to drop the axis, each piece must be 1 long");
  op.set_output(0, even_pieces(x.shape(), axis, size, x.dtype(), keep_axis));
}

void optional(Op& op) { op.set_output(0, op.input(0)); }

void has_element(Op& op) {
  const Value x = op.input(0);
  // An optional input is described as its contents, though a caller may leave it out.
  const bool may_be_absent = op.attr("symshape.inputs_may_be_absent").flag(false);
  const bool known = !x.present() || (!may_be_absent && (x.is_tensor() || x.is_list()));
  op.set_output(0, known ? flow::flag_value(x.present()) : Value::tensor({}, DType::boolean));
}

void get_element(Op& op) {
  op.require(op.input(0).present(), "the optional must not be empty");
  op.set_output(0, op.input(0));
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.SequenceEmpty", empty);
  registry.add("ai.onnx.SequenceConstruct", construct);
  registry.add("ai.onnx.SequenceLength", length);
  registry.add("ai.onnx.SequenceAt", at);
  registry.add("ai.onnx.SequenceInsert", insert);
  registry.add("ai.onnx.SequenceErase", erase);
  registry.add("ai.onnx.ConcatFromSequence", concat);
  registry.add("ai.onnx.SplitToSequence", split);
  registry.add("ai.onnx.Optional", optional);
  registry.add("ai.onnx.OptionalHasElement", has_element);
  registry.add("ai.onnx.OptionalGetElement", get_element);
}

}  // namespace symshape::onnx_sequences
