// Tensor arrays: the lists that a program fills in its loops.
#include "common/flow/lists.hpp"
#include "common/paddle.hpp"

namespace symshape::control_flow_arrays {
namespace {

void create(Op& op) { op.set_output(0, Value::list({}, op.attr("dtype").dtype())); }

void copy(Op& op) { op.set_output(0, op.input(0)); }

void same_shapes(Op& op) { op.set_output(0, flow::without_elements(op.input(0))); }

void length(Op& op) { op.set_output(0, Value::tensor({1}, DType::int64, {op.input(0).length()})); }

void give_item(Op& op, int64_t output, const Value& array, Dim position) {
  op.require(position >= 0 && position < array.length(), "the index must be inside the array");
  op.set_output(output, flow::item_at(array, position));
}

void read(Op& op) { give_item(op, 0, op.input(0), op.input(1).integer()); }

// Writing past the end grows the array. The items skipped cannot be read, so they fit any pattern.
void write(Op& op) {
  const Value array = op.input(0), x = op.input(1);
  op.require(x.present() && !x.is_list(), "x must be a tensor");
  const Dim position = op.input(2).integer(), length = array.length();
  op.require(position >= 0, "the index must not be negative");
  if ((position == length).proved()) {
    op.set_output(0, flow::with_appended(array, x));
  } else if (const std::optional<int64_t> index = flow::listed_position(array, position, length)) {
    op.set_output(0, Value::list(array.items().with(*index, x)));
  } else {
    op.set_output(0, flow::resized(array, max(length, position + 1), x));
  }
}

void pop(Op& op) {
  const Value array = op.input(0);
  const Dim position = flow::from_front(op.attr("index").integer(-1), array.length());
  give_item(op, 1, array, position);
  op.set_output(0, flow::with_erased(array, position));
}

// The bounds were attributes before they were operands.
Dim slice_bound(Op& op, int64_t operand, const char* attribute) {
  const Shape bounds =
      op.input(operand).present() ? op.input(operand).integers() : to_shape(op.attr(attribute).integers());
  return max(flow::from_front(bounds[0], op.input(0).length()), 0);
}

void slice_one(Op& op) { give_item(op, 0, op.input(0), slice_bound(op, 1, "starts")); }

void slice(Op& op) {
  const Value array = op.input(0);
  const Dim start = slice_bound(op, 1, "starts"), end = min(slice_bound(op, 2, "ends"), array.length());
  op.require(start < end, "the slice must not be empty");
  const std::optional<int64_t> first = flow::listed_position(array, start, array.length());
  const std::optional<int64_t> last = flow::listed_position(array, end - 1, array.length());
  op.set_output(
      0, first && last ? Value::list(array.items().slice(*first, *last + 1)) : flow::resized(array, end - start));
}

void require_items_alike(Op& op, const Value& array) {
  const auto [others, last] = flow::Join::ends_of(array);
  if (!others.present()) return;
  for (const Value& item : array.has_items() ? array.items() : List<Value>{flow::instance_of(others)}) {
    if (!item.has_rank() || !last.has_rank() || item.rank() != last.rank()) continue;
    const Shape shape = item.shape(), last_shape = flow::instance_of(last).shape();
    for (int64_t axis = 0; axis < shape.size(); ++axis) {
      moving::require_unless(op, array.length() <= 1, shape[axis] == last_shape[axis],
                             "the items must have the same shape");
    }
  }
}

// Paddle 3 compares the items on the joined axis too.
void to_tensor(Op& op) {
  const Value array = op.input(0);
  if (!paddle::written_before_3(op)) require_items_alike(op, array);
  op.set_optional_output(1, {array.length()}, DType::int32);
  flow::concatenate_items(op, array, op.attr("axis").integer(), op.attr("use_stack").flag(), concat_shapes);
}

// Adds arrays item by item. The longest gives the length.
void add_n(Op& op) {
  const List<Value> arrays = op.input(0).items();
  Value sum = flow::without_elements(arrays[0]);
  for (const Value& array : arrays) {
    const Value next = flow::without_elements(array);
    if (flow::same_description(sum, next)) continue;
    sum = flow::resized(sum, max(sum.length(), next.length()), flow::Join::pattern_of(next));
  }
  op.set_output(0, sum);
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"create_array"}, create);
  paddle::add(registry, {"assign_array", "assign_array_", "memcpy_d2h_multi_io"}, copy);
  paddle::add(registry, {"create_array_like", "tensor_to_array"}, same_shapes);
  paddle::add(registry, {"array_length"}, length);
  paddle::add(registry, {"array_read"}, read);
  paddle::add(registry, {"array_write_"}, write);
  paddle::add(registry, {"array_pop"}, pop);
  paddle::add(registry, {"slice_array_dense"}, slice_one);
  paddle::add(registry, {"slice_array"}, slice);
  paddle::add(registry, {"array_to_tensor"}, to_tensor);
  paddle::add(registry, {"add_n_array"}, add_n);
}

}  // namespace symshape::control_flow_arrays
