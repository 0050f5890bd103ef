// Bounds on a set of a tensor's elements, and arithmetic on them.
#pragma once

#include <optional>
#include <vector>

#include "core/infer/context.hpp"

namespace symshape::core {

// An input whose elements stand unchanged among a tensor's.
struct InputUse {
  uint32_t input;
  bool certain;                   // they all occur
  std::optional<Expr> element{};  // the symbol of just one, in a short input
};

// It means nothing if the set is empty.
struct ElementRange {
  struct End {
    Expr value;
    bool reached = false;  // some element has this value, so a condition on it is exact
  };
  struct Integers {
    End lower;
    End upper;
  };
  // Finite, so no element is infinite or NaN.
  struct Reals {
    double lower;
    double upper;
  };

  std::optional<Integers> integers{};  // of an integer or bool tensor; none if all its elements are those of `inputs`
  std::optional<Reals> reals{};        // of a float tensor, if they are known
  std::vector<InputUse> inputs{};
  // Bit k is set if elements may rise, or fall, along the k-th axis from the last. Two tensors reach their ends at one
  // position if they never go opposite ways.
  uint64_t rises = 0;
  uint64_t falls = 0;
  bool on_data = false;

  // For a subset of these elements.
  void blur();
};

// Operations throw Unrepresentable as the algebra's do.
class RangeArithmetic {
 public:
  // What it must take for granted of a number's size is guarded in the name of `op`.
  RangeArithmetic(ShapeContext& context, NodeId op) : context_(context), algebra_(context.algebra()), op_(op) {}

  // All that the dtype holds.
  ElementRange any(symshape_dtype dtype, bool on_data);
  ElementRange between(Expr lower, Expr upper, symshape_dtype dtype, bool reached);
  // Of the elements of both sets, each of which counts only where its condition holds.
  ElementRange merged(const ElementRange& a, Cond has_a, const ElementRange& b, Cond has_b);
  // With bounds in place of its inputs.
  ElementRange bounded(ElementRange x, symshape_dtype dtype);
  // Of sums of `fewest` to `most` of the elements.
  ElementRange sums(const ElementRange& x, Expr fewest, Expr most, symshape_dtype dtype);
  ElementRange cast(ElementRange x, symshape_dtype from, symshape_dtype to);
  // The operands are bounded, and have the dtype given. `b` is ignored by a way that has one operand.
  ElementRange apply(Way way, const ElementRange& a, const ElementRange& b, symshape_dtype dtype);

  Expr least(Expr a, Expr b);
  Expr greatest(Expr a, Expr b);
  bool proves(Cond condition) { return context_.solver().decide(condition) == Truth::proved; }
  bool proves_order(Expr less, Expr greater);

 private:
  [[nodiscard]] bool is_endless(const ElementRange& x) const;
  bool is_nonnegative(const ElementRange& x) { return proves_order(algebra_.constant(0), x.integers->lower.value); }
  ElementRange held(ElementRange x, symshape_dtype dtype);
  ElementRange negated(ElementRange x);
  ElementRange magnitude(const ElementRange& x);
  ElementRange product(const ElementRange& a, const ElementRange& b);
  std::optional<ElementRange> quotient(const ElementRange& a, const ElementRange& b, bool truncates);
  std::optional<ElementRange> modulo(const ElementRange& a, const ElementRange& b);
  std::optional<ElementRange> on_integers(Way way, const ElementRange& a, const ElementRange& b);
  template <class Operation>
  ElementRange monotonic(const ElementRange& a, const ElementRange& b, Operation operation);

  ShapeContext& context_;
  Algebra& algebra_;
  NodeId op_;
};

bool is_integer_or_bool(symshape_dtype dtype);

}  // namespace symshape::core
