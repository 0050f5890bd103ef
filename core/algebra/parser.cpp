#include "core/algebra/parser.hpp"

#include <array>
#include <cctype>
#include <charconv>
#include <string>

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

  Expr parse(bool as_condition) {
    try {
      const Expr e = conditional();
      skip_spaces();
      if (at_ < text_.size()) fail(text_[at_] == '/' ? "write // for division" : "expected an operator or the end");
      return as_condition ? condition(e) : integer(e);
    } catch (const Unrepresentable&) {
      fail("a number overflows or an operation is undefined");
    }
  }

 private:
  static constexpr int kMaxDepth = 200;
  static constexpr uint32_t kMaxSize = 16 * kMaxFormulaSize;

  [[noreturn]] void fail(const std::string& cause) const {
    constexpr size_t kShown = 120;
    throw Error(Fault::bad_argument, "cannot read " + in_quotes(text_.substr(0, kShown)) + ": " + cause +
                                         " at column " + std::to_string(at_ + 1));
  }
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
    if (!accept(token)) fail("expected '" + std::string(token) + "'");
  }
  [[nodiscard]] Expr sized(Expr e) const {
    if (algebra_.written_size(e) > kMaxSize) fail("the formula is too long");
    return e;
  }
  [[nodiscard]] Expr integer(Expr e) const {
    if (is_condition(algebra_.kind(e))) fail("expected a size, not a condition");
    return sized(e);
  }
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
    return algebra_.select(test, integer(if_true), integer(nested(&FormulaParser::conditional)));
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
    const bool negated = accept("not");
    if (negated) expect("in");
    if (negated || accept("in")) {
      std::vector<Cond> matches;
      for (const Expr member : arguments()) matches.push_back(sized(algebra_.equal(integer(left), member)));
      return negated ? algebra_.negate(algebra_.any(matches)) : algebra_.any(matches);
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
    for (bool plus = false; (plus = accept("+")) || accept("-");) terms.push_back({integer(product()), plus ? 1 : -1});
    if (terms.size() == 1) return terms[0].monomial;
    terms[0].monomial = integer(terms[0].monomial);
    return algebra_.sum(0, terms);
  }
  Expr product() {
    Expr e = unary();
    while (true) {
      if (accept("*")) {
        e = algebra_.multiply(integer(e), integer(unary()));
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
    skip_spaces();
    const size_t first_digit = at_ + (text_.substr(at_).starts_with('-') ? 1 : 0);
    if (first_digit < text_.size() && std::isdigit(static_cast<unsigned char>(text_[first_digit])) != 0) {
      return algebra_.constant(number<int64_t>());
    }
    if (accept("-")) return algebra_.multiply(integer(nested(&FormulaParser::unary)), -1);
    if (!accept("(")) return named();
    const Expr e = nested(&FormulaParser::conditional);
    expect(")");
    return e;
  }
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
      all.push_back(integer(nested(&FormulaParser::conditional)));
    } while (accept(","));
    expect(")");
    return all;
  }
  Expr fold(Expr (Algebra::*operation)(Expr, Expr)) {
    const std::vector<Expr> all = arguments();
    Expr e = all[0];
    for (const Expr next : all) e = sized((algebra_.*operation)(e, next));
    return e;
  }
  Expr named() {
    if (accept("True")) return kTrue;
    if (accept("False")) return kFalse;
    if (accept("min")) return fold(&Algebra::min);
    if (accept("max")) return fold(&Algebra::max);
    if (accept("broadcast")) return fold(&Algebra::broadcast);
    if (accept("broadcastable")) return algebra_.broadcastable(arguments());
    if (accept("scale32")) {
      expect("(");
      const Expr size = integer(nested(&FormulaParser::conditional));
      expect(",");
      const auto scale = number<float>();
      expect(")");
      return algebra_.scale32(size, scale);
    }
    const size_t start = at_;
    while (at_ < text_.size() && in_name(text_[at_])) ++at_;
    if (at_ == start) fail("expected a name or a number");
    if (at_ < text_.size() && text_[at_] == '[') {
      ++at_;
      number<int64_t>();
      expect("]");
    }
    return resolve_(text_.substr(start, at_ - start));
  }

  Algebra& algebra_;
  std::string_view text_;
  const NameResolver& resolve_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Expr parse_formula(Algebra& algebra, std::string_view text, const NameResolver& resolve) {
  return FormulaParser(algebra, text, resolve).parse(false);
}

Cond parse_condition(Algebra& algebra, std::string_view text, const NameResolver& resolve) {
  return FormulaParser(algebra, text, resolve).parse(true);
}

}  // namespace symshape::core
