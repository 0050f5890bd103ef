// Ops that work element by element, on whole tensors: their shapes, and their elements where those are tracked.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/comparison.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::pointwise {

using UnaryFunction = Element (*)(const Element&, DType);
using BinaryFunction = Element (*)(const Element&, const Element&, DType);

// A tensor with whatever is known of its elements.
inline Value with_elements(const Shape& shape, DType dtype, const Elements& elements) {
  const auto is_known = [](const Element& element) { return element.kind() != Element::Kind::unknown; };
  if (std::none_of(elements.begin(), elements.end(), is_known)) return Value::tensor(shape, dtype);
  return Value::tensor(shape, dtype, elements);
}

// x's shape, with `function` of each element.
template <class Function>
Value map(const Value& x, DType dtype, Function function) {
  if (!x.has_elements() || !x.has_rank()) return x.like(dtype);
  Elements elements = x.fill() ? Elements{*x.fill()} : x.elements().value_or(Elements());
  for (Element& element : elements) element = function(element);
  return with_elements(x.shape(), dtype, elements);
}

inline Value cast(const Value& x, DType dtype) {
  if (x.is_tensor() && x.dtype() == dtype) return x.derived(By::cast, {x});
  const auto convert = [&](const Element& element) {
    return is_float(x.dtype()) ? numeric::cast_float(element, dtype) : numeric::cast(element, dtype);
  };
  return map(x, dtype, convert).derived(By::cast, {x});
}

// A tensor of the sizes that a vector, or a list of scalars, holds.
inline Value filled(const Value& sizes, DType dtype, const Element& element) {
  if (sizes.is_list() ? !sizes.has_items() : !sizes.like().small_size()) return Value::unranked(dtype);
  return with_elements(sizes.integers(), dtype, {element});
}

inline Value filled_like(const Value& x, DType dtype, const Element& element) {
  return x.has_rank() ? with_elements(x.shape(), dtype, {element}) : x.like(dtype);
}

// Whether broadcasting plainly leaves `large` as it is. Most ops of a network are like this, so it allocates nothing.
inline bool absorbs(const Value& large, const Value& small) {
  const int64_t offset = large.raw().rank - small.raw().rank;
  if (!small.has_rank() || offset < 0) return false;
  for (int64_t axis = 0; axis < small.raw().rank; ++axis) {
    const Dim size(small.raw().dims[axis]);
    if (!size.is(1) && !size.is(Dim(large.raw().dims[axis + offset]))) return false;
  }
  return true;
}

// The tensor that two broadcast to, without elements.
inline Value broadcast_like(Op& op, const Value& a, const Value& b, DType dtype) {
  if (absorbs(a, b)) return a.like(dtype);
  if (absorbs(b, a)) return b.like(dtype);
  if (a.has_rank() && b.has_rank()) return Value::tensor(broadcast(op, a.shape(), b.shape()), dtype);
  const Value left = a.like(dtype);
  const Value right = b.like(dtype);
  return left.has_rank() ? right : left;
}

// x's elements, repeated as broadcasting to the small tensor `result` repeats them.
inline Elements stretched(const Value& x, const Value& result) {
  const int64_t count = *result.small_size();
  if (!x.has_elements() || x.fill() || count == 0) return Elements::filled(count, x.fill().value_or(Element()));
  Elements source = *x.elements();
  if (source.size() == count) return source;
  const Shape from = x.shape();
  const Shape to = result.shape();
  Elements elements;
  elements.reserve(count);
  for (int64_t index = 0; index < count; ++index) {
    int64_t position = 0;
    int64_t stride = 1;
    int64_t rest = index;
    for (int64_t axis = -1; axis >= -from.size(); --axis) {
      position += rest % *from[axis].constant() * stride;
      stride *= *from[axis].constant();
      rest /= *to[axis].constant();
    }
    elements.push_back(source[position]);
  }
  return elements;
}

// `result`, with `function` of the elements that the operands broadcast to each of its places.
template <class Function, class... Operands>
Value zip(const Value& result, Function function, const Operands&... operands) {
  if (!result.has_rank() || !(operands.has_elements() || ...)) return result;
  if (((operands.fill() || !operands.has_elements()) && ...)) {
    const Element element = function(operands.fill().value_or(Element())...);
    return element.kind() == Element::Kind::unknown ? result : filled_like(result, result.dtype(), element);
  }
  if (!result.small_size()) return result;
  const auto combine = [&](const auto&... columns) {
    Elements elements = Elements::filled(*result.small_size(), Element());
    for (int64_t index = 0; index < elements.size(); ++index) elements[index] = function(columns[index]...);
    return elements;
  };
  return with_elements(result.shape(), result.dtype(), combine(stretched(operands, result)...));
}

inline DType common_dtype(const Value& a, const Value& b) {
  return a.dtype() == DType::unknown ? b.dtype() : a.dtype();
}

// `result`, as what `function` makes of a's and b's elements, where the host can bound that.
inline Value derived_by(BinaryFunction function, const Value& result, const Value& a, const Value& b) {
  using numeric::Rounding;
  static constexpr std::pair<BinaryFunction, By> kWays[] = {{numeric::add, By::add},
                                                            {numeric::subtract, By::subtract},
                                                            {numeric::multiply, By::multiply},
                                                            {numeric::divide, By::divide},
                                                            {numeric::minimum, By::min},
                                                            {numeric::maximum, By::max},
                                                            {numeric::less, By::less},
                                                            {numeric::whole_quotient<Rounding::down>, By::floor_divide},
                                                            {numeric::remainder<Rounding::down>, By::modulo}};
  for (const auto& [known, way] : kWays) {
    if (function == known) return result.derived(way, {a, b});
  }
  if (!is_integer(a.dtype())) return result;
  if (function == numeric::greater) return result.derived(By::less, {b, a});
  if (function == numeric::whole_quotient<Rounding::toward_zero>) return result.derived(By::divide, {a, b});
  if (function == numeric::remainder<Rounding::toward_zero>) {
    // It is the magnitudes' remainder, with a's sign.
    const Value rest =
        result.like().derived(By::modulo, {a.like().derived(By::abs, {a}), b.like().derived(By::abs, {b})});
    const Value is_negative = a.like(DType::boolean).derived(By::less, {a, Value::tensor({}, a.dtype(), {Dim(0)})});
    return result.derived(By::select, {is_negative, result.like().derived(By::negate, {rest}), rest});
  }
  if (function != numeric::less_equal && function != numeric::greater_equal) return result;
  const bool swaps = function == numeric::less_equal;
  return result.derived(By::logical_not, {result.like().derived(By::less, {swaps ? b : a, swaps ? a : b})});
}

inline Value derived_by(UnaryFunction function, const Value& result, const Value& x) {
  using numeric::Rounding;
  static constexpr std::pair<UnaryFunction, By> kWays[] = {{numeric::negate, By::negate},
                                                           {numeric::absolute, By::abs},
                                                           {numeric::round_element<Rounding::down>, By::floor},
                                                           {numeric::round_element<Rounding::up>, By::ceil}};
  for (const auto& [known, way] : kWays) {
    if (function == known) return result.derived(way, {x});
  }
  if (function != numeric::relu || !is_integer(x.dtype())) return result;
  return result.derived(By::max, {x, Value::tensor({}, x.dtype(), {Dim(0)})});
}

// Broadcasts two tensors of one dtype. A null function leaves the elements unknown.
inline Value combine(Op& op, const Value& a, const Value& b, BinaryFunction function, DType result_dtype) {
  const Value result = broadcast_like(op, a, b, result_dtype);
  const DType dtype = common_dtype(a, b);
  // Arithmetic on a float says nothing until both sides are known.
  if (function == nullptr) return result;
  if (is_float(dtype) && !(a.has_elements() && b.has_elements())) return derived_by(function, result, a, b);
  const auto apply = [&](const Element& left, const Element& right) { return function(left, right, dtype); };
  return derived_by(function, zip(result, apply, a, b), a, b);
}

inline Element choose(const Element& flag, const Element& if_true, const Element& if_false) {
  return numeric::choose(numeric::truth(flag), if_true, if_false);
}

// `result`, with the elements of one of two tensors at each place.
inline Value where(const Value& result, const Value& flags, const Value& if_true, const Value& if_false) {
  return zip(result, choose, flags, if_true, if_false).derived(By::select, {flags, if_true, if_false});
}

// An integer bound that exporters write in place of none is guarded, and so kept out of the formula.
inline Value clip(const Value& x, const std::optional<Element>& low, const std::optional<Element>& high) {
  constexpr int64_t kNoBound = INT32_MAX;
  const DType dtype = x.dtype();
  const int64_t least = low ? numeric::whole_constant(*low).value_or(0) : 0;
  const int64_t most = high ? numeric::whole_constant(*high).value_or(0) : 0;
  const Value result = map(x, dtype, [&](Element element) {
    const auto is_within = [&](int64_t lower, int64_t upper) {
      return element.kind() == Element::Kind::integer && guard(element.value(), lower, upper);
    };
    if (low && !(least <= -kNoBound && is_within(least, INT64_MAX))) element = numeric::maximum(element, *low, dtype);
    if (!high || (most >= kNoBound && is_within(INT64_MIN, most))) return element;
    return numeric::minimum(element, *high, dtype);
  });
  if (!x.has_rank()) return result;
  const Value raised = low ? x.like().derived(By::max, {x, Value::tensor({}, dtype, {*low})}) : x;
  return high ? result.derived(By::min, {raised, Value::tensor({}, dtype, {*high})})
              : result.derived(By::reshape, {raised});
}

// x without its elements, once y is required to have the same shape. Either one's rank will do.
inline Value like_both(Op& op, const Value& x, const Value& y, DType dtype, const char* message) {
  const Value left = x.like(dtype);
  const Value right = y.like(dtype);
  if (!x.has_rank() || !y.has_rank()) return x.has_rank() ? left : right;
  require_same_shape(op, x.shape(), y.shape(), message);
  return left;
}

inline Dim element_count(const Value& x) { return x.like().has_rank() ? product(x.shape()) : unknown_size(); }

// The element of an operand that must have just one, whatever its rank.
inline Element sole_element(Op& op, const Value& x, const char* message) {
  if (x.like().has_rank()) op.require(product(x.shape()) == 1, message);
  return x.scalar();
}

// Rules, for the tables of both frameworks.

inline void size(Op& op) { op.set_output(0, Value::tensor({}, DType::int64, {element_count(op.input(0))})); }

inline void set_cast(Op& op, DType dtype) { op.set_output(0, cast(op.input(0), dtype)); }

inline void same_shape(Op& op) { op.set_output(0, op.input(0).like()); }

template <UnaryFunction function>
void unary(Op& op) {
  const Value x = op.input(0);
  const auto apply = [&](const Element& element) { return function(element, x.dtype()); };
  op.set_output(0, derived_by(function, map(x, x.dtype(), apply), x));
}

inline void logarithm(Op& op) { op.set_output(0, op.input(0).like().derived(By::log, {op.input(0)})); }

// A test of floats, such as isnan, which gives `of_numbers` for those that are known to be finite.
template <bool of_numbers>
void predicate(Op& op) {
  const auto test = [](const Element& x) {
    return x.integer() || std::isfinite(x.constant().value_or(NAN)) ? Element(Dim(of_numbers ? 1 : 0)) : Element();
  };
  op.set_output(0, map(op.input(0), DType::boolean, test));
}

inline void logical_not(Op& op) {
  const auto invert = [](const Element& element) { return numeric::logical_not(element, DType::boolean); };
  op.set_output(0, map(op.input(0), DType::boolean, invert).derived(By::logical_not, {op.input(0)}));
}

template <BinaryFunction function>
void binary(Op& op) {
  const Value a = op.input(0);
  const Value b = op.input(1);
  op.set_output(0, combine(op, a, b, function, common_dtype(a, b)));
}

inline void add(Op& op) { binary<numeric::add>(op); }
inline void subtract(Op& op) { binary<numeric::subtract>(op); }
inline void multiply(Op& op) { binary<numeric::multiply>(op); }

template <BinaryFunction function>
void comparison(Op& op) {
  op.set_output(0, combine(op, op.input(0), op.input(1), function, DType::boolean));
}

inline Cond has_no_elements(const Value& x) { return x.has_rank() ? product(x.shape()) == 0 : false; }

// Kernels refuse to divide an integer by zero, and a divisor cancels only once it is known to be nonzero.
inline void require_divisor(Op& op, const Value& b, Cond unchecked) {
  if (!is_integer(b.dtype())) return;
  bool is_known = true;
  for (const Element& divisor : b.fill() ? Elements{*b.fill()} : b.elements().value_or(Elements{Element()})) {
    is_known &= divisor.integer().has_value();
    if (divisor.integer())
      op.require(divisor.value() != 0 || unchecked || has_no_elements(b), "an integer divisor must not be 0");
  }
  // A negative one would do too, so bounds can prove it but never refute it.
  if (!is_known) op.require_indices(b.like().derived(By::pick, {b}), 1, INT64_MAX, unchecked);
}

template <BinaryFunction function>
void division(Op& op) {
  require_divisor(op, op.input(1), has_no_elements(op.input(0)));
  binary<function>(op);
}

// x's shape, with its last axis cut in two: a gate and what it lets through.
inline void set_gated_half(Op& op, const Value& x) {
  op.set_output(0, Value::unranked(x.dtype()));
  const Shape shape = x.with_rank_at_least(1);
  op.require(shape[-1] % 2 == 0, "the last size must be even, to split into a gate and a value");
  op.set_output(0, shape.with(-1, floor_div(shape[-1], 2)), x.dtype());
}

// The gate and the value are two tensors, or the halves of one.
inline void gated_unit(Op& op) {
  const Value gate = op.input(0);
  if (!op.input(1).present()) return set_gated_half(op, gate);
  op.set_output(0, like_both(op, gate, op.input(1), gate.dtype(), "the gate and the value must have the same shape"));
}

}  // namespace symshape::pointwise
