// Functions of one tensor that exporters use to compute sizes, and the views of complex numbers.
#include <cmath>

#include "common/bitwise.hpp"
#include "common/complex.hpp"
#include "common/paddle.hpp"
#include "common/paddle_numbers.hpp"
#include "common/pointwise.hpp"

namespace symshape::unary_arithmetic {
namespace {

using numeric::Rounding;

void cast(Op& op) { pointwise::set_cast(op, op.attr("dtype").dtype()); }

// The factor and the bias are converted to x's dtype first, so an integer times 0.5 is 0.
void scale(Op& op) {
  const Value x = op.input(0);
  if (!x.has_elements() && !is_integer(x.dtype())) return op.set_output(0, x.like());
  const DType dtype = x.dtype();
  const Element factor = paddle::scalar_argument(op, 1, "scale", dtype);
  const Element bias = numeric::held_real(op.attr("bias").real(0), dtype);
  const bool bias_last = op.attr("bias_after_scale").flag(true);
  const auto with = [&](const Value& a, pointwise::BinaryFunction function, const Element& number) {
    return pointwise::combine(op, a, pointwise::with_elements({}, dtype, {number}), function, dtype);
  };
  op.set_output(0, bias_last ? with(with(x, numeric::multiply, factor), numeric::add, bias)
                             : with(with(x, numeric::add, bias), numeric::multiply, factor));
}

// x combined with an attribute, which the kernel converts to x's dtype.
void with_attribute(Op& op, pointwise::BinaryFunction function, double attribute) {
  const Value x = op.input(0);
  const Element other = numeric::held_real(attribute, x.dtype());
  op.set_output(0, pointwise::map(x, x.dtype(), [&](const Element& base) { return function(base, other, x.dtype()); }));
}

void pow(Op& op) { with_attribute(op, numeric::power, op.attr("y").real(1)); }

void increment(Op& op) {
  with_attribute(op, numeric::add, op.attr("value").real(1));
  op.require(product(op.input(0).shape()) == 1, "x must have one element");
}

void clip(Op& op) {
  const Value x = op.input(0);
  const Element low = paddle::scalar_argument(op, 1, "min", x.dtype());
  const Element high = paddle::scalar_argument(op, 2, "max", x.dtype());
  if (const std::optional<Cond> crossed = numeric::is_less(high, low)) op.require(!*crossed, "min must not exceed max");
  op.set_output(0, pointwise::clip(x, low, high));
}

// Only for what is whole or constant.
Element round_half_away(const Element& x, DType /*dtype*/) {
  if (x.integer()) return x;
  return x.constant() ? Element::real(std::round(*x.constant())) : Element();
}

void round(Op& op) {
  if (op.attr("decimals").integer(0) != 0) return pointwise::same_shape(op);
  if (op.input(0).has_elements() && paddle::written_before(op, 3, 1)) return pointwise::unary<round_half_away>(op);
  pointwise::unary<numeric::round_element<Rounding::half_to_even>>(op);
}

void to_real(Op& op) { op.set_output(0, op.input(0).like(real_dtype(op.input(0).dtype()))); }

void abs(Op& op) { is_complex(op.input(0).dtype()) ? to_real(op) : pointwise::unary<numeric::absolute>(op); }

void as_real(Op& op) {
  const DType dtype = real_dtype(op.input(0).dtype());
  op.set_output(0, Value::unranked(dtype));
  op.set_output(0, op.input(0).shape() + Shape{2}, dtype);
}

void as_complex(Op& op) {
  const DType dtype = complex_dtype(op.input(0).dtype());
  op.set_output(0, Value::unranked(dtype));
  const Shape x = op.input(0).with_rank_at_least(1);
  op.require(x[-1] == 2, "the last size must be 2");
  op.set_output(0, x.without(-1), dtype);
}

}  // namespace

void add_rules(Registry& registry) {
  using pointwise::unary;
  paddle::add_with_twins(registry, {"cast"}, cast);
  paddle::add_with_twins(registry, {"scale", "scale_sr"}, scale);
  paddle::add_with_twins(registry, {"pow"}, pow);
  paddle::add_with_twins(registry, {"increment"}, increment);
  paddle::add_with_twins(registry, {"clip"}, clip);
  paddle::add_with_twins(registry, {"abs"}, abs);
  paddle::add(registry, {"sign"}, unary<numeric::sign>);
  paddle::add_with_twins(registry, {"relu"}, unary<numeric::relu>);
  paddle::add_with_twins(registry, {"square", "square_sr"}, unary<numeric::square>);
  paddle::add_with_twins(registry, {"sqrt", "sqrt_sr"}, unary<numeric::square_root>);
  paddle::add_with_twins(registry, {"reciprocal"}, unary<numeric::reciprocal>);
  paddle::add_with_twins(registry, {"floor"}, unary<numeric::round_element<Rounding::down>>);
  paddle::add_with_twins(registry, {"ceil"}, unary<numeric::round_element<Rounding::up>>);
  paddle::add_with_twins(registry, {"trunc"}, unary<numeric::round_element<Rounding::toward_zero>>);
  paddle::add_with_twins(registry, {"round", "rint"}, round);
  paddle::add_with_twins(registry, {"logical_not"}, pointwise::logical_not);
  paddle::add_with_twins(registry, {"bitwise_not"}, unary<numeric::bitwise_not>);
  paddle::add(registry, {"real", "imag", "angle"}, to_real);
  paddle::add(registry, {"as_real"}, as_real);
  paddle::add(registry, {"as_complex"}, as_complex);
}

}  // namespace symshape::unary_arithmetic
