// Ops that pick elements by their values.
#include "common/selection.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_selection {
namespace {

using namespace moving;

void top_k(Op& op) {
  const Value x = op.input(0);
  set_values_and_indices(op, Value::unranked(x.dtype()));
  const Shape shape = x.shape();
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(-1), shape.size());
  const Dim k = op.version() < 10 ? op.attr("k").integer() : onnx::vector_input(op, 1).integer();
  op.require(k >= 0 && k <= shape[axis], "k must not be negative or larger than the axis");
  const small_tensors::Order order{onnx::is_one(op, "largest", true)};
  set_values_and_indices(op, x, axis, k, onnx::is_one(op, "sorted", true) ? std::optional(order) : std::nullopt);
}

// ONNX Runtime treats a scalar as a vector of one, where the standard gives it no coordinates.
void non_zero(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, nonzero_coordinates(x.has_rank() && x.rank() == 0 ? flattened(x) : x, 0));
}

// The shorter of the condition and the axis decides how much is looked at.
Value compress(Op& op, const Value& data) {
  const Value x = op.attr("axis").present() ? data : flattened(data);
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), x.rank());
  const Value mask = flattened(op.input(1));
  return selected(x, axis, select_nonzero(mask, min(x.shape()[axis], mask.shape()[0])));
}

void unique(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  for (const int64_t i : {1, 2, 3}) op.set_optional_output(i, Value::unranked(DType::int64));
  const Attribute axis = op.attr("axis");
  const Distinct result =
      distinct_values(op, op.input(0), axis.present() ? std::optional(axis.integer()) : std::nullopt, DType::int64);
  op.set_output(0, result.values);
  op.set_optional_output(1, result.firsts);
  op.set_optional_output(2, result.inverse);
  op.set_optional_output(3, result.counts);
  if (axis.present()) onnx::doubt_if_empty(op, op.input(0).shape().without(axis.integer()));
}

void microsoft_unique(Op& op) {
  const Value x = op.input(0);
  const Distinct result = distinct_values(op, Value::tensor(x.with_rank(1), x.dtype()), 0, DType::int64);
  op.set_output(0, result.values);
  op.set_optional_output(1, result.inverse);
  op.set_optional_output(2, result.counts);
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.TopK", top_k);
  registry.add("ai.onnx.NonZero", non_zero);
  registry.add("ai.onnx.Compress", rule<compress>);
  registry.add("ai.onnx.Unique", unique);
  registry.add("com.microsoft.Unique", microsoft_unique);
}

}  // namespace symshape::onnx_selection
