#include "host/rule_files/evaluator.hpp"

#include <algorithm>
#include <iterator>
#include <span>

namespace symshape::host::rule_files {
namespace {

class Evaluator {
  using Expr = core::Expr;
  using Kind = core::Kind;
  using RealOp = core::RealOp;

 public:
  Evaluator(const Signature& signature, const Bindings& bindings)
      : algebra_(*signature.algebra), mentions_(signature.mentions), bindings_(bindings) {}

  // Apart from what was evaluated before.
  template <class T>
  Evaluated<T> alone(T (Evaluator::*evaluate)(Expr), Expr e) {
    const Cond outer = std::exchange(is_defined_, true);
    const T value = (this->*evaluate)(e);
    return {value, std::exchange(is_defined_, outer), bad_index_, is_lost_};
  }

  Dim size(Expr e) {
    const std::span<const Expr> operands = algebra_.operands(e);
    switch (algebra_.kind(e)) {
      case Kind::constant: return algebra_.value(e);
      case Kind::symbol: return mentioned(mentions_[algebra_.value(e)]);
      case Kind::sum: {
        Dim sum = algebra_.value(e);
        for (size_t i = 0; i < operands.size(); ++i) sum += algebra_.coefficients(e)[i] * size(operands[i]);
        return sum;
      }
      case Kind::product: return folded(operands, [](Dim a, Dim b) { return a * b; });
      case Kind::floor_div:
        return folded(operands, [this](Dim a, Dim b) { return need(b != 0) ? floor_div(a, b) : a; });
      case Kind::min: return folded(operands, [](Dim a, Dim b) { return min(a, b); });
      case Kind::max: return folded(operands, [](Dim a, Dim b) { return max(a, b); });
      case Kind::broadcast: return broadcast_of(e);
      case Kind::select:
        return chosen(operands, &Evaluator::size, [](Cond test, Dim a, Dim b) { return select(test, a, b); });
      case Kind::rounded: return rounded(float_step(algebra_.real_op(e)), real(operands[0]));
      case SYMSHAPE_REAL_KINDS:
      case SYMSHAPE_CONDITION_KINDS: break;
    }
    core::unreachable_kind();
  }

  Cond condition(Expr e) {
    const std::span<const Expr> operands = algebra_.operands(e);
    switch (algebra_.kind(e)) {
      case Kind::truth: return e == core::kTrue;
      case Kind::is_zero: return size(operands[0]) == 0;
      case Kind::is_nonzero: return size(operands[0]) != 0;
      case Kind::is_nonnegative: return size(operands[0]) >= 0;
      case Kind::all: return !any_is(false, operands);
      case Kind::any: return any_is(true, operands);
      case Kind::broadcastable: return can_broadcast(operands);
      case Kind::not_broadcastable: return !can_broadcast(operands);
      case SYMSHAPE_NUMBER_KINDS: break;
    }
    core::unreachable_kind();
  }

  Cond known_parts(Expr e) {
    if (has_values(e)) return condition(e);
    if (algebra_.kind(e) != Kind::all) return true;
    std::vector<Expr> known;
    std::ranges::copy_if(algebra_.operands(e), std::back_inserter(known),
                         [this](Expr part) { return has_values(part); });
    return !any_is(false, known);
  }

 private:
  [[nodiscard]] bool has_values(Expr e) const {
    if (algebra_.kind(e) == Kind::symbol) return bindings_[mentions_[algebra_.value(e)].variable].has_value();
    return std::ranges::all_of(algebra_.operands(e), [this](Expr operand) { return has_values(operand); });
  }

  static bool is_always(Cond test, bool truth) { return test.raw().handle == Cond(truth).raw().handle; }

  // False if it fails at every size, when what needs it must not be computed.
  bool need(Cond test) {
    if (!is_always(test, true)) is_defined_ = is_defined_ && test;
    return !is_always(test, false);
  }

  Dim mentioned(const Mention& mention) {
    const Shape& items = bindings_[mention.variable].value();
    if (mention.form == Mention::Form::product) return product(items);
    if (mention.form == Mention::Form::length) return items.size();
    if (need(mention.index >= -items.size() && mention.index < items.size())) return items[mention.index];
    if (bad_index_ == nullptr) bad_index_ = &mention;
    return 0;
  }

  template <class Join>
  Dim folded(std::span<const Expr> operands, Join join) {
    Dim result = size(operands[0]);
    for (const Expr next : operands.subspan(1)) result = join(result, size(next));
    return result;
  }

  std::pair<Dim, Cond> broadcast_and_need(std::span<const Expr> operands) {
    Cond fits = true;
    const Dim result = folded(operands, [&](Dim a, Dim b) {
      fits = fits && broadcastable(a, b);
      return is_always(fits, false) ? a : detail::compute(SYMSHAPE_BROADCAST, a, b);
    });
    return {result, fits};
  }
  Cond can_broadcast(std::span<const Expr> operands) { return broadcast_and_need(operands).second; }
  Dim broadcast_of(Expr e) {
    const auto [result, fits] = broadcast_and_need(algebra_.operands(e));
    need(fits);
    return result;
  }

  // Only the side that is taken need be defined.
  template <class T, class Select>
  T chosen(std::span<const Expr> operands, T (Evaluator::*evaluate)(Expr), Select select_of) {
    const Cond test = condition(operands[0]);
    if (is_always(test, true) || is_always(test, false))
      return (this->*evaluate)(operands[is_always(test, true) ? 1 : 2]);
    const Evaluated<T> if_true = alone(evaluate, operands[1]), if_false = alone(evaluate, operands[2]);
    need((!test || if_true.is_defined) && (test || if_false.is_defined));
    return select_of(test, if_true.value, if_false.value);
  }

  // One operand that settles it makes up for others that are undefined.
  Cond any_is(bool truth, std::span<const Expr> operands) {
    Cond found = false, all_defined = true;
    for (const Expr operand : operands) {
      const Evaluated<Cond> each = alone(&Evaluator::condition, operand);
      found = found || (each.is_defined && (truth ? each.value : !each.value));
      all_defined = all_defined && each.is_defined;
    }
    need(all_defined || found);
    return found;
  }

  Dim rounded(int32_t step, const Element& number) {
    const std::optional<Dim> whole = compute_float(step, DType::int64, number).integer();
    is_lost_ |= !whole;
    return whole.value_or(0);
  }

  // The ABI compares only integers.
  Cond is_negative(const Element& number) {
    if (const std::optional<double> constant = number.constant()) return *constant < 0;
    return rounded(SYMSHAPE_FLOAT_FLOOR, number) < 0;
  }
  Cond is_positive(const Element& number) {
    if (const std::optional<double> constant = number.constant()) return *constant > 0;
    return rounded(SYMSHAPE_FLOAT_CEIL, number) > 0;
  }

  Element real(Expr e) {
    if (const std::optional<double> number = algebra_.as_real_constant(e)) return Element::real(*number);
    const std::span<const Expr> operands = algebra_.operands(e);
    const RealOp step = algebra_.real_op(e);
    if (step == RealOp::select) return chosen(operands, &Evaluator::real, select_float);
    const Element first = step == RealOp::from_integer ? Element(size(operands[0])) : real(operands[0]);
    const DType dtype = step == RealOp::to_bfloat16  ? DType::bfloat16
                        : step == RealOp::to_float16 ? DType::float16
                        : step == RealOp::to_float32 ? DType::float32
                                                     : DType::float64;
    const Element second = operands.size() > 1 ? real(operands[1]) : Element();
    if (step == RealOp::divide && !need(is_negative(second) || is_positive(second))) return first;
    if (step == RealOp::sqrt && !need(!is_negative(first))) return first;
    return compute_float(float_step(step), dtype, first, second);
  }

  static int32_t float_step(RealOp step) {
    switch (step) {
      case RealOp::from_integer:
      case RealOp::to_bfloat16:
      case RealOp::to_float16:
      case RealOp::to_float32: return SYMSHAPE_FLOAT_CONVERT;
      case RealOp::add: return SYMSHAPE_FLOAT_ADD;
      case RealOp::subtract: return SYMSHAPE_FLOAT_SUBTRACT;
      case RealOp::multiply: return SYMSHAPE_FLOAT_MULTIPLY;
      case RealOp::divide: return SYMSHAPE_FLOAT_DIVIDE;
      case RealOp::min: return SYMSHAPE_FLOAT_MIN;
      case RealOp::max: return SYMSHAPE_FLOAT_MAX;
      case RealOp::negate: return SYMSHAPE_FLOAT_NEGATE;
      case RealOp::abs: return SYMSHAPE_FLOAT_ABS;
      case RealOp::sqrt: return SYMSHAPE_FLOAT_SQRT;
      case RealOp::floor: return SYMSHAPE_FLOAT_FLOOR;
      case RealOp::ceil: return SYMSHAPE_FLOAT_CEIL;
      case RealOp::trunc: return SYMSHAPE_FLOAT_TRUNC;
      case RealOp::round: return SYMSHAPE_FLOAT_ROUND;
      case RealOp::select:
      case RealOp::maybe_float16:
      case RealOp::near: break;  // no formula spells these as steps
    }
    core::unreachable_kind();
  }

  const core::Algebra& algebra_;
  const std::vector<Mention>& mentions_;
  const Bindings& bindings_;
  Cond is_defined_ = true;
  const Mention* bad_index_ = nullptr;
  bool is_lost_ = false;
};

}  // namespace

Evaluated<Dim> evaluate_size(const Signature& signature, const Bindings& bindings, const Formula& formula) {
  return Evaluator(signature, bindings).alone(&Evaluator::size, formula.expr);
}

Evaluated<Cond> evaluate_condition(const Signature& signature, const Bindings& bindings, const Formula& formula) {
  return Evaluator(signature, bindings).alone(&Evaluator::known_parts, formula.expr);
}

}  // namespace symshape::host::rule_files
