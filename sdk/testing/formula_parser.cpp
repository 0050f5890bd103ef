#include <cctype>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "formula.hpp"

namespace symshape::testing {
namespace {

class FormulaParser {
  using Kind = Formula::Kind;

 public:
  explicit FormulaParser(std::string_view text) : text_(text), rest_(text) { skip(0); }

  Formula whole() {
    Formula formula = conditional();
    if (!rest_.empty()) fail("an operator");
    return formula;
  }

 private:
  // A formula is a tree that is walked by recursion, and a comparison can repeat its operand.
  static constexpr int kMaxNesting = 200;
  static constexpr int kMaxArithmetic = 2'000;
  static constexpr int kMaxCopied = 50'000;

  static bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
  template <class... Operands>
  static Formula node(Kind kind, Operands... operands) {
    Formula formula{kind};
    (formula.operands.push_back(std::move(operands)), ...);
    return formula;
  }

  [[noreturn]] void fail(const std::string& expected) const {
    throw std::invalid_argument("expected " + expected + " at column " +
                                std::to_string(text_.size() - rest_.size() + 1) + " of '" + std::string(text_) + "'");
  }
  void skip(size_t count) { rest_.remove_prefix(std::min(rest_.find_first_not_of(' ', count), rest_.size())); }
  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    if (is_word_character(token[0]) && rest_.size() > token.size() && is_word_character(rest_[token.size()])) {
      return false;
    }
    skip(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token)) fail("'" + std::string(token) + "'");
  }

  Formula nested(Formula (FormulaParser::*level)()) {
    if (++nesting_ > kMaxNesting) fail("less nesting");
    Formula formula = (this->*level)();
    --nesting_;
    return formula;
  }
  Formula arithmetic(Kind kind, Formula left, Formula right) {
    if (++arithmetic_ > kMaxArithmetic) fail("a shorter formula");
    return node(kind, std::move(left), std::move(right));
  }
  Formula copy_of(const Formula& formula) {
    if (++copied_ > kMaxCopied) fail("a shorter formula");
    Formula copy{formula.kind, {}, formula.integer, formula.real, formula.name};
    for (const Formula& operand : formula.operands) copy.operands.push_back(copy_of(operand));
    return copy;
  }

  Formula conditional() {
    Formula if_true = disjunction();
    if (!take("if")) return if_true;
    Formula condition = disjunction();
    expect("else");
    return node(Kind::select, std::move(condition), std::move(if_true), nested(&FormulaParser::conditional));
  }
  Formula disjunction() {
    Formula left = conjunction();
    if (!take("or")) return left;
    return node(Kind::any, std::move(left), nested(&FormulaParser::disjunction));
  }
  Formula conjunction() {
    Formula left = negation();
    if (!take("and")) return left;
    return node(Kind::all, std::move(left), nested(&FormulaParser::conjunction));
  }
  Formula negation() { return take("not") ? node(Kind::negation, nested(&FormulaParser::negation)) : comparison(); }

  // Comparisons chain: 1 <= N <= 8.
  Formula comparison() {
    Formula left = sum();
    if (take("in")) return membership(left);
    if (take("not")) {
      expect("in");
      return node(Kind::negation, membership(left));
    }
    Formula chain{Kind::all};
    while (true) {
      const bool reversed = rest_.starts_with('>');
      Kind kind = Kind::less;
      if (take("==")) {
        kind = Kind::equal;
      } else if (take("!=")) {
        kind = Kind::not_equal;
      } else if (take("<=") || take(">=")) {
        kind = Kind::less_equal;
      } else if (!take("<") && !take(">")) {
        break;
      }
      Formula right = sum();
      chain.operands.push_back(node(kind, std::move(left), copy_of(right)));
      if (reversed) std::swap(chain.operands.back().operands[0], chain.operands.back().operands[1]);
      left = std::move(right);
    }
    if (chain.operands.empty()) return left;
    return std::move(chain.operands.size() == 1 ? chain.operands[0] : chain);
  }
  Formula membership(const Formula& member) {
    Formula any{Kind::any};
    for (Formula& item : arguments()) any.operands.push_back(node(Kind::equal, copy_of(member), std::move(item)));
    return any;
  }
  std::vector<Formula> arguments() {
    std::vector<Formula> all;
    expect("(");
    while (!take(")")) {
      all.push_back(nested(&FormulaParser::conditional));
      if (!rest_.starts_with(')')) expect(",");
    }
    return all;
  }

  Formula sum() {
    Formula left = product();
    while (rest_.starts_with('+') || rest_.starts_with('-')) {
      const Kind kind = rest_[0] == '+' ? Kind::add : Kind::subtract;
      skip(1);
      left = arithmetic(kind, std::move(left), product());
    }
    return left;
  }
  Formula product() {
    Formula left = atom();
    while (true) {
      Kind kind = Kind::multiply;
      if (take("//")) {
        kind = Kind::floor_divide;
      } else if (take("/")) {
        kind = Kind::divide;
      } else if (take("%")) {
        kind = Kind::modulo;
      } else if (!take("*")) {
        return left;
      }
      left = arithmetic(kind, std::move(left), atom());
    }
  }

  // With its sign, since the least integer has no positive twin.
  std::optional<Formula> number() {
    const char* const end = rest_.data() + rest_.size();
    Formula real{Kind::real};
    const auto [real_end, real_error] = std::from_chars(rest_.data(), end, real.real);
    if (real_error != std::errc() || (real_end != end && is_word_character(*real_end))) return std::nullopt;
    Formula integer;
    const auto [integer_end, integer_error] = std::from_chars(rest_.data(), end, integer.integer);
    skip(real_end - rest_.data());
    return integer_error == std::errc() && integer_end == real_end ? integer : real;
  }
  Formula atom() {
    if (std::optional<Formula> literal = number()) return *literal;
    if (take("-")) return node(Kind::subtract, Formula::of(0), nested(&FormulaParser::atom));
    if (take("?")) return {Kind::open};
    if (take("_")) return {Kind::anything};
    if (take("True") || take("true")) return Formula::of(1);
    if (take("False") || take("false")) return Formula::of(0);
    if (take("(")) {
      Formula inner = nested(&FormulaParser::conditional);
      expect(")");
      return inner;
    }
    size_t length = 0;
    while (length < rest_.size() && is_word_character(rest_[length])) ++length;
    if (length == 0) fail("a number or a name");
    std::string name(rest_.substr(0, length));
    skip(length);
    return rest_.starts_with('(') ? call(name) : Formula::named(std::move(name));
  }
  Formula call(const std::string& function) {
    static const std::map<std::string, Kind> functions = {
        {"min", Kind::min}, {"max", Kind::max}, {"broadcast", Kind::broadcast}, {"broadcastable", Kind::broadcastable}};
    if (const size_t count = argument_count(function); count != 0) {
      Formula result{Kind::call, arguments(), 0, 0, function};
      if (result.operands.size() != count) fail(count == 1 ? "one argument" : "two arguments");
      return result;
    }
    if (!functions.contains(function)) fail("a known function, not '" + function + "',");
    Formula result{functions.at(function), arguments()};
    if (result.operands.size() < 2) fail("two or more arguments");
    return result;
  }

  std::string_view text_;
  std::string_view rest_;
  int nesting_ = 0;
  int arithmetic_ = 0;
  int copied_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text) { return FormulaParser(text).whole(); }

}  // namespace symshape::testing
