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
  static bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
  static Formula negated(Formula condition) { return {Kind::negation, {std::move(condition)}}; }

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

  Formula conditional() {
    Formula if_true = disjunction();
    if (!take("if")) return if_true;
    Formula condition = disjunction();
    expect("else");
    return {Kind::select, {std::move(condition), std::move(if_true), conditional()}};
  }
  Formula disjunction() {
    Formula left = conjunction();
    return take("or") ? Formula{Kind::any, {std::move(left), disjunction()}} : left;
  }
  Formula conjunction() {
    Formula left = negation();
    return take("and") ? Formula{Kind::all, {std::move(left), conjunction()}} : left;
  }
  Formula negation() { return take("not") ? negated(negation()) : comparison(); }

  // Comparisons chain: 1 <= N <= 8.
  Formula comparison() {
    Formula left = sum();
    if (take("in")) return membership(left);
    if (take("not")) {
      expect("in");
      return negated(membership(left));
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
      chain.operands.push_back({kind, {reversed ? right : left, reversed ? left : right}});
      left = std::move(right);
    }
    if (chain.operands.empty()) return left;
    return chain.operands.size() == 1 ? chain.operands[0] : chain;
  }
  Formula membership(const Formula& member) {
    Formula any{Kind::any};
    for (Formula& item : arguments()) any.operands.push_back({Kind::equal, {member, std::move(item)}});
    return any;
  }
  std::vector<Formula> arguments() {
    std::vector<Formula> all;
    expect("(");
    while (!take(")")) {
      all.push_back(conditional());
      if (!rest_.starts_with(')')) expect(",");
    }
    return all;
  }

  Formula sum() {
    Formula left = product();
    while (rest_.starts_with('+') || rest_.starts_with('-')) {
      const Kind kind = rest_[0] == '+' ? Kind::add : Kind::subtract;
      skip(1);
      left = {kind, {std::move(left), product()}};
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
      left = {kind, {std::move(left), atom()}};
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
    if (take("-")) return {Kind::subtract, {Formula::of(0), atom()}};
    if (take("?")) return {Kind::open};
    if (take("_")) return {Kind::anything};
    if (take("True") || take("true")) return Formula::of(1);
    if (take("False") || take("false")) return Formula::of(0);
    if (take("(")) {
      Formula inner = conditional();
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
    static const std::map<std::string, Kind> functions = {{"min", Kind::min},
                                                          {"max", Kind::max},
                                                          {"broadcast", Kind::broadcast},
                                                          {"broadcastable", Kind::broadcastable},
                                                          {"scale32", Kind::scale32}};
    if (!functions.contains(function)) fail("a known function, not '" + function + "',");
    Formula result{functions.at(function), arguments()};
    if (result.operands.size() < 2) fail("two or more arguments");
    return result;
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

Formula parse_formula(std::string_view text) { return FormulaParser(text).whole(); }

}  // namespace symshape::testing
