// Builds expressions in their normal form, which uses no facts: a sorted integer polynomial over atoms.
#pragma once

#include <array>
#include <bit>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/algebra/expr.hpp"
#include "core/algebra/real.hpp"
#include "core/base/arena.hpp"
#include "core/base/intern_table.hpp"
#include "core/base/small_vector.hpp"

namespace symshape::core {

// Thrown where a coefficient would overflow 64 bits, a product would have too many terms, or a constant operation is
// undefined. The caller falls back on knowing less.
struct Unrepresentable : std::exception {};

struct Term {
  Expr monomial;
  int64_t coefficient;
};

// Any integer expression, seen as constant + the sum of its terms, which are sorted by monomial.
struct Linear {  // NOLINT(bugprone-exception-escape): moving a SmallVector allocates nothing
  int64_t constant = 0;
  SmallVector<Term> terms;
};

// size * scale, taken in float32 or float64: what scale32 and scale64 truncate.
struct Scaling {
  Expr size;
  double scale;
  bool in_float32;
};

class Algebra {
 public:
  static constexpr SymbolId kNoSymbol = UINT32_MAX;
  static constexpr SymbolId kManySymbols = UINT32_MAX - 1;

  Algebra();
  // A copy keeps the original's handles valid, and grows on its own. That is how a constant analysis is queried.
  Algebra(const Algebra& other);
  Algebra& operator=(const Algebra&) = delete;
  ~Algebra() = default;

  [[nodiscard]] size_t count() const { return nodes_.size(); }
  [[nodiscard]] Kind kind(Expr e) const { return nodes_[e.id].kind; }
  [[nodiscard]] int64_t value(Expr e) const { return nodes_[e.id].value; }
  // These spans stay valid as the algebra grows.
  [[nodiscard]] std::span<const Expr> operands(Expr e) const { return {nodes_[e.id].operands, nodes_[e.id].count}; }
  [[nodiscard]] std::span<const int64_t> coefficients(Expr sum) const {
    return {nodes_[sum.id].coefficients, nodes_[sum.id].count};
  }
  [[nodiscard]] std::optional<int64_t> as_constant(Expr e) const {
    return kind(e) == Kind::constant ? std::optional(value(e)) : std::nullopt;
  }
  [[nodiscard]] std::optional<double> as_real_constant(Expr e) const {
    return kind(e) == Kind::real_constant ? std::optional(std::bit_cast<double>(value(e))) : std::nullopt;
  }
  // Of a `real` or a `rounded`.
  [[nodiscard]] RealOp real_op(Expr e) const { return static_cast<RealOp>(value(e)); }
  [[nodiscard]] bool is_step(Expr e, RealOp op) const { return kind(e) == Kind::real && real_op(e) == op; }
  [[nodiscard]] std::optional<Scaling> as_scaling(Expr number) const;
  // The divisor, if `e` is a floor division by a constant. It is at least 2.
  [[nodiscard]] std::optional<int64_t> constant_divisor(Expr e) const {
    return kind(e) == Kind::floor_div ? as_constant(operands(e)[1]) : std::nullopt;
  }
  [[nodiscard]] Linear linear(Expr e) const;
  // How many operators and operands it has when written out. Saturates.
  [[nodiscard]] uint32_t written_size(Expr e) const { return nodes_[e.id].written_size; }
  // The one symbol that it mentions, or kNoSymbol or kManySymbols.
  [[nodiscard]] SymbolId sole_symbol(Expr e) const { return nodes_[e.id].sole_symbol; }
  // Whether it mentions a symbol that no input determines.
  [[nodiscard]] bool is_open(Expr e) const { return nodes_[e.id].open; }
  // Whether it can be undefined.
  [[nodiscard]] bool is_partial(Expr e) const { return nodes_[e.id].partial; }
  // Sorted, each once.
  [[nodiscard]] std::vector<SymbolId> symbols_in(Expr e) const;

  Expr constant(int64_t number) {
    if (number < kFirstPreset || number > kLastPreset) return intern(Kind::constant, number, {});
    return {static_cast<uint32_t>(number - kFirstPreset) + kTrue.id + 1};
  }
  // `open` counts only the first time.
  Expr symbol(SymbolId id, bool open = false);
  // The terms may be any integer expressions, in any order.
  Expr sum(int64_t constant, std::span<const Term> terms);
  Expr add(Expr a, Expr b);
  Expr add(Expr a, int64_t b);
  Expr subtract(Expr a, Expr b);
  Expr multiply(Expr a, Expr b);
  Expr multiply(Expr a, int64_t b);
  Expr floor_div(Expr a, Expr b);
  Expr floor_div(Expr a, int64_t b);
  Expr mod(Expr a, Expr b);
  Expr min(Expr a, Expr b);
  Expr max(Expr a, Expr b);
  Expr broadcast(Expr a, Expr b);
  Expr select(Cond condition, Expr if_true, Expr if_false);

  Expr real_constant(double number);
  Expr real(RealOp op, Expr a);
  Expr real(RealOp op, Expr a, Expr b);
  Expr real_select(Cond condition, Expr if_true, Expr if_false);
  Expr product_of(Scaling scaling);
  // These give integers. The rounding is floor, ceil, trunc or round.
  Expr rounded(RealOp rounding, Expr number);
  Expr scaled(Scaling scaling) { return rounded(RealOp::trunc, product_of(scaling)); }
  Expr divide(RealOp rounding, Expr a, Expr b);  // of integers, exactly
  Expr isqrt(Expr number);

  Cond equal(Expr a, Expr b);
  Cond not_equal(Expr a, Expr b) { return negate(equal(a, b)); }
  Cond at_least(Expr a, Expr b);
  Cond less(Expr a, Expr b) { return negate(at_least(a, b)); }
  Cond is_zero(Expr e);
  Cond is_nonnegative(Expr e);
  Cond broadcastable(std::span<const Expr> sizes);
  Cond negate(Cond condition);
  Cond all(std::span<const Cond> conditions);
  Cond any(std::span<const Cond> conditions);
  Cond both(Cond a, Cond b);
  Cond either(Cond a, Cond b);

  // The normal form of `e` with other operands.
  Expr rebuild(Expr e, std::span<const Expr> new_operands);
  // Likewise, where `e` belongs to another algebra and the operands to this one.
  Expr rebuild(const Algebra& source, Expr e, std::span<const Expr> new_operands);
  // `e` with every occurrence of `from` replaced.
  Expr substitute(Expr e, Expr from, Expr to);

 private:
  // The commonest constants follow the two truths, so they need no look-up.
  static constexpr int64_t kFirstPreset = -2;
  static constexpr int64_t kLastPreset = 32;

  struct Node {
    int64_t value;
    const Expr* operands;
    const int64_t* coefficients;
    uint32_t count;
    uint32_t written_size;
    SymbolId sole_symbol;
    Kind kind;
    bool open;
    bool partial;
  };

  // Rules and the solver build the same few conditions again and again, so the latest of each hash is kept.
  enum class Builder : uint32_t { none, equal, at_least, is_zero, is_nonnegative, negate, both, either, floor_div };
  struct Built {
    Builder by = Builder::none;
    Expr a, b, result;
  };
  template <class Build>
  Expr remembered(Builder by, Expr a, Expr b, Build build) {
    Built& place = built_[mix_hash(uint64_t{a.id} << 32U | b.id, static_cast<uint64_t>(by) << 28U) % built_.size()];
    if (place.by != by || place.a != a || place.b != b) place = {by, a, b, build()};
    return place.result;
  }
  Cond normal_is_zero(Expr e);
  Cond normal_is_nonnegative(Expr e);
  Cond opposite_of(Cond condition);

  Expr intern(Kind kind, int64_t value, std::span<const Expr> operands, std::span<const int64_t> coefficients = {});
  Expr from_sorted(int64_t offset, std::span<const Term> terms);
  Expr from_sorted(const Linear& linear) { return from_sorted(linear.constant, span_of(linear.terms)); }
  Expr multiply_monomials(Expr a, Expr b);
  std::optional<Expr> merge_nested_floor(const Linear& dividend, int64_t divisor);
  std::optional<Expr> divide_extremum(const Linear& dividend, int64_t divisor);
  [[nodiscard]] bool is_clamp(const Linear& form) const;
  Expr extremum(Kind which, std::span<const Expr> candidates);
  std::vector<Expr> sizes_other_than_one(std::span<const Expr> sizes);
  Expr broadcast(std::span<const Expr> sizes);
  std::optional<Cond> compare_select(Kind test, const Linear& e);
  std::optional<Cond> compare_rounded(const Linear& nonnegative);
  std::optional<Cond> factor_alternatives(std::span<const Cond> alternatives);
  Cond junction(Kind which, std::span<const Cond> conditions);

  std::vector<Node> nodes_;
  InternTable table_;
  std::vector<std::shared_ptr<Arena>> arenas_;  // only the last is written to; the rest came with a copy
  // Working space for the hottest calls.
  std::array<Built, 512> built_{};
  std::vector<Term> spare_terms_;
  std::vector<Expr> spare_monomials_;
  std::vector<int64_t> spare_coefficients_;
};

}  // namespace symshape::core
