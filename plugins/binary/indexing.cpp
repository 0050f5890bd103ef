// Ops that read or write a tensor through a second one that holds indices.
#include "common/paddle_empty.hpp"
#include "common/paddle_indexing.hpp"

namespace symshape::binary_indexing {
namespace {

using namespace moving;

// Paddle takes a column of indices for a vector.
Value index_vector(Op& op, const Value& index) {
  op.require(index.rank() <= 2, "the index must have rank 2 at most");
  if (index.rank() < 2) return index;
  const Shape shape = index.shape();
  op.require(shape[1] <= 1, "an index of rank 2 must have one column");
  return reshaped(index, {product(shape)});
}

// Paddle sizes the result as if the axis were 0, and corrects that only if both operands have elements.
Value gather(Op& op, const Value& x) {
  const Value index = index_vector(op, op.input(1));
  const int64_t given = op.input(2).present() ? op.input(2).constant() : 0;
  if (given < 0 && paddle::written_before_3(op)) leave_open();  // its kernel then reads sizes that are not there
  const int64_t axis = normalize_axis(op, given, x.rank());
  const Cond no_input = is_empty(x.shape());
  require_indices(op, 1, {x.shape()[axis]}, no_input, paddle::negative_indices(op));
  const Value result = gathered(x, index, axis);
  const Cond uncorrected = axis == 0 ? Cond(false) : no_input || is_empty(index.shape());
  if (uncorrected.refuted()) return result;
  Shape shape = index.shape() + x.shape().slice(1);
  const Shape usual = result.shape();
  for (int64_t i = 0; i < shape.size(); ++i) shape[i] = select(uncorrected, shape[i], usual[i]);
  return Value::tensor(shape, x.dtype());
}

Value index_select(Op& op, const Value& x) {
  const Value index = index_vector(op, op.input(1));
  op.require(index.rank() == 1, "the index must not be a scalar");
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), x.rank());
  require_indices(op, 1, {x.shape()[axis]}, is_empty(x.shape().without(axis)), paddle::negative_indices(op));
  return gathered(x, index, axis);
}

// A view, whose index the kernel does not check.
Value index_select_strided(Op& op, const Value& x) {
  const Value index = Value::tensor({}, DType::int64, {Dim(op.attr("index").integer())});
  return gathered(x, index, normalize_axis(op, op.attr("axis").integer(0), x.rank()));
}

Value gather_nd(Op& op, const Value& x) {
  const IndexTuples tuples(op, x, op.input(1));
  require_indices(op, 1, tuples.indexed(), is_empty(x.shape()), paddle::negative_indices(op));
  return moved(x, tuples.picked(), tuples);
}

// The result has the indices' shape. The kernel compares that with nothing.
Value take_along_axis(Op& op, const Value& x) {
  const Value indices = op.input(1);
  if (!x.has_rank()) return indices.like(x.dtype());
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(), x.rank());
  require_indices(op, 1, {x.shape()[axis]}, is_empty(x.shape()));
  return indices.rank() == x.rank() ? moved(x, indices.shape(), along_axis(x, indices, axis)) : indices.like(x.dtype());
}

Value index_sample(Op& op, const Value& x) {
  const Value index = op.input(1);
  const Shape rows = x.with_rank(2), shape = index.with_rank(2);
  require_unless(op, is_empty(shape), rows[0] == shape[0], "the input and the index must have as many rows");
  require_indices(op, 1, {rows[1]}, false, Negatives::refused);
  return x.has_rank() ? moved(x, shape, along_axis(x, index, 1)) : Value::tensor(shape, x.dtype());
}

// The kernel checks the ids only without a padding_idx, and then lets -1, which means none, through.
void embedding(Op& op) {
  const Value ids = op.input(0), weight = op.input(1);
  op.set_output(0, Value::unranked(weight.dtype()));
  const Shape table = weight.with_rank(2);
  const bool is_checked = op.attr("padding_idx").integer(-1) == -1;
  require_indices(op, is_checked ? ids : unverified(ids), {table[0]});
  op.set_output(0, ids.shape() + Shape{table[1]}, weight.dtype());
}

void index_add(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape shape = op.input(0).shape(), values = op.input(2).with_rank(shape.size());
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), shape.size());
  const Cond unchecked = is_empty(op.input(1).with_rank(1)) || is_empty(shape);
  for (int64_t other = 0; other < shape.size(); ++other) {
    if (other != axis)
      require_unless(op, unchecked, values[other] == shape[other], "the values must match the input on the other axes");
  }
  require_indices(op, 1, {shape[axis]}, unchecked || is_empty(values), paddle::negative_indices(op));
}

void index_put(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape shape = op.input(0).shape();
  const List<Value> indices = items_of(op.input(1));
  op.require(!indices.empty() && indices.size() <= shape.size(), "there must be from one index to one for each axis");
  Shape picked;
  for (const Value& index : indices) {
    // How much a mask picks depends on the data.
    if (!is_integer(index.dtype())) return;
    picked = broadcast(op, picked, index.shape());
  }
  for (int64_t axis = 0; axis < indices.size(); ++axis) {
    require_indices(op, unverified(indices[axis]), {shape[axis]}, is_empty(picked) || is_empty(shape));
  }
  const Shape value = op.input(2).shape();
  if ((product(value) == 1).proved()) return;
  op.doubt_unless(!is_empty(shape), paddle::kUnreliable);
  const Shape target = picked + shape.slice(indices.size());
  if (value.size() > target.size())
    return op.require(product(value) == 1, "the value must broadcast to what the indices pick");
  require_broadcasts_to(op, value, target, "the value must broadcast to what the indices pick");
}

// The kernel sees y as a matrix with a row for each diagonal.
void fill_diagonal_tensor(Op& op) {
  op.set_output(0, op.input(0).like());
  const Integers plane{op.attr("dim1").integer(0), op.attr("dim2").integer(1)};
  const Shape diagonals = diagonal_shape(op, op.input(0).shape(), op.attr("offset").integer(0), plane);
  const Shape y = op.input(1).with_rank_at_least(1);
  op.require(y[-1] == diagonals[-1], "y's rows must be as long as the diagonal");
  op.require(product(y.without(-1)) == product(diagonals.without(-1)), "y must have a row for each diagonal");
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"gather"}, rule<gather>);
  paddle::add(registry, {"index_select"}, rule<index_select>);
  paddle::add(registry, {"index_select_strided"}, rule<index_select_strided>);
  paddle::add(registry, {"gather_nd"}, rule<gather_nd>);
  paddle::add(registry, {"take_along_axis"}, rule<take_along_axis>);
  paddle::add(registry, {"index_sample"}, rule<index_sample>);
  paddle::add(registry, {"embedding", "sparse_weight_embedding"}, embedding);
  paddle::add_with_twins(registry, {"index_add"}, index_add);
  paddle::add_with_twins(registry, {"index_put"}, index_put);
  paddle::add_with_twins(registry, {"fill_diagonal_tensor"}, fill_diagonal_tensor);
}

}  // namespace symshape::binary_indexing
