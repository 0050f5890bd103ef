// The host's functions for arithmetic on floats, and the elements that cross the ABI.
#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "core/abi/host_table.hpp"
#include "core/abi/op_call.hpp"
#include "core/base/limits.hpp"
#include "core/infer/declared.hpp"
#include "core/infer/plain_integers.hpp"

namespace symshape::core {
namespace {

// By SYMSHAPE_FLOAT_*, up to SYMSHAPE_FLOAT_NEAR.
constexpr std::array kFloatSteps{RealOp::from_integer, RealOp::add,  RealOp::subtract, RealOp::multiply, RealOp::divide,
                                 RealOp::min,          RealOp::max,  RealOp::negate,   RealOp::abs,      RealOp::sqrt,
                                 RealOp::floor,        RealOp::ceil, RealOp::trunc,    RealOp::round,    RealOp::near};
static_assert(kFloatSteps.size() == SYMSHAPE_FLOAT_NEAR + 1);

// One call of compute_float. Each of its methods throws Unrepresentable where the result cannot be known.
class FloatStep {
 public:
  FloatStep(symshape_op& op, symshape_dtype dtype) : op_(op), algebra_(op.algebra()), dtype_(dtype) {}

  Element converted(const Element& x) {
    if (const std::optional<double> number = constant(x); number && dtype_ != SYMSHAPE_FLOAT16) {
      // Past 2^53 a detour through float64 would round twice.
      const bool is_direct = x.kind == SYMSHAPE_ELEMENT_INTEGER && dtype_ != SYMSHAPE_FLOAT64;
      return real_element(algebra_, narrowed(is_direct ? static_cast<float>(algebra_.value(x.value)) : *number));
    }
    return is_infinite_or_nan(x) ? x : kept(narrowed(formula(x)));
  }

  Element computed(RealOp step, const Element& a, const std::optional<Element>& b) {
    const std::optional<double> left = constant(a), right = constant(b.value_or(a));
    if (step == RealOp::min || step == RealOp::max) {
      if (std::isnan(left.value_or(0)) || std::isnan(right.value_or(0))) return {};
      if (is_no_bound(step, right) && !left) return a;
      if (is_no_bound(step, left) && !right) return *b;
    }
    if (left && right && dtype_ != SYMSHAPE_FLOAT16 && step != RealOp::near) {
      return real_element(algebra_, narrowed(real_value(step, narrowed(*left), narrowed(*right))));
    }
    const Expr result = b ? algebra_.real(step, operand(a), operand(*b)) : algebra_.real(step, operand(a));
    if (dtype_ != SYMSHAPE_FLOAT16) return kept(step == RealOp::near ? result : narrowed(result));
    return kept(algebra_.real(RealOp::maybe_float16, algebra_.real(RealOp::to_float32, result)));
  }

  Element integer(RealOp rounding, const Element& x) {
    if (x.kind == SYMSHAPE_ELEMENT_INTEGER) return x;
    if (x.kind == SYMSHAPE_ELEMENT_REAL) return {SYMSHAPE_ELEMENT_INTEGER, algebra_.rounded(rounding, formula(x))};
    return {SYMSHAPE_ELEMENT_INTEGER, sized(to_integer(op_.context(), op_.site().node, rounding, x.value))};
  }

  Element plain(const Element& x) {
    if (x.kind != SYMSHAPE_ELEMENT_FLOAT) return x;
    if (algebra_.sole_symbol(x.value) == Algebra::kNoSymbol) {
      const RealRange range = real_range(algebra_, x.value, {});
      return range.lower == range.upper ? real_element(algebra_, range.lower) : x;
    }
    const std::optional<Expr> whole = whole_value(op_.context(), op_.site().node, x.value);
    return whole ? Element{SYMSHAPE_ELEMENT_INTEGER, sized(*whole)} : x;
  }

  Element chosen(Cond condition, const Element& if_true, const Element& if_false) {
    return kept(algebra_.real_select(condition, formula(if_true), formula(if_false)));
  }

 private:
  [[nodiscard]] std::optional<double> constant(const Element& x) const {
    if (x.kind == SYMSHAPE_ELEMENT_REAL) return x.real;
    const std::optional<int64_t> whole =
        x.kind == SYMSHAPE_ELEMENT_INTEGER ? algebra_.as_constant(x.value) : std::nullopt;
    return whole ? std::optional(static_cast<double>(*whole)) : std::nullopt;
  }
  static bool is_infinite_or_nan(const Element& x) { return x.kind == SYMSHAPE_ELEMENT_REAL && !std::isfinite(x.real); }
  [[nodiscard]] bool is_no_bound(RealOp step, std::optional<double> bound) const {
    return (step == RealOp::min ? 1 : -1) * bound.value_or(0) >= (dtype_ == SYMSHAPE_FLOAT64 ? DBL_MAX : FLT_MAX);
  }

  Expr formula(const Element& x) {
    if (x.kind == SYMSHAPE_ELEMENT_REAL) return algebra_.real_constant(x.real);
    return x.kind == SYMSHAPE_ELEMENT_INTEGER ? algebra_.real(RealOp::from_integer, x.value) : x.value;
  }

  // ONNX Runtime does float16's arithmetic in float32, and drops the rounding between two ops or keeps it by what else
  // reads that value. Other runtimes always keep it.
  Expr operand(const Element& x) {
    if (const std::optional<double> number = constant(x)) return algebra_.real_constant(narrowed(*number));
    const Expr e = x.kind == SYMSHAPE_ELEMENT_INTEGER ? narrowed(formula(x)) : formula(x);
    const bool may_be_dropped = dtype_ == SYMSHAPE_FLOAT16 && algebra_.is_step(e, RealOp::to_float16);
    return may_be_dropped ? algebra_.real(RealOp::maybe_float16, algebra_.operands(e)[0]) : e;
  }

  // Runtimes convert to the 16-bit types by way of float32.
  template <class Number, class Step>
  Number narrowed(Number number, Step step) {
    if (dtype_ == SYMSHAPE_FLOAT64) return number;
    number = step(RealOp::to_float32, number);
    if (dtype_ == SYMSHAPE_FLOAT32) return number;
    return step(dtype_ == SYMSHAPE_FLOAT16 ? RealOp::to_float16 : RealOp::to_bfloat16, number);
  }
  double narrowed(double number) {
    return narrowed(number, [](RealOp step, double x) { return real_value(step, x); });
  }
  Expr narrowed(Expr e) {
    return narrowed(e, [this](RealOp step, Expr x) { return algebra_.real(step, x); });
  }

  [[nodiscard]] Expr sized(Expr e) const {
    if (algebra_.written_size(e) > kMaxFormulaSize) throw Unrepresentable();
    return e;
  }
  Element kept(Expr e) { return float_element(algebra_, sized(e)); }

  symshape_op& op_;
  Algebra& algebra_;
  symshape_dtype dtype_;
};

template <class Compute>
Element unless_unrepresentable(Compute compute) {
  try {
    return compute();
  } catch (const Unrepresentable&) {
    return {};
  }
}

Element float_result(symshape_op& op, int32_t operation, symshape_dtype dtype, const symshape_element* first,
                     const symshape_element* second) {
  if (operation < 0 || operation > SYMSHAPE_FLOAT_PLAIN) {
    op.misuse("asked for the unknown operation " + std::to_string(operation));
  }
  const bool is_binary = operation >= SYMSHAPE_FLOAT_ADD && operation <= SYMSHAPE_FLOAT_MAX;
  const Element a = op.from(op.given(first));
  const std::optional<Element> b = is_binary ? std::optional(op.from(op.given(second))) : std::nullopt;
  if (a.kind == SYMSHAPE_ELEMENT_UNKNOWN || b.value_or(a).kind == SYMSHAPE_ELEMENT_UNKNOWN) return {};

  FloatStep step(op, dtype);
  if (operation == SYMSHAPE_FLOAT_PLAIN) return step.plain(a);
  if (dtype == SYMSHAPE_INT64 && operation >= SYMSHAPE_FLOAT_FLOOR && operation <= SYMSHAPE_FLOAT_ROUND) {
    return step.integer(kFloatSteps[operation], a);
  }
  if (dtype != SYMSHAPE_FLOAT16 && dtype != SYMSHAPE_BFLOAT16 && dtype != SYMSHAPE_FLOAT32 &&
      dtype != SYMSHAPE_FLOAT64) {
    return {};
  }
  return operation == SYMSHAPE_FLOAT_CONVERT ? step.converted(a) : step.computed(kFloatSteps[operation], a, b);
}

symshape_outcome compute_float(symshape_op* op, int32_t operation, symshape_dtype dtype, const symshape_element* a,
                               const symshape_element* b, symshape_element* result) {
  return with_op(op, [&] {
    op->given(result) =
        op->to_element(unless_unrepresentable([&] { return float_result(*op, operation, dtype, a, b); }));
  });
}

symshape_outcome select_float(symshape_op* op, symshape_cond test, const symshape_element* if_true,
                              const symshape_element* if_false, symshape_element* result) {
  return with_op(op, [&] {
    const Cond condition = op->context().solver().simplify(op->from(test));
    const Element a = op->from(op->given(if_true)), b = op->from(op->given(if_false));
    op->given(result) = op->to_element(unless_unrepresentable([&] {
      if (condition == kTrue || condition == kFalse) return condition == kTrue ? a : b;
      const bool is_known = a.kind != SYMSHAPE_ELEMENT_UNKNOWN && b.kind != SYMSHAPE_ELEMENT_UNKNOWN;
      return is_known ? FloatStep(*op, SYMSHAPE_FLOAT64).chosen(condition, a, b) : Element{};
    }));
  });
}

// Version 1 has three shapes of float that depend on sizes: a whole number, a quotient and a product.
symshape_element for_version_1(symshape_op& op, const Element& element) {
  const Element plain = FloatStep(op, SYMSHAPE_FLOAT64).plain(element);
  if (plain.kind != SYMSHAPE_ELEMENT_FLOAT) return op.to_element(plain);
  if (const std::optional<IntegerQuotient> parts = as_quotient(op.context(), op.site().node, element.value)) {
    return {SYMSHAPE_ELEMENT_QUOTIENT, op.to_dim(parts->dividend), op.to_dim(parts->divisor), 0};
  }
  const std::optional<Scaling> scaling = op.algebra().as_scaling(element.value);
  if (!scaling || !scaling->in_float32) return {};
  return {SYMSHAPE_ELEMENT_PRODUCT, op.to_dim(scaling->size), {}, scaling->scale};
}

}  // namespace

void add_float_functions(symshape_host& table) {
  table.compute_float = compute_float;
  table.select_float = select_float;
}

}  // namespace symshape::core

symshape::core::Element symshape_op::from(const symshape_element& element, symshape_dtype dtype) {
  using namespace symshape::core;
  const auto as_float = [&](symshape_dim size) { return algebra().real(RealOp::from_integer, from(size)); };
  switch (element.kind) {
    case SYMSHAPE_ELEMENT_UNKNOWN: return {};
    case SYMSHAPE_ELEMENT_INTEGER: return {SYMSHAPE_ELEMENT_INTEGER, from(element.value)};
    case SYMSHAPE_ELEMENT_REAL: return real_element(algebra(), element.real);
    case SYMSHAPE_ELEMENT_QUOTIENT:
      return unless_unrepresentable([&] {
        const Expr quotient = algebra().real(RealOp::divide, as_float(element.value), as_float(element.divisor));
        return float_element(algebra(),
                             dtype == SYMSHAPE_FLOAT64 ? quotient : algebra().real(RealOp::to_float32, quotient));
      });
    case SYMSHAPE_ELEMENT_PRODUCT:
      return unless_unrepresentable([&] {
        const Scaling scaling{from(element.value), real_value(RealOp::to_float32, element.real), true};
        return float_element(algebra(), algebra().product_of(scaling));
      });
    case SYMSHAPE_ELEMENT_FLOAT: {
      const Expr e{id_in(element.value.handle, algebra().count())};
      if (!is_real(algebra().kind(e))) misuse("passed a dimension or a condition as a float");
      return {SYMSHAPE_ELEMENT_FLOAT, e};
    }
    default: misuse("passed the unknown element kind " + std::to_string(element.kind));
  }
}

symshape_element symshape_op::to_element(const symshape::core::Element& element) {
  const uint32_t abi_version = alias() != nullptr ? alias()->abi_version : rule_.pack->descriptor->abi_version;
  if (element.kind == SYMSHAPE_ELEMENT_FLOAT && abi_version == 1) {
    try {
      return symshape::core::for_version_1(*this, element);
    } catch (const symshape::core::Unrepresentable&) {
      return {};
    }
  }
  const bool has_formula = element.kind == SYMSHAPE_ELEMENT_INTEGER || element.kind == SYMSHAPE_ELEMENT_FLOAT;
  return {element.kind, has_formula ? to_dim(element.value) : symshape_dim{}, {}, element.real};
}
