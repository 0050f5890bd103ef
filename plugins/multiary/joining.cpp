// Ops that take a list of tensors and join them, or give them one shape.
#include "common/indexing.hpp"
#include "common/paddle.hpp"

namespace symshape::multiary_joining {
namespace {

using namespace moving;

Value concat(Op& op, const Value& list) {
  const List<Value> parts = items_of(list);
  const List<Shape> shapes = shapes_of_one_rank(op, parts);
  const std::optional<Integers> axes = known_axes(op.input(1));
  if (!axes) {
    doubt_axes(op, op.input(1));
    return Value::tensor(unknown_shape(shapes[0].size()), list.dtype());
  }
  op.require(axes->size() == 1, "there must be one axis");
  const int64_t axis = normalize_axis(op, (*axes)[0], shapes[0].size());
  return joined(parts, concat_shapes(op, shapes, axis), axis);
}

Value stack(Op& op, const Value& list) {
  const List<Value> parts = items_of(list);
  const List<Shape> shapes = shapes_of_one_rank(op, parts);
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), shapes[0].size() + 1);
  return joined(parts, stack_shapes(op, shapes, axis), axis);
}

// Gives the list's length and dtypes, in case the shapes stay open.
List<Value> items_to_stretch(Op& op) {
  List<Value> items = items_of(op.input(0));
  op.require(!items.empty(), "there must be at least one tensor");
  List<Value> open;
  for (const Value& item : items) open.push_back(Value::unranked(item.dtype()));
  op.set_output(0, Value::list(open));
  return items;
}

void broadcast_tensors(Op& op) {
  List<Value> items = items_to_stretch(op);
  Shape shape;
  for (const Value& item : items) shape = broadcast(op, shape, item.shape());
  for (Value& item : items) item = repeated(item, shape);
  op.set_output(0, listed(items));
}

void meshgrid(Op& op) {
  List<Value> items = items_to_stretch(op);
  Shape shape;
  for (const Value& item : items) {
    op.require(!item.has_rank() || item.rank() <= 1, "each tensor must be a scalar or a vector");
    shape.push_back(item.has_rank() ? product(item.shape()) : unknown_size());
  }
  for (int64_t axis = 0; axis < items.size(); ++axis) {
    items[axis] = moved(items[axis], shape, [&](const Integers& position) { return Integers{position[axis]}; });
  }
  op.set_output(0, listed(items));
}

// Row i of the result is row i of the candidate that the index names.
Value multiplex(Op& op, const Value& list) {
  const List<Shape> shapes = shapes_of_one_rank(op, list.items());
  op.require(shapes.size() >= 2 && shapes[0].size() >= 2, "there must be two candidates or more, of rank 2 or more");
  for (const Shape& shape : shapes) require_same_shape(op, shapes[0], shape, "the candidates must have one shape");
  const Shape index = op.input(1).with_rank(2);
  op.require(index[1] == 1, "the index must have one column");
  op.require(index[0] <= shapes[0][0], "the index must not have more rows than the candidates");
  require_indices(op, 1, {shapes.size()}, false, Negatives::refused);
  return Value::tensor(shapes[0].with(0, index[0]), list.dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"concat"}, rule<concat>);
  paddle::add(registry, {"stack"}, rule<stack>);
  paddle::add(registry, {"broadcast_tensors"}, broadcast_tensors);
  paddle::add(registry, {"meshgrid"}, meshgrid);
  paddle::add(registry, {"multiplex"}, rule<multiplex>);
}

}  // namespace symshape::multiary_joining
