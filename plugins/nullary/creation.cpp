// Tensors that are made from numbers alone: constants, ranges and random draws.
#include "common/literals.hpp"
#include "common/paddle.hpp"
#include "common/paddle_numbers.hpp"
#include "common/progression.hpp"

namespace symshape::nullary_creation {
namespace {

DType float_by_default(Op& op) { return paddle::dtype_or(op, DType::float32); }

// The shape is an operand, or an attribute in programs that fix it.
Value filled(Op& op, int64_t shape_index, DType dtype, const Element& element) {
  if (op.input(shape_index).present()) return pointwise::filled(op.input(shape_index), dtype, element);
  return pointwise::with_elements(to_shape(op.attr("shape").integers()), dtype, {element});
}

// The in-place twin's operand is only a buffer.
void full(Op& op) {
  const DType dtype = float_by_default(op);
  const Shape shape = to_shape(op.attr("shape").integers());
  op.set_output(0, pointwise::with_elements(shape, dtype, {numeric::literal(op.attr("value"), dtype)}));
}

void full_with_tensor(Op& op) {
  const DType dtype = float_by_default(op);
  const Element value = pointwise::sole_element(op, op.input(0), "the value must have one element");
  op.set_output(0, filled(op, 1, dtype, numeric::cast(value, dtype)));
}

void full_int_array(Op& op) {
  const DType dtype = paddle::dtype_or(op, DType::int64);
  const Attribute values = op.attr("value");
  op.set_output(0, pointwise::with_elements({values.raw().count}, dtype, numeric::literals(values, dtype)));
}

void assign_value(Op& op) {
  const DType dtype = float_by_default(op);
  const Shape shape = to_shape(op.attr("shape").integers());
  const Elements elements = numeric::literals(op.attr("values"), dtype);
  op.set_output(0, pointwise::with_elements(shape, dtype, product(shape).is(elements.size()) ? elements : Elements()));
}

void unknown_contents(Op& op) { op.set_output(0, filled(op, 0, float_by_default(op), {}).derived(By::bounds, {})); }

void randint(Op& op) {
  const Dim low = op.attr("low").integer(), high = op.attr("high").integer();
  op.require(low < high, "low must be less than high");
  op.set_output(0, filled(op, 0, paddle::dtype_or(op, DType::int64), {}).derived(By::bounds, {}, {low, high - 1}));
}

void randperm(Op& op) {
  const Dim count = op.attr("n").integer();
  op.set_output(0, Value::tensor({count}, paddle::dtype_or(op, DType::int64)).derived(By::bounds, {}, {0, count - 1}));
}

// The kernel converts all three to the result's dtype first.
progression::Range range_operands(Op& op, DType dtype) {
  return {paddle::scalar_argument(op, 0, "start", dtype), paddle::scalar_argument(op, 1, "end", dtype),
          paddle::scalar_argument(op, 2, "step", dtype)};
}

void arange(Op& op) {
  const DType dtype = paddle::dtype_or(op, op.input(0).dtype());
  progression::set_half_open(op, range_operands(op, dtype), dtype, dtype);
}

// Like arange, but with the end.
void range_v2(Op& op) {
  const DType dtype = paddle::dtype_or(op, op.input(0).dtype());
  const progression::Range range = range_operands(op, dtype);
  const std::optional<Dim> steps = progression::steps<numeric::Rounding::toward_zero>(op, range, dtype);
  progression::set_vector(op, range, steps ? *steps + 1 : unknown_size(), dtype);
}

void linspace(Op& op) { op.set_output(0, {paddle::integer_argument(op, 2, "number")}, float_by_default(op)); }

void logspace(Op& op) {
  const Dim count = paddle::integer_argument(op, 2, "num");
  op.require(count >= 1, "num must be positive");
  op.set_output(0, {count}, float_by_default(op));
}

void eye(Op& op) {
  const Dim rows = paddle::integer_argument(op, 0, "num_rows");
  const Dim columns = paddle::integer_argument(op, 1, "num_columns");
  op.set_output(0, {rows, select(columns == -1, rows, columns)}, float_by_default(op));
}

// How many places of a matrix have a column of at most their row plus `offset`.
Dim lower_triangle_size(Op& op, Dim rows, Dim columns, Dim offset) {
  op.require(rows >= 0 && columns >= 0, "the matrix's sizes must not be negative");
  // Row r has clamp(r + offset + 1, 0, columns) of them, so the sum is a difference of triangular numbers.
  const auto triangular = [](Dim n) { return floor_div(max(n, 0) * (max(n, 0) + 1), 2); };
  const auto unclipped = [&](Dim shift) { return triangular(rows + shift) - triangular(shift); };
  const Dim shift = max(min(offset, columns), -rows);
  return unclipped(shift) - unclipped(shift - columns);
}

void tril_indices(Op& op) {
  const int64_t rows = op.attr("rows").integer();
  const int64_t columns = op.attr("cols").integer();
  const int64_t offset = op.attr("offset").integer(0);
  // The kernel counts one full row even in a matrix that has none.
  const Dim count = lower_triangle_size(op, rows == 0 && offset >= columns ? 1 : rows, columns, offset);
  op.set_output(0, {2, count}, paddle::dtype_or(op, DType::int64));
}

// The upper triangle is the lower one of the transpose.
void triu_indices(Op& op) {
  const Dim count =
      lower_triangle_size(op, op.attr("col").integer(), op.attr("row").integer(), -Dim(op.attr("offset").integer(0)));
  op.set_output(0, {2, count}, paddle::dtype_or(op, DType::int64));
}

void seed(Op& op) { op.set_output(0, {1}, DType::int32); }

// A tensor that comes from outside. A negative size is known only then.
void set_received(Op& op, const char* shape_name) {
  Shape shape;
  for (const int64_t size : op.attr(shape_name).integers()) shape.push_back(size < 0 ? unknown_size() : Dim(size));
  op.set_output(0, shape, float_by_default(op));
}

void recv_v2(Op& op) {
  if (op.attr("dynamic_shape").flag(false)) return op.set_output(0, Value::unranked(float_by_default(op)));
  set_received(op, "out_shape");
}

// The reader makes the model's inputs of these ops, so the rules see only those that are nested.
void data(Op& op) { set_received(op, "shape"); }
void feed(Op& op) { op.set_output(0, Value::unknown()); }

}  // namespace

void add_rules(Registry& registry) {
  paddle::add_with_twins(registry, {"full"}, full);
  paddle::add(registry, {"full_with_tensor"}, full_with_tensor);
  paddle::add(registry, {"full_int_array"}, full_int_array);
  paddle::add_with_twins(registry, {"assign_value"}, assign_value);
  paddle::add(registry, {"empty", "gaussian", "truncated_gaussian_random", "uniform"}, unknown_contents);
  paddle::add(registry, {"randint"}, randint);
  paddle::add(registry, {"randperm"}, randperm);
  paddle::add(registry, {"arange"}, arange);
  paddle::add(registry, {"range_v2"}, range_v2);
  paddle::add(registry, {"linspace"}, linspace);
  paddle::add(registry, {"logspace"}, logspace);
  paddle::add(registry, {"eye"}, eye);
  paddle::add(registry, {"tril_indices"}, tril_indices);
  paddle::add(registry, {"triu_indices"}, triu_indices);
  paddle::add(registry, {"seed"}, seed);
  paddle::add(registry, {"recv_v2"}, recv_v2);
  paddle::add(registry, {"data"}, data);
  paddle::add(registry, {"feed"}, feed);
}

}  // namespace symshape::nullary_creation
