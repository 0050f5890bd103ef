#include "core/algebra/printer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/algebra/exact.hpp"
#include "core/algebra/polynomial.hpp"

namespace symshape::core {

// The normal form suits comparing, not reading. This tries the spellings that undo it, and takes the shortest.
class Writer {
 public:
  using Binding = Printer::Binding;
  using Written = Printer::Written;

  explicit Writer(Printer& printer) : printer_(printer), algebra_(printer.algebra_) {}

  Written write(Expr e) {
    const std::span<const Expr> parts = algebra_.operands(e);
    switch (algebra_.kind(e)) {
      case Kind::constant: return number(algebra_.value(e));
      case Kind::symbol: return {printer_.names_[algebra_.value(e)], Binding::atom};
      case Kind::sum:
      case Kind::product: return arithmetic(e);
      case Kind::floor_div: return division(printer_.written(parts[0]), " // ", printer_.written(parts[1]));
      case Kind::min: return call("min", parts);
      case Kind::max: return call("max", parts);
      case Kind::broadcast: return call("broadcast", parts);
      case Kind::select: return choice(parts);
      case Kind::rounded: return rounded(e);
      case Kind::real_constant: return real_number(*algebra_.as_real_constant(e));
      case Kind::real: return real(e);
      case Kind::truth: return {e == kTrue ? "True" : "False", Binding::atom};
      case Kind::all:
      case Kind::any: return junction(e);
      case Kind::broadcastable: return call("broadcastable", parts);
      case Kind::not_broadcastable: return {"not " + call("broadcastable", parts).text, Binding::negation};
      case Kind::is_zero:
      case Kind::is_nonzero:
      case Kind::is_nonnegative: return {comparison(e).text(), Binding::comparison};
    }
    unreachable_kind();
  }

 private:
  // In a polynomial, a floor division's id with this bit stands for its remainder.
  static constexpr uint32_t kRemainder = 1U << 31U;

  struct Comparison {
    std::string left;
    std::string_view relation;
    std::string right;
    std::optional<int64_t> limit;  // the right side, if it is constant
    [[nodiscard]] std::string text() const { return left + " " + std::string(relation) + " " + right; }
  };

  static Written number(int64_t value) { return {std::to_string(value), value < 0 ? Binding::sum : Binding::atom}; }
  static std::string within(const Written& written, Binding least) {
    return written.binding < least ? "(" + written.text + ")" : written.text;
  }
  static Written division(const Written& dividend, const char* sign, const Written& divisor) {
    return {within(dividend, Binding::product) + sign + within(divisor, Binding::atom), Binding::product};
  }
  static void keep_shorter(Written& best, Written other) {
    if (other.text.size() < best.text.size()) best = std::move(other);
  }
  std::string operand(Expr e, Binding least) { return within(printer_.written(e), least); }

  Written call(const char* function, std::span<const Expr> arguments) {
    std::vector<Expr> ordered(arguments.begin(), arguments.end());
    std::stable_partition(ordered.begin(), ordered.end(), [&](Expr e) { return !algebra_.as_constant(e); });
    std::string text;
    for (const Expr argument : ordered) text += (text.empty() ? "" : ", ") + printer_(argument);
    return applied(function, text);
  }

  Written choice(std::span<const Expr> parts) {
    return {operand(parts[1], Binding::disjunction) + " if " + operand(parts[0], Binding::disjunction) + " else " +
                printer_(parts[2]),
            Binding::conditional};
  }

  static Written applied(const char* function, const std::string& arguments) {
    return {function + ("(" + arguments + ")"), Binding::atom};
  }

  // The shortest that reads back exactly.
  template <class Float>
  static std::string digits_of(Float value) {
    std::array<char, 32> digits{};
    if (value == std::trunc(value) && std::abs(value) <= 0x1p53) return std::to_string(static_cast<int64_t>(value));
    const bool is_huge = std::abs(value) > 0x1p53;  // and so must not read as an integer
    std::to_chars(digits.data(), &digits.back(), value,
                  is_huge ? std::chars_format::scientific : std::chars_format::general);
    return digits.data();
  }

  static Written real_number(double value) {
    Written best{digits_of(value), value < 0 ? Binding::sum : Binding::atom};
    if (real_value(RealOp::to_float32, value) == value) {
      keep_shorter(best, applied("f32", digits_of(static_cast<float>(value))));
    }
    return best;
  }

  // A float without the rounding to float64 that its own step ends in.
  std::string unrounded(Expr e) {
    const std::span<const Expr> parts = algebra_.operands(e);
    const auto between = [&](Binding left, const char* sign, Binding right) {
      return operand(parts[0], left) + sign + operand(parts[1], right);
    };
    if (algebra_.is_step(e, RealOp::add)) return between(Binding::sum, " + ", Binding::product);
    if (algebra_.is_step(e, RealOp::subtract)) return between(Binding::sum, " - ", Binding::product);
    if (algebra_.is_step(e, RealOp::multiply)) return between(Binding::atom, "*", Binding::atom);
    return algebra_.is_step(e, RealOp::divide) ? between(Binding::product, " / ", Binding::atom) : printer_(e);
  }

  Written real(Expr e) {
    const RealOp op = algebra_.real_op(e);
    const std::span<const Expr> parts = algebra_.operands(e);
    switch (op) {
      case RealOp::from_integer:
      case RealOp::near: return printer_.written(parts[0]);
      case RealOp::to_bfloat16:
      case RealOp::to_float16:
      case RealOp::to_float32:
      case RealOp::maybe_float16: return applied(name_of(op), unrounded(parts[0]));
      case RealOp::add:
      case RealOp::subtract:
      case RealOp::multiply:
      case RealOp::divide: return applied("f64", unrounded(e));
      case RealOp::negate: return {"-" + operand(parts[0], Binding::atom), Binding::sum};
      case RealOp::select: return choice(parts);
      case RealOp::min:
      case RealOp::max:
      case RealOp::abs:
      case RealOp::sqrt:
      case RealOp::floor:
      case RealOp::ceil:
      case RealOp::trunc:
      case RealOp::round: return call(name_of(op), parts);
    }
    unreachable_kind();
  }

  Written rounded(Expr e) {
    const RealOp rounding = algebra_.real_op(e);
    const Expr number = algebra_.operands(e)[0];
    if (const std::optional<Scaling> scaling = algebra_.as_scaling(number); scaling && rounding == RealOp::trunc) {
      const std::string size = printer_(scaling->size) + ", ";
      return scaling->in_float32 ? applied("scale32", size + digits_of(static_cast<float>(scaling->scale)))
                                 : applied("scale64", size + digits_of(scaling->scale));
    }
    const bool is_isqrt = rounding == RealOp::floor && algebra_.is_step(number, RealOp::sqrt) &&
                          algebra_.is_step(algebra_.operands(number)[0], RealOp::from_integer);
    return is_isqrt ? call("isqrt", algebra_.operands(number)) : call(name_of(rounding), {&number, 1});
  }

  Written atom(Expr e) {
    if ((e.id & kRemainder) == 0) return printer_.written(e);
    const std::span<const Expr> parts = algebra_.operands({e.id & ~kRemainder});
    return division(printer_.written(parts[0]), " % ", printer_.written(parts[1]));
  }

  // The coefficient's sign is left to the caller.
  static Written product(int64_t coefficient, const std::vector<Written>& factors) {
    const uint64_t size = coefficient < 0 ? 0 - static_cast<uint64_t>(coefficient) : coefficient;
    if (factors.empty()) return {std::to_string(size), Binding::atom};
    if (size == 1 && factors.size() == 1) return factors[0];
    std::string text = size == 1 ? "" : std::to_string(size);
    for (const Written& factor : factors) text += (text.empty() ? "" : "*") + within(factor, Binding::atom);
    return {text, Binding::product};
  }

  // Python binds a leading minus tighter than // and %.
  static Written signed_product(int64_t coefficient, const std::vector<Written>& factors) {
    Written size = product(coefficient, factors);
    if (coefficient >= 0) return size;
    return {"-" + (coefficient == -1 && factors.size() == 1 ? within(size, Binding::atom) : size.text), Binding::sum};
  }

  Written expanded(std::vector<Polynomial::Monomial> terms) {
    if (terms.empty()) return number(0);
    // Positive terms lead, and the constant is last unless it is the only positive one.
    const auto leads = [](const Polynomial::Monomial& term) { return term.coefficient > 0 && !term.atoms.empty(); };
    if (std::stable_partition(terms.begin(), terms.end(), leads) == terms.begin() && terms.back().coefficient > 0) {
      std::rotate(terms.begin(), terms.end() - 1, terms.end());
    }
    Written sum;
    for (const auto& [atoms, coefficient] : terms) {
      if (coefficient == INT64_MIN && !atoms.empty()) throw Unrepresentable();
      std::vector<Written> factors;
      for (const Expr e : atoms) factors.push_back(atom(e));
      if (sum.text.empty()) {
        sum = signed_product(coefficient, factors);
      } else if (coefficient == INT64_MIN) {  // fits int64 only with its sign
        sum = {within(sum, Binding::sum) + " + " + number(coefficient).text, Binding::sum};
      } else {
        sum = {within(sum, Binding::sum) + (coefficient < 0 ? " - " : " + ") +
                   within(product(coefficient, factors), Binding::product),
               Binding::sum};
      }
    }
    return sum;
  }

  // (H + 1) // 2 - 1 is (H - 1) // 2, and 3 - (H + 1) // 2 is (6 - H) // 2.
  Written folded(const Polynomial& p) {
    Written best = expanded(p.terms());
    if (p.is_constant() || p.terms().size() != (p.constant() == 0 ? 1U : 2U)) return best;
    const auto& [atoms, sign] = p.terms()[0];
    if (atoms.size() != 1 || std::abs(sign) != 1 || (atoms[0].id & kRemainder) != 0) return best;
    const std::optional<int64_t> divisor = algebra_.constant_divisor(atoms[0]);
    if (!divisor || (sign > 0 && p.constant() == 0)) return best;
    const int64_t offset = exact_sum(exact_product(p.constant(), *divisor), sign < 0 ? *divisor - 1 : 0);
    const Polynomial dividend = Polynomial(algebra_, algebra_.operands(atoms[0])[0]) * Polynomial(sign);
    keep_shorter(best, division(shortest(dividend + Polynomial(offset)), " // ", number(*divisor)));
    return best;
  }

  Written shortest(const Polynomial& p) {
    Written best = folded(p);
    if (p.terms().size() < 2) return best;
    const Factors factors = factor(p);
    if (factors.parts.size() == 1 && std::abs(factors.constant) == 1) return best;
    std::vector<Written> parts;
    for (const Polynomial& part : factors.parts) parts.push_back(folded(part));
    keep_shorter(best, signed_product(factors.constant, parts));
    return best;
  }

  // t*b*(a // b) is t*a - t*(a % b). That is the better spelling where t*a then cancels.
  Polynomial with_remainders(Polynomial p) {
    // The search is quadratic, and a sum this long, such as a model's cost, is not read term by term.
    constexpr size_t kMostTerms = 128;
    if (p.terms().size() > kMostTerms) return p;
    const auto variable_terms = [](const Polynomial& q) { return q.terms().size() - (q.constant() == 0 ? 0 : 1); };
    const std::vector<Expr> atoms = p.atoms();
    for (auto at = atoms.rbegin(); at != atoms.rend(); ++at) {
      if (algebra_.kind(*at) != Kind::floor_div || p.terms().size() < 2) continue;
      const Polynomial cofactor = p.leading_coefficient(*at);
      const std::optional<Polynomial> times = exact_quotient(cofactor, {algebra_, algebra_.operands(*at)[1]});
      if (!times) continue;
      const Polynomial whole =
          Polynomial(algebra_, algebra_.operands(*at)[0]) - Polynomial::atom({at->id | kRemainder});
      Polynomial other = p - cofactor * Polynomial::atom(*at) + *times * whole;
      if (variable_terms(other) < variable_terms(p)) p = std::move(other);
    }
    return p;
  }

  Written arithmetic(Expr e) {
    try {
      return shortest(with_remainders({algebra_, e}));
    } catch (const Unrepresentable&) {
      const Linear linear = algebra_.linear(e);
      std::vector<Polynomial::Monomial> terms;
      for (const auto& [monomial, coefficient] : linear.terms) terms.push_back({{monomial}, coefficient});
      if (linear.constant != 0) terms.push_back({{}, linear.constant});
      return expanded(std::move(terms));
    }
  }

  // Moves the negative terms and the constant to the right.
  Comparison comparison(Cond condition) {
    const Kind kind = algebra_.kind(condition);
    const Expr compared = algebra_.operands(condition)[0];
    std::string_view relation = kind == Kind::is_zero ? "==" : kind == Kind::is_nonzero ? "!=" : ">=";
    try {
      Polynomial p = with_remainders({algebra_, compared});
      const auto is_positive = [](const auto& term) { return term.coefficient > 0 && !term.atoms.empty(); };
      if (std::none_of(p.terms().begin(), p.terms().end(), is_positive)) {
        p = Polynomial() - p;
        if (kind == Kind::is_nonnegative) relation = "<=";
      }
      std::vector<Polynomial::Monomial> positive;
      std::copy_if(p.terms().begin(), p.terms().end(), std::back_inserter(positive), is_positive);
      Polynomial left(std::move(positive));
      Polynomial right = left - p;
      if (right.is_constant()) {
        return {within(shortest(left), Binding::sum), relation, std::to_string(right.constant()), right.constant()};
      }
      if (right.constant() < 0) {
        left = left - Polynomial(right.constant());
        right = left - p;
      } else if (right.constant() == 1 && kind == Kind::is_nonnegative) {
        right = right - Polynomial(1);
        relation = ">";
      }
      return {within(shortest(left), Binding::sum), relation, within(shortest(right), Binding::sum), std::nullopt};
    } catch (const Unrepresentable&) {
      return {operand(compared, Binding::sum), kind == Kind::is_nonnegative ? ">=" : relation, "0", std::nullopt};
    }
  }

  // Comparisons of one formula with constants, as one piece of a junction.
  struct Group {
    Comparison first;
    std::vector<int64_t> limits;

    bool absorb(const Comparison& next, bool is_all) {
      if (!first.limit || !next.limit || next.left != first.left) return false;
      const std::string_view listed = is_all ? "!=" : "==";
      const bool extends_list = first.relation == listed && next.relation == listed;
      const bool closes_range = is_all && limits.size() == 1 &&
                                ((first.relation == ">=" && next.relation == "<=" && *first.limit <= *next.limit) ||
                                 (first.relation == "<=" && next.relation == ">=" && *first.limit >= *next.limit));
      if (!extends_list && !closes_range) return false;
      limits.insert(std::upper_bound(limits.begin(), limits.end(), *next.limit), *next.limit);
      return true;
    }
    [[nodiscard]] std::string text() const {
      if (limits.size() == 1) return first.text();
      if (first.relation == ">=" || first.relation == "<=") {
        return std::to_string(limits[0]) + " <= " + first.left + " <= " + std::to_string(limits[1]);
      }
      std::string list;
      for (const int64_t limit : limits) list += (list.empty() ? "" : ", ") + std::to_string(limit);
      return first.left + (first.relation == "==" ? " in (" : " not in (") + list + ")";
    }
  };

  Written junction(Cond condition) {
    const bool is_all = algebra_.kind(condition) == Kind::all;
    std::vector<Cond> parts(algebra_.operands(condition).begin(), algebra_.operands(condition).end());
    // Python goes from left to right, so a part that may be undefined follows those that guard it.
    const auto risk = [&](Cond part) { return algebra_.is_partial(part) ? algebra_.written_size(part) : 0; };
    std::stable_sort(parts.begin(), parts.end(), [&](Cond a, Cond b) { return risk(a) < risk(b); });

    std::vector<Written> pieces;
    std::vector<std::pair<size_t, Group>> groups;
    for (const Cond part : parts) {
      const Kind kind = algebra_.kind(part);
      if (kind != Kind::is_zero && kind != Kind::is_nonzero && kind != Kind::is_nonnegative) {
        pieces.push_back(printer_.written(part));
        continue;
      }
      const Comparison next = comparison(part);
      if (std::none_of(groups.begin(), groups.end(), [&](auto& group) { return group.second.absorb(next, is_all); })) {
        groups.emplace_back(pieces.size(), Group{next, {next.limit.value_or(0)}});
        pieces.emplace_back();
      }
    }
    for (const auto& [at, group] : groups) pieces[at] = {group.text(), Binding::comparison};
    if (pieces.size() == 1) return pieces[0];
    std::string text;
    for (const Written& piece : pieces) {
      if (!text.empty()) text += is_all ? " and " : " or ";
      text += within(piece, Binding::negation);
    }
    return {text, is_all ? Binding::conjunction : Binding::disjunction};
  }

  Printer& printer_;
  const Algebra& algebra_;
};

const Printer::Written& Printer::written(Expr e) {
  if (const auto found = cache_.find(e.id); found != cache_.end()) return found->second;
  Written text = Writer(*this).write(e);
  return cache_.emplace(e.id, std::move(text)).first->second;
}

}  // namespace symshape::core
