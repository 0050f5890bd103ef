// Formulas and conditions as the test kit reads them. It evaluates them with plain integers and shares no code with
// the engine's algebra, so that it can judge it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace symshape::testing {

struct Formula {
  enum class Kind {
    integer,
    real,
    name,
    open,      // ?
    anything,  // _
    add,
    subtract,
    multiply,
    divide,
    floor_divide,
    modulo,
    equal,
    not_equal,
    less,
    less_equal,
    all,
    any,
    negation,
    select,  // condition, if true, if false
    min,
    max,
    broadcast,
    broadcastable,
    call,  // of the function `name`, which rounds or takes a root
  };

  Kind kind = Kind::integer;
  std::vector<Formula> operands{};
  int64_t integer = 0;
  double real = 0;
  std::string name{};

  static Formula of(int64_t number) { return {Kind::integer, {}, number}; }
  static Formula named(std::string text) { return {Kind::name, {}, 0, 0, std::move(text)}; }
  bool operator==(const Formula&) const = default;
};

using Sizes = std::map<std::string, int64_t>;
using NameSet = std::set<std::string>;
using Replacements = std::map<std::string, Formula>;

// Throws std::invalid_argument.
Formula parse_formula(std::string_view text);
std::string to_text(const Formula& formula);
std::string to_text(const Sizes& sizes);

NameSet names_in(const Formula& formula);
Formula replace_names(const Formula& formula, const Replacements& replacements);

// A condition is 0 or 1. None where it is undefined, overflows, is not an integer or has a name that `sizes` lacks.
std::optional<int64_t> evaluate(const Formula& formula, const Sizes& sizes);
// Also takes floats, whose steps are in float64 but for the calls that round them.
std::optional<double> evaluate_real(const Formula& formula, const Sizes& sizes);
// How many arguments a function of Kind::call takes; 0 if there is no such function.
size_t argument_count(const std::string& function);
inline bool holds(const Formula& condition, const Sizes& sizes) { return evaluate(condition, sizes).value_or(0) != 0; }

}  // namespace symshape::testing
