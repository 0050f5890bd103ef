// Functions of three or more tensors, element by element.
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "common/pointwise.hpp"

namespace symshape::multiary_elementwise {
namespace {

void where(Op& op) {
  paddle::doubt_unequal_empty(op, op.inputs());
  const char* message = "the condition, x and y must have the same shape";
  const DType dtype = pointwise::common_dtype(op.input(1), op.input(2));
  const Value branches = pointwise::like_both(op, op.input(1), op.input(2), dtype, message);
  const Value result = pointwise::like_both(op, branches, op.input(0), dtype, message);
  op.set_output(0, pointwise::where(result, op.input(0), op.input(1), op.input(2)));
}

// x and the mask broadcast to each other, and the value to their result.
void masked_fill(Op& op) {
  const Value x = op.input(0);
  const Value value = pointwise::cast(op.input(2), x.dtype());
  const Value result = pointwise::broadcast_like(op, x, op.input(1), x.dtype());
  op.set_output(0, result);
  if (value.small_size() != 1) {
    require_broadcasts_to(op, value.shape(), result.shape(), "the value must broadcast to x and the mask");
  }
  op.set_output(0, pointwise::where(result, op.input(1), value, x));
}

void lerp(Op& op) {
  const DType dtype = op.input(0).dtype();
  const Value ends = pointwise::broadcast_like(op, op.input(0), op.input(1), dtype);
  op.set_output(0, pointwise::broadcast_like(op, ends, op.input(2), dtype));
}

// Scalars are let through beside any shape, and so are empty tensors until one with elements has come.
void add_n(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const List<Value> terms = op.input(0).items();
  op.require(!terms.empty(), "there must be at least one input");
  paddle::doubt_unequal_empty(op, terms);
  Value total = terms[0];
  for (const Value& term : terms.slice(1)) {
    const DType dtype = total.dtype();
    if (total.rank() == 0 || term.rank() == 0) {
      total = total.rank() == term.rank() ? pointwise::combine(op, total, term, numeric::add, dtype)
                                          : pointwise::broadcast_like(op, total, term, dtype);
    } else if ((product(total.shape()) == 0).proved()) {
      total = term.like();
    } else {
      const Value result = pointwise::like_both(op, total, term, dtype, "all inputs must have the same shape");
      const auto add = [&](const Element& a, const Element& b) { return numeric::add(a, b, dtype); };
      total = pointwise::zip(result, add, total, term);
    }
  }
  op.set_output(0, total);
}

// The sum of the same columns of each matrix.
void partial_sum(Op& op) {
  const List<Value> terms = op.input(0).items();
  op.require(!terms.empty(), "there must be at least one input");
  const Shape first = terms[0].with_rank(2);
  for (const Value& term : terms)
    require_same_shape(op, first, term.with_rank(2), "all inputs must have the same shape");
  const int64_t start = op.attr("start_index").integer(0);
  const int64_t length = op.attr("length").integer(-1);
  op.require(start < first[1], "start_index must be inside the rows");
  if (length > 0) op.require(Dim(start) + length <= first[1], "the columns must end inside the rows");
  op.set_output(0, {first[0], length == -1 ? first[1] - start : Dim(length)}, terms[0].dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add_with_twins(registry, {"where"}, where);
  paddle::add_with_twins(registry, {"masked_fill"}, masked_fill);
  paddle::add_with_twins(registry, {"lerp"}, lerp);
  paddle::add_with_twins(registry, {"add_n"}, add_n);
  paddle::add(registry, {"partial_sum"}, partial_sum);
}

}  // namespace symshape::multiary_elementwise
