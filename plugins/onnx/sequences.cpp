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
  op.set_output(0, moving::listed(items));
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
Value even_pieces(const Value& x, int64_t axis, Dim size, bool keep_axis) {
  const Shape shape = x.shape();
  const Dim count = ceil_div(shape[axis], size), last = shape[axis] - size * (count - 1);
  const Bounds bounds = count.bounds();
  if (bounds.lower != bounds.upper || bounds.upper > flow::kMaxListedItems) {
    const auto piece = [&](Dim extent) {
      return moving::filled_as(x, keep_axis ? shape.with(axis, extent) : shape.without(axis));
    };
    return flow::Join::list_of(count, {piece(size), piece(last)});
  }
  Shape sizes = Shape::filled(bounds.upper, size);
  if (!sizes.empty()) sizes[-1] = last;
  List<Value> pieces = moving::pieces(x, axis, sizes);
  for (Value& piece : pieces) piece = keep_axis ? piece : moving::reshaped(piece, shape.without(axis));
  return moving::listed(pieces, x.dtype());
}

Value listed_pieces(Op& op, const Value& x, int64_t axis, const Value& split) {
  const Shape shape = x.shape();
  const Dim count = split.with_rank(1)[0];
  constexpr const char* kWhole = "the pieces must add up to the axis";
  if (!split.small_size()) {
    const std::optional<Dim> size = split.fill().value_or(Element()).integer();
    op.require((size ? count * *size : unknown_size()) == shape[axis], kWhole);
    return Value::pattern_list(count, Value::tensor(shape.with(axis, size.value_or(SYMSHAPE_VARIES)), x.dtype()));
  }
  const Shape sizes = split.integers();
  Dim total = 0;
  for (const Dim size : sizes) {
    op.require(size >= 0, "no piece may have a negative size");
    total += size;
  }
  op.require(total == shape[axis], kWhole);
  return moving::listed(moving::pieces(x, axis, sizes), x.dtype());
}

void split(Op& op) {
  const Value x = op.input(0), split = op.input(1);
  if (!x.has_rank() || (split.present() && !split.has_rank())) {
    return op.set_output(0, Value::pattern_list(unknown_size(), Value::unranked(x.dtype())));
  }
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), x.rank());
  if (split.present() && split.rank() != 0) return op.set_output(0, listed_pieces(op, x, axis, split));
  const Dim size = split.present() ? split.integer() : 1;
  op.require(size > 0, "split must be positive");
  // The standard ignores keepdims once there is a split. ONNX Runtime does so only for a list of sizes.
  const bool keep_axis = op.attr("keepdims").flag(true);
  if (!keep_axis)
    op.require(size == 1 || x.shape()[axis] == 1 || product(x.shape()) == 0,
               "to drop the axis, each piece must be 1 long");
  op.set_output(0, even_pieces(x, axis, size, keep_axis));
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
