#include "core/algebra/parser.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace symshape::core {
namespace {

// Recursive descent, with one method for each of Python's levels of precedence.
class FormulaParser {
 public:
  FormulaParser(Algebra& algebra, std::string_view text, const NameResolver& resolve)
      : algebra_(algebra), text_(text), resolve_(resolve) {}

  // Without an argument it takes either.
  Expr parse(std::optional<bool> as_condition = std::nullopt) {
    try {
      const Expr e = conditional();
      skip_spaces();
      if (at_ < text_.size()) fail_at_token("an operator or the end");
      return as_condition.value_or(is_condition(algebra_.kind(e))) ? condition(e) : integer(e);
    } catch (const Unrepresentable&) {
      fail(kUndefined);
    }
  }

  Expr parse_part(size_t& at, FormulaPart part) {
    is_embedded_ = true;
    at_ = at;
    try {
      const Expr e = part == FormulaPart::size        ? conditional()
                     : part == FormulaPart::bound     ? sum()
                     : part == FormulaPart::condition ? disjunction()
                                                      : negation();
      skip_spaces();
      if (sees("/") || sees("=") || sees("&") || sees("|")) fail_at_token("an operator");
      // A mistake in the whole formula is shown at its start.
      std::swap(at, at_);
      return part == FormulaPart::size || part == FormulaPart::bound ? integer(e) : condition(e);
    } catch (const Unrepresentable&) {
      fail(kUndefined);
    }
  }

 private:
  static constexpr int kMaxDepth = 200;
  static constexpr uint32_t kMaxSize = 16 * kMaxFormulaSize;
  static constexpr const char* kUndefined = "a number overflows or an operation is undefined";

  [[noreturn]] void fail(const std::string& cause) const {
    if (is_embedded_) throw FormulaMistake{at_, cause};
    constexpr size_t kShown = 120;
    throw Error(Fault::bad_argument, "cannot read " + in_quotes(text_.substr(0, kShown)) + ": " + cause +
                                         " at column " + std::to_string(at_ + 1));
  }
  [[noreturn]] void fail_at_token(const std::string& expected) const {
    if (sees("/")) fail("write // for division, or round the quotient as in ceil(a / b)");
    if (sees("=")) fail("write == to compare");
    if (sees("&") || sees("|")) fail("write 'and' and 'or' to join conditions");
    fail("expected " + expected);
  }
  [[nodiscard]] bool sees(std::string_view token) const { return text_.substr(at_).starts_with(token); }
  static bool in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
  void skip_spaces() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
  }
  bool accept(std::string_view token) {
    skip_spaces();
    const size_t end = at_ + token.size();
    if (!text_.substr(at_).starts_with(token) || (in_name(token[0]) && end < text_.size() && in_name(text_[end]))) {
      return false;
    }
    at_ = end;
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) fail_at_token("'" + std::string(token) + "'");
  }
  [[nodiscard]] Expr sized(Expr e) const {
    if (algebra_.written_size(e) > kMaxSize) fail("the formula is too long");
    return e;
  }
  [[nodiscard]] bool is_float(Expr e) const { return is_real(algebra_.kind(e)); }
  [[nodiscard]] Expr numeric(Expr e) const {
    if (is_condition(algebra_.kind(e))) fail("expected a size, not a condition");
    return sized(e);
  }
  [[nodiscard]] Expr integer(Expr e) const {
    if (is_float(e)) fail("expected a size, not a float; floor, ceil, trunc and round make one");
    return numeric(e);
  }
  Expr real(Expr e) { return is_float(e) ? sized(e) : algebra_.real(RealOp::from_integer, numeric(e)); }
  Expr real(RealOp op, Expr a, Expr b) { return algebra_.real(op, real(a), real(b)); }
  [[nodiscard]] Cond condition(Expr e) const {
    if (!is_condition(algebra_.kind(e))) fail("expected a condition, such as a comparison");
    return sized(e);
  }
  Expr nested(Expr (FormulaParser::*level)()) {
    if (++depth_ > kMaxDepth) fail("the formula is nested too deeply");
    const Expr e = (this->*level)();
    --depth_;
    return e;
  }

  Expr conditional() {
    const Expr if_true = disjunction();
    if (!accept("if")) return if_true;
    const Cond test = condition(disjunction());
    expect("else");
    const Expr if_false = nested(&FormulaParser::conditional);
    if (is_float(if_true) || is_float(if_false)) return algebra_.real_select(test, real(if_true), real(if_false));
    return algebra_.select(test, integer(if_true), integer(if_false));
  }
  Expr disjunction() { return junction("or", &FormulaParser::conjunction, &Algebra::any); }
  Expr conjunction() { return junction("and", &FormulaParser::negation, &Algebra::all); }
  Expr junction(std::string_view word, Expr (FormulaParser::*level)(), Cond (Algebra::*join)(std::span<const Cond>)) {
    std::vector<Cond> parts{(this->*level)()};
    while (accept(word)) parts.push_back(condition((this->*level)()));
    if (parts.size() == 1) return parts[0];
    parts[0] = condition(parts[0]);
    return (algebra_.*join)(parts);
  }
  Expr negation() {
    return accept("not") ? algebra_.negate(condition(nested(&FormulaParser::negation))) : comparison();
  }

  Expr comparison() {
    Expr left = sum();
    const bool excludes = accept("not");
    if (excludes) expect("in");
    if (excludes || accept("in")) {
      std::vector<Cond> matches;
      for (const Expr member : arguments()) matches.push_back(sized(algebra_.equal(integer(left), integer(member))));
      return excludes ? algebra_.negate(algebra_.any(matches)) : algebra_.any(matches);
    }
    std::vector<Cond> links;
    while (const std::optional<std::string_view> relation = accept_relation()) {
      const Expr right = integer(sum());
      links.push_back(compare(*relation, integer(left), right));
      left = right;
    }
    return links.empty() ? left : algebra_.all(links);
  }
  std::optional<std::string_view> accept_relation() {
    for (const std::string_view relation : std::array{"==", "!=", "<=", ">=", "<", ">"}) {
      if (accept(relation)) return relation;
    }
    return std::nullopt;
  }
  Cond compare(std::string_view relation, Expr a, Expr b) {
    if (relation == "==") return algebra_.equal(a, b);
    if (relation == "!=") return algebra_.not_equal(a, b);
    if (relation[0] == '>') std::swap(a, b);
    return relation.size() == 2 ? algebra_.at_least(b, a) : algebra_.less(a, b);
  }

  Expr sum() {
    std::vector<Term> terms{{product(), 1}};
    const auto so_far = [&] { return terms.size() == 1 ? terms[0].monomial : algebra_.sum(0, terms); };
    for (bool plus = false; (plus = accept("+")) || accept("-");) {
      const Expr next = numeric(product());
      if (is_float(numeric(terms[0].monomial)) || is_float(next)) {
        terms = {{real(plus ? RealOp::add : RealOp::subtract, so_far(), next), 1}};
      } else {
        terms.push_back({next, plus ? 1 : -1});
      }
    }
    return so_far();
  }
  Expr product() {
    Expr e = unary();
    while (true) {
      skip_spaces();
      if (sees("**") || sees("^")) fail("write a power as a product, as in a*a");
      if (accept("*")) {
        const Expr next = unary();
        e = is_float(e) || is_float(next) ? real(RealOp::multiply, e, next)
                                          : algebra_.multiply(integer(e), integer(next));
      } else if (accept("//")) {
        e = algebra_.floor_div(integer(e), integer(unary()));
      } else if (accept("%")) {
        e = algebra_.mod(integer(e), integer(unary()));
      } else {
        return e;
      }
    }
  }
  Expr unary() {
    if (read_ahead_) return *std::exchange(read_ahead_, std::nullopt);
    skip_spaces();
    const size_t first_digit = at_ + (text_.substr(at_).starts_with('-') ? 1 : 0);
    const size_t digits_end = std::min(text_.find_first_not_of("0123456789", first_digit), text_.size());
    if (digits_end > first_digit) {
      const std::string_view rest = text_.substr(digits_end);
      const bool is_decimal =
          (rest.starts_with('.') && !rest.starts_with("..")) || (rest.starts_with('e') && !rest.starts_with("else"));
      return is_decimal ? algebra_.real_constant(number<double>()) : algebra_.constant(number<int64_t>());
    }
    if (accept("-")) return negated(nested(&FormulaParser::unary));
    if (!accept("(")) return named();
    const Expr e = nested(&FormulaParser::conditional);
    expect(")");
    return e;
  }
  Expr negated(Expr e) { return is_float(e) ? algebra_.real(RealOp::negate, e) : algebra_.multiply(integer(e), -1); }
  template <class Number>
  Number number() {
    skip_spaces();
    Number value{};
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (error != std::errc())
      fail(error == std::errc::invalid_argument ? "expected a number" : "a number is too large");
    at_ = end - text_.data();
    return value;
  }

  std::vector<Expr> arguments() {
    expect("(");
    std::vector<Expr> all;
    do {
      if (!all.empty() && accept(")")) return all;  // as in `(3,)`
      if (all.size() == kMaxFormulaSize) fail("the list is too long");
      all.push_back(numeric(nested(&FormulaParser::conditional)));
    } while (accept(","));
    expect(")");
    return all;
  }
  std::vector<Expr> integer_arguments() {
    std::vector<Expr> all = arguments();
    for (Expr& e : all) e = integer(e);
    return all;
  }
  Expr fold(const std::vector<Expr>& all, Expr (Algebra::*operation)(Expr, Expr)) {
    Expr e = all[0];
    for (const Expr next : all) e = sized((algebra_.*operation)(e, next));
    return e;
  }
  Expr extremum(RealOp op, const std::vector<Expr>& all) {
    if (std::ranges::none_of(all, [&](Expr e) { return is_float(e); })) {
      if (op == RealOp::min) return fold(all, &Algebra::min);
      return fold(all, &Algebra::max);
    }
    Expr e = all[0];
    for (const Expr next : all) e = real(op, e, next);
    return e;
  }

  // A quotient is exact until it is rounded, so it may stand only as the whole argument of what rounds it.
  struct Argument {
    Expr value;
    std::optional<Expr> divisor;
  };
  Argument argument() {
    expect("(");
    Argument result{nested(&FormulaParser::product), std::nullopt};
    if (accept("/")) {
      result.divisor = numeric(nested(&FormulaParser::unary));
      skip_spaces();
      if (at_ < text_.size() && !sees(")"))
        fail("expected ')'; a quotient must be all that is rounded, as in ceil((a + b) / c)");
    } else {
      read_ahead_ = result.value;
      result.value = nested(&FormulaParser::conditional);
    }
    expect(")");
    return {numeric(result.value), result.divisor};
  }
  Expr real(const Argument& x) { return x.divisor ? real(RealOp::divide, x.value, *x.divisor) : real(x.value); }
  Expr whole(RealOp rounding, const Argument& x) {
    if (is_float(x.value) || (x.divisor && is_float(*x.divisor))) return algebra_.rounded(rounding, real(x));
    return x.divisor ? algebra_.divide(rounding, x.value, *x.divisor) : x.value;
  }
  Expr scaled(bool in_float32) {
    expect("(");
    const Expr size = integer(nested(&FormulaParser::conditional));
    expect(",");
    const double scale = in_float32 ? number<float>() : number<double>();
    expect(")");
    return algebra_.scaled({size, scale, in_float32});
  }
  Expr sole_argument() {
    const std::vector<Expr> all = arguments();
    if (all.size() != 1) fail("expected one argument");
    return all[0];
  }

  // Without a bracket it is a name, so that a new function changes the meaning of no stored formula.
  bool accept_function(std::string_view name) {
    const size_t start = at_;
    if (!accept(name)) return false;
    skip_spaces();
    if (!sees("(")) at_ = start;
    return at_ != start;
  }
  std::optional<Expr> call() {
    if (accept_function("broadcast")) return fold(integer_arguments(), &Algebra::broadcast);
    if (accept_function("broadcastable")) return algebra_.broadcastable(integer_arguments());
    if (accept_function("scale32")) return scaled(true);
    if (accept_function("scale64")) return scaled(false);
    if (accept_function("f64")) return real(argument());
    for (const RealOp op : {RealOp::min, RealOp::max}) {
      if (accept_function(name_of(op))) return extremum(op, arguments());
    }
    for (const RealOp op : {RealOp::to_bfloat16, RealOp::to_float16, RealOp::to_float32, RealOp::sqrt}) {
      if (accept_function(name_of(op))) return algebra_.real(op, real(argument()));
    }
    for (const RealOp op : {RealOp::floor, RealOp::ceil, RealOp::trunc, RealOp::round}) {
      if (accept_function(name_of(op))) return whole(op, argument());
    }
    if (accept_function("isqrt")) return algebra_.isqrt(integer(sole_argument()));
    if (!accept_function("abs")) return std::nullopt;
    const Expr e = sole_argument();
    return is_float(e) ? algebra_.real(RealOp::abs, e) : algebra_.max(e, negated(e));
  }
  Expr named() {
    if (accept("True")) return kTrue;
    if (accept("False")) return kFalse;
    if (const std::optional<Expr> result = call()) return *result;
    const size_t start = at_;
    while (at_ < text_.size() && in_name(text_[at_])) ++at_;
    if (at_ == start) fail("expected a name or a number");
    if (at_ < text_.size() && text_[at_] == '[') {
      ++at_;
      number<int64_t>();
      expect("]");
    } else if (is_embedded_ && sees("(")) {
      at_ = std::min(text_.find(')', at_), text_.size());
      expect(")");
    }
    return resolve_(text_.substr(start, at_ - start));
  }

  Algebra& algebra_;
  std::string_view text_;
  const NameResolver& resolve_;
  size_t at_ = 0;
  int depth_ = 0;
  bool is_embedded_ = false;
  std::optional<Expr> read_ahead_;  // the operand that unary() gives next
};

}  // namespace

Expr parse_formula(Algebra& algebra, std::string_view text, const NameResolver& resolve) {
  return FormulaParser(algebra, text, resolve).parse(false);
}

Expr parse_formula_or_condition(Algebra& algebra, std::string_view text, const NameResolver& resolve) {
  return FormulaParser(algebra, text, resolve).parse();
}

Cond parse_condition(Algebra& algebra, std::string_view text, const NameResolver& resolve) {
  return FormulaParser(algebra, text, resolve).parse(true);
}

Expr parse_formula_part(Algebra& algebra, std::string_view text, size_t& at, FormulaPart part,
                        const NameResolver& resolve) {
  return FormulaParser(algebra, text, resolve).parse_part(at, part);
}

}  // namespace symshape::core
