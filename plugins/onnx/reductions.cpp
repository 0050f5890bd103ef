// Totals and norms over axes, and running totals along one.
#include "common/reduction.hpp"
#include "common/selection.hpp"
#include "common/small_tensors.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_reductions {
namespace {

using reduction::Fold;

// The axes moved from an attribute to an input in opset 13 or 18, and no op has both.
Value reduced(Op& op, Fold fold, const Value& x) {
  const Value operand = onnx::vector_input(op, 1);
  const bool keep = onnx::is_one(op, "keepdims", true);
  const std::optional<Integers> axes =
      operand.present() ? reduction::constant_axes(operand) : op.attr("axes").integers({});
  if (!axes) return reduction::reduce_unknown_axes(op, x, operand, keep);
  if (axes->empty() && !onnx::is_one(op, "noop_with_empty_axes")) return reduction::reduce_all(op, fold, x, keep);
  if (!x.has_rank()) return x.like();
  // ONNX Runtime lets a scalar through, whatever the axes.
  return reduction::reduce(op, fold, x, x.rank() == 0 ? Integers() : *axes, keep);
}

template <Fold fold>
void reduce(Op& op) {
  op.set_output(0, reduction::with_extreme(op, fold, reduced(op, fold, op.input(0))));
}

void reduce_sum_integer(Op& op) {
  const DType dtype = op.input(0).dtype() == DType::uint8 ? DType::uint32 : DType::int32;
  op.set_output(0, reduced(op, Fold::other, op.input(0).like(dtype)));
}

void arg_extreme(Op& op) {
  op.set_output(0, op.input(0).like(DType::int64));
  const Shape x = op.input(0).shape();
  if (x.empty()) return;
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), x.size());
  op.require(x[axis] >= 1 || product(x.without(axis)) == 0, "the axis must not be empty");
  const Value result = Value::tensor(reduce_axes(op, x, {axis}, onnx::is_one(op, "keepdims", true)), DType::int64);
  const small_tensors::Order order{op.name().ends_with("Max"), op.attr("select_last_index").flag(false)
                                                                   ? small_tensors::Ties::later
                                                                   : small_tensors::Ties::earlier};
  op.set_output(
      0, moving::positions_on(small_tensors::arg_extreme(op.input(0), axis, order, result), op.input(0), x[axis]));
}

template <Fold fold>
void running_total(Op& op) {
  const Value x = op.input(0);
  const std::optional<int64_t> axis =
      numeric::whole_constant(onnx::scalar_input(op, 1, "the axis must have one element"));
  op.set_output(0, x.like());
  op.require(x.rank() >= 1, "the input must have rank at least 1");
  if (!axis) return doubt_axes(op, op.input(1));
  const reduction::Direction direction{onnx::strict_flag(op, "exclusive"), onnx::strict_flag(op, "reverse")};
  reduction::set_scan(op, fold, x, normalize_axis(op, *axis, x.rank()), direction);
}

void log_cum_sum_exp(Op& op) {
  pointwise::same_shape(op);
  normalize_axis(op, op.attr("axis").integer(0), op.input(0).rank());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.ReduceSum", reduce<Fold::sum>);
  registry.add("ai.onnx.ReduceProd", reduce<Fold::product>);
  registry.add("ai.onnx.ReduceMin", reduce<Fold::min>);
  registry.add("ai.onnx.ReduceMax", reduce<Fold::max>);
  registry.add("ai.onnx.ReduceMean", reduce<Fold::mean>);
  registry.add({"ai.onnx.ReduceL1", "ai.onnx.ReduceL2", "ai.onnx.ReduceLogSum", "ai.onnx.ReduceLogSumExp",
                "ai.onnx.ReduceSumSquare"},
               reduce<Fold::other>);
  registry.add("com.microsoft.ReduceSumInteger", reduce_sum_integer);
  registry.add({"ai.onnx.ArgMax", "ai.onnx.ArgMin"}, arg_extreme);
  registry.add("ai.onnx.CumSum", running_total<Fold::sum>);
  registry.add("ai.onnx.CumProd", running_total<Fold::product>);
  registry.add("ai.onnx.LogCumSumExp", log_cum_sum_exp);
}

}  // namespace symshape::onnx_reductions
