// Arithmetic, comparison, logic and casts: the element-by-element ops that exporters use to compute sizes.
#include "common/bitwise.hpp"
#include "common/grid.hpp"
#include "common/pointwise.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_arithmetic {
namespace {

using numeric::Rounding;

// The input may be an empty optional.
void identity(Op& op) {
  op.require(op.input_count() >= 1, "input 0 is missing");
  op.set_output(0, moving::copied(op.input(0)));
}

void cast(Op& op) { pointwise::set_cast(op, op.attr("to").dtype()); }
void cast_like(Op& op) { pointwise::set_cast(op, op.input(1).dtype()); }

void bit_cast(Op& op) {
  const DType to = op.attr("to").dtype();
  const DType from = op.input(0).dtype();
  if (from != DType::unknown && to != DType::unknown) {
    op.require(traits(from).bits == traits(to).bits, "both types must have the same width");
  }
  op.set_output(0, op.input(0).like(to));
}

// The exponent may have another dtype, and is not converted.
void pow(Op& op) {
  const Value base = op.input(0);
  const Value result = pointwise::broadcast_like(op, base, op.input(1), base.dtype());
  const auto raise = [&](const Element& x, const Element& y) { return numeric::power(x, y, base.dtype()); };
  op.set_output(0, base.has_elements() ? pointwise::zip(result, raise, base, op.input(1)) : result);
}

// ONNX Runtime looks at the divisor even if there is nothing to divide.
void mod(Op& op) {
  pointwise::require_divisor(op, op.input(1), false);
  if (onnx::strict_flag(op, "fmod")) return pointwise::binary<numeric::remainder<Rounding::toward_zero>>(op);
  pointwise::binary<numeric::remainder<Rounding::down>>(op);
}

void bit_shift(Op& op) {
  const std::string_view direction = op.attr("direction").text();
  op.require(direction == "LEFT" || direction == "RIGHT", "direction must be LEFT or RIGHT");
  direction == "LEFT" ? pointwise::binary<numeric::shift_left>(op) : pointwise::binary<numeric::shift_right>(op);
}

template <pointwise::BinaryFunction function>
void variadic(Op& op) {
  Value total = op.input(0).is_tensor() ? moving::copied(op.input(0)) : op.input(0).like();
  for (const Value& next : op.inputs(1)) {
    const DType dtype = pointwise::common_dtype(total, next);
    if (op.version() < 8) pointwise::like_both(op, total, next, dtype, "before opset 8, all shapes must be equal");
    total = pointwise::combine(op, total, next, function, dtype);
  }
  op.set_output(0, total);
}

void where(Op& op) {
  const Value condition = op.input(0);
  const Value x = op.input(1);
  const Value y = op.input(2);
  const DType dtype = pointwise::common_dtype(x, y);
  const Value result = pointwise::broadcast_like(op, pointwise::broadcast_like(op, condition, x, dtype), y, dtype);
  op.set_output(0, pointwise::where(result, condition, x, y));
}

std::optional<Element> clip_bound(Op& op, int64_t index, const char* name) {
  if (op.input(index).present()) return onnx::scalar_input(op, index, "min and max must be scalars");
  if (op.version() >= 11 || !op.attr(name).present()) return std::nullopt;
  return numeric::held_real(op.attr(name).real(), op.input(0).dtype());
}

void clip(Op& op) {
  const std::optional<Element> low = clip_bound(op, 1, "min");
  op.set_output(0, pointwise::clip(op.input(0), low, clip_bound(op, 2, "max")));
}

}  // namespace

void add_rules(Registry& registry) {
  using pointwise::binary, pointwise::comparison, pointwise::unary;
  registry.add({"ai.onnx.MemcpyFromHost", "ai.onnx.MemcpyToHost"}, identity);
  registry.add("ai.onnx.Identity", moving::view<identity>);
  registry.add("ai.onnx.Cast", cast);
  registry.add("ai.onnx.CastLike", cast_like);
  registry.add("ai.onnx.BitCast", bit_cast);
  registry.add("ai.onnx.Neg", unary<numeric::negate>);
  registry.add("ai.onnx.Abs", unary<numeric::absolute>);
  registry.add("ai.onnx.Sign", unary<numeric::sign>);
  registry.add("ai.onnx.Relu", unary<numeric::relu>);
  registry.add("ai.onnx.Sqrt", unary<numeric::square_root>);
  registry.add("ai.onnx.Log", pointwise::logarithm);
  registry.add("ai.onnx.Reciprocal", unary<numeric::reciprocal>);
  registry.add("ai.onnx.Floor", unary<numeric::round_element<Rounding::down>>);
  registry.add("ai.onnx.Ceil", unary<numeric::round_element<Rounding::up>>);
  registry.add("ai.onnx.Round", unary<numeric::round_element<Rounding::half_to_even>>);
  registry.add("ai.onnx.Not", pointwise::logical_not);
  registry.add("ai.onnx.BitwiseNot", unary<numeric::bitwise_not>);
  registry.add("ai.onnx.Add", pointwise::add);
  registry.add("ai.onnx.Sub", pointwise::subtract);
  registry.add("ai.onnx.Mul", pointwise::multiply);
  registry.add("ai.onnx.Div", pointwise::division<numeric::divide>);
  registry.add("ai.onnx.Mod", mod);
  registry.add("ai.onnx.Pow", pow);
  registry.add("ai.onnx.BitwiseAnd", binary<numeric::bitwise_and>);
  registry.add("ai.onnx.BitwiseOr", binary<numeric::bitwise_or>);
  registry.add("ai.onnx.BitwiseXor", binary<numeric::bitwise_xor>);
  registry.add("ai.onnx.BitShift", bit_shift);
  // ONNX Runtime broadcasts PRelu's slope both ways; the standard, only to the input.
  registry.add({"ai.onnx.PRelu", "com.microsoft.ComplexMul", "com.microsoft.ComplexMulConj"}, binary<nullptr>);
  registry.add("ai.onnx.Equal", comparison<numeric::equal>);
  registry.add("ai.onnx.Less", comparison<numeric::less>);
  registry.add("ai.onnx.LessOrEqual", comparison<numeric::less_equal>);
  registry.add("ai.onnx.Greater", comparison<numeric::greater>);
  registry.add("ai.onnx.GreaterOrEqual", comparison<numeric::greater_equal>);
  registry.add("ai.onnx.And", comparison<numeric::logical_and>);
  registry.add("ai.onnx.Or", comparison<numeric::logical_or>);
  registry.add("ai.onnx.Xor", comparison<numeric::logical_xor>);
  registry.add("ai.onnx.Min", variadic<numeric::minimum>);
  registry.add("ai.onnx.Max", variadic<numeric::maximum>);
  registry.add("ai.onnx.Sum", variadic<numeric::add>);
  registry.add("ai.onnx.Mean", variadic<nullptr>);
  registry.add("ai.onnx.Where", where);
  registry.add("ai.onnx.Clip", clip);
}

}  // namespace symshape::onnx_arithmetic
