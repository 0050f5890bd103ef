// Dimensions and conditions. One rule serves constants and symbols, since both are a Dim.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "symshape/pack/call.hpp"

namespace symshape {

// A condition on sizes. It never converts to bool: require it, select on it, or ask whether it is proved.
class Cond {
 public:
  template <class Bool, std::enable_if_t<std::is_same_v<Bool, bool>, int> = 0>
  Cond(Bool truth) : raw_{truth ? 1U : 0U} {}
  explicit Cond(symshape_cond raw) : raw_(raw) {}

  [[nodiscard]] symshape_cond raw() const { return raw_; }
  // Whether the facts so far show that it holds, or that it fails. Often neither.
  [[nodiscard]] bool proved() const { return truth() == SYMSHAPE_PROVED; }
  [[nodiscard]] bool refuted() const { return truth() == SYMSHAPE_REFUTED; }

  friend Cond operator&&(Cond a, Cond b) { return connect(SYMSHAPE_AND, a, b); }
  friend Cond operator||(Cond a, Cond b) { return connect(SYMSHAPE_OR, a, b); }
  friend Cond operator!(Cond a) { return connect(SYMSHAPE_NOT, a, a); }

  template <class Unused = void>
  explicit operator bool() const {
    static_assert(detail::kNever<Unused>,
                  "a comparison of sizes is not a bool: write select(x[0] == 1, a, b), op.require(x[0] == 1, why), or "
                  "if ((x[0] == 1).proved())");
    return false;
  }
  // Without these, that conversion would make the built-in operators as good a match.
  template <class Bool, std::enable_if_t<std::is_same_v<Bool, bool>, int> = 0>
  friend Cond operator&&(Cond a, Bool b) {
    return a && Cond(b);
  }
  template <class Bool, std::enable_if_t<std::is_same_v<Bool, bool>, int> = 0>
  friend Cond operator&&(Bool a, Cond b) {
    return Cond(a) && b;
  }
  template <class Bool, std::enable_if_t<std::is_same_v<Bool, bool>, int> = 0>
  friend Cond operator||(Cond a, Bool b) {
    return a || Cond(b);
  }
  template <class Bool, std::enable_if_t<std::is_same_v<Bool, bool>, int> = 0>
  friend Cond operator||(Bool a, Cond b) {
    return Cond(a) || b;
  }

 private:
  [[nodiscard]] int32_t truth() const {
    if (raw_.handle <= 1) return static_cast<int32_t>(raw_.handle);
    return detail::ask_host<int32_t>(&symshape_host::decide, raw_);
  }
  static Cond connect(int32_t connective, Cond a, Cond b) {
    return Cond(detail::ask_host<symshape_cond>(&symshape_host::connect, connective, a.raw_, b.raw_));
  }

  symshape_cond raw_;
};

// Inclusive. INT64_MIN and INT64_MAX mean that there is no bound.
struct Bounds {
  int64_t lower;
  int64_t upper;
};

// An integer formula of the input sizes. It lasts until the rule returns.
class Dim {
 public:
  Dim() = default;
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer> && !std::is_same_v<Integer, bool>, int> = 0>
  Dim(Integer constant) : raw_{static_cast<int64_t>(constant), 0} {}
  template <class Real, std::enable_if_t<std::is_floating_point_v<Real>, int> = 0>
  Dim(Real /*unused*/) {
    static_assert(detail::kNever<Real>,
                  "a size does not mix with floats: write scale32(x[0], 1.5F) or scale64(x[0], 1.5), as the kernel "
                  "rounds, or floor_div(x[0] * 3, 2)");
  }
  explicit Dim(symshape_dim raw) : raw_(raw) {}

  [[nodiscard]] symshape_dim raw() const { return raw_; }
  [[nodiscard]] std::optional<int64_t> constant() const {
    return raw_.handle == 0 ? std::optional<int64_t>(raw_.constant) : std::nullopt;
  }
  // Whether the two are written alike. That implies equality, but equal sizes may be written differently.
  [[nodiscard]] bool is(Dim other) const {
    return raw_.handle == other.raw_.handle && (raw_.handle != 0 || raw_.constant == other.raw_.constant);
  }
  [[nodiscard]] Bounds bounds() const {
    Bounds bounds{raw_.constant, raw_.constant};
    if (raw_.handle != 0) detail::call_host(&symshape_host::get_bounds, raw_, &bounds.lower, &bounds.upper);
    return bounds;
  }

 private:
  symshape_dim raw_{0, 0};
};

namespace detail {

inline bool both_constant(Dim a, Dim b) { return (a.raw().handle | b.raw().handle) == 0; }

inline Dim compute(int32_t operation, Dim a, Dim b) {
  return Dim(ask_host<symshape_dim>(&symshape_host::compute, operation, a.raw(), b.raw()));
}

inline Cond compare(int32_t relation, Dim a, Dim b) {
  return Cond(ask_host<symshape_cond>(&symshape_host::compare, relation, a.raw(), b.raw()));
}

}  // namespace detail

inline Dim operator+(Dim a, Dim b) {
  int64_t sum = 0;
  if (detail::both_constant(a, b) && !__builtin_add_overflow(a.raw().constant, b.raw().constant, &sum)) return sum;
  return b.is(0) ? a : detail::compute(SYMSHAPE_ADD, a, b);
}
inline Dim operator-(Dim a, Dim b) {
  int64_t rest = 0;
  if (detail::both_constant(a, b) && !__builtin_sub_overflow(a.raw().constant, b.raw().constant, &rest)) return rest;
  return b.is(0) ? a : detail::compute(SYMSHAPE_SUBTRACT, a, b);
}
inline Dim operator*(Dim a, Dim b) {
  int64_t product = 0;
  if (detail::both_constant(a, b) && !__builtin_mul_overflow(a.raw().constant, b.raw().constant, &product)) {
    return product;
  }
  if (a.is(1)) return b;
  return b.is(1) ? a : detail::compute(SYMSHAPE_MULTIPLY, a, b);
}
inline Dim operator-(Dim a) { return 0 - a; }
inline Dim& operator+=(Dim& a, Dim b) { return a = a + b; }
inline Dim& operator-=(Dim& a, Dim b) { return a = a - b; }
inline Dim& operator*=(Dim& a, Dim b) { return a = a * b; }

inline Cond operator==(Dim a, Dim b) {
  if (a.is(b)) return true;
  return detail::both_constant(a, b) ? Cond(false) : detail::compare(SYMSHAPE_EQUAL, a, b);
}
inline Cond operator!=(Dim a, Dim b) {
  return detail::both_constant(a, b) ? Cond(!a.is(b)) : detail::compare(SYMSHAPE_NOT_EQUAL, a, b);
}
inline Cond operator<(Dim a, Dim b) {
  return detail::both_constant(a, b) ? Cond(a.raw().constant < b.raw().constant) : detail::compare(SYMSHAPE_LESS, a, b);
}
inline Cond operator<=(Dim a, Dim b) {
  if (detail::both_constant(a, b)) return a.raw().constant <= b.raw().constant;
  return detail::compare(SYMSHAPE_LESS_EQUAL, a, b);
}
inline Cond operator>(Dim a, Dim b) { return b < a; }
inline Cond operator>=(Dim a, Dim b) { return b <= a; }

inline Dim min(Dim a, Dim b) { return detail::compute(SYMSHAPE_MIN, a, b); }
inline Dim max(Dim a, Dim b) { return detail::compute(SYMSHAPE_MAX, a, b); }

inline Dim select(Cond condition, Dim if_true, Dim if_false) {
  if (condition.raw().handle <= 1) return condition.raw().handle == 1 ? if_true : if_false;
  return Dim(detail::ask_host<symshape_dim>(&symshape_host::select, condition.raw(), if_true.raw(), if_false.raw()));
}

// These do not compile, so that each rule names its rounding.
template <class Unused = void>
Dim operator/(Dim a, Dim /*unused*/) {
  static_assert(detail::kNever<Unused>,
                "a division of sizes must name its rounding: write floor_div(x[0], 2), ceil_div(x[0], 2) or "
                "trunc_div(x[0], 2)");
  return a;
}
template <class Unused = void>
Dim& operator/=(Dim& a, Dim b) {
  return a = operator/<Unused>(a, b);
}

// A constant divisor of 0 rejects the op; require a symbolic one to be nonzero first.
inline Dim floor_div(Dim a, Dim b) { return b.is(1) ? a : detail::compute(SYMSHAPE_FLOOR_DIVIDE, a, b); }
inline Dim ceil_div(Dim a, Dim b) { return (b > 0).proved() ? floor_div(a + b - 1, b) : -floor_div(-a, b); }
// Rounds toward zero, as C does.
inline Dim trunc_div(Dim a, Dim b) {
  const Cond same_sign = (a >= 0 && b >= 0) || (a <= 0 && b <= 0);
  return same_sign.proved() ? floor_div(a, b) : select(same_sign, floor_div(a, b), ceil_div(a, b));
}
// Has the divisor's sign, as in Python.
inline Dim operator%(Dim a, Dim b) { return a - b * floor_div(a, b); }

// size * scale, taken in float32 and truncated. It becomes integer arithmetic where that is exact.
inline Dim scale32(Dim size, float scale) {
  return Dim(detail::ask_host<symshape_dim>(&symshape_host::scale32, size.raw(), scale));
}

// Whether the rule may go on as if `number` were in the range, for arithmetic that wraps or rounds outside it. If so,
// that becomes a guard: no request past it gets a firm answer from the formulas. It is refused where ordinary sizes
// would leave the range.
inline bool guard(Dim number, int64_t lower, int64_t upper) {
  if (number.constant()) return lower <= *number.constant() && *number.constant() <= upper;
  return detail::ask_host<int32_t>(&symshape_host::guard, number.raw(), lower, upper) != 0;
}

// A limit such that the condition is `counter < limit`, for counting a loop's turns. `counter` is an unknown_size(),
// and the limit mentions only open sizes that were made before it.
inline std::optional<Dim> find_limit(Cond condition, Dim counter) {
  int32_t found = 0;
  symshape_dim limit{};
  detail::call_host(&symshape_host::find_limit, condition.raw(), counter.raw(), &found, &limit);
  return found != 0 ? std::optional(Dim(limit)) : std::nullopt;
}

// Equal, or one of them is 1.
inline Cond broadcastable(Dim a, Dim b) { return detail::compare(SYMSHAPE_BROADCASTABLE, a, b); }

}  // namespace symshape
