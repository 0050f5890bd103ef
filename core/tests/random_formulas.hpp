// Random formulas as plain trees, with their meaning on plain integers, to hold the algebra and the solver against.
#pragma once

#include <rapidcheck.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/algebra/algebra.hpp"
#include "core/base/checked.hpp"

namespace symshape::core::formulas {

inline constexpr size_t kSymbols = 3;
inline constexpr int64_t kMostSymbols = 5;  // in a system for Z3
using Point = std::array<int64_t, kMostSymbols>;

struct Tree {
  // '#' constant, 's' symbol, + - * / % , '<' min, '>' max, 'b' broadcast, '?' select, 'f' scale32;
  // conditions: '=' equal, 'g' at least, 'B' broadcastable, & | !
  char op = '#';
  int64_t number = 0;
  std::vector<Tree> operands{};
};

// Draws trees from a seed that RapidCheck picks, so a failure prints what reproduces it.
class Source {
 public:
  Source(uint64_t seed, size_t symbols, bool with_huge_numbers)
      : state_(seed), symbols_(symbols), huge_(with_huge_numbers) {}
  int64_t between(int64_t lower, int64_t upper);
  int64_t number();
  Tree formula(int depth);
  Tree condition(int depth);

 private:
  uint64_t state_;
  size_t symbols_;
  bool huge_;
};

// Nothing where it is undefined, or where a step of a tree leaves int64. Conditions give 0 or 1.
std::optional<Wide> value_at(const Tree& tree, const Point& point);
// Throws Unrepresentable where a step leaves 128 bits.
std::optional<Wide> value_at(const Algebra& algebra, Expr e, const Point& point);

Expr build(Algebra& algebra, const Tree& tree);
std::string text_of(const Algebra& algebra, Expr e);
// Symbols are a, b and c.
Expr parsed(Algebra& algebra, const std::string& text, bool is_condition = false);

// Runs the property on this many seeds, always the same ones, or a multiple if SYMSHAPE_PROPERTY_ROUNDS says so.
// A draw that throws Unrepresentable is skipped.
bool holds_for_seeds(int count, const std::function<void(uint64_t seed)>& property);

}  // namespace symshape::core::formulas
