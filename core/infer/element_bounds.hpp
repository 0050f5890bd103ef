// Bounds a tensor's elements by following its derivation back to what is known.
//
// Each step asks its sources only about the positions that it takes from them, so one column of a concatenation, or a
// slice of a range, gets its own bounds. Under a choice such as `where(x < 8, a, b)`, each side is bounded with what
// the test says of x there.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/base/limits.hpp"
#include "core/infer/element_range.hpp"

namespace symshape::core {

class ElementBounds {
 public:
  // It serves one op, under the facts that hold before that op requires anything of the elements.
  ElementBounds(ShapeContext& context, NodeId op)
      : context_(context), algebra_(context.algebra()), op_(op), arithmetic_(context, op) {}

  ElementRange of(DerivationId id) { return within(id, whole_window(*at(id).value)); }

 private:
  // The positions first, first + step and so on, along one axis.
  struct Stride {
    Expr first;
    Expr step;
    Expr count;
    bool whole;  // they are all of the axis, in order
  };
  using Window = std::vector<Stride>;
  // What a test says of a tensor's element, at the positions where one side of a choice is taken.
  struct Narrowing {
    DerivationId id;
    Expr lower;
    Expr upper;
  };

  [[nodiscard]] const Derivation& at(DerivationId id) const { return context_.analysis().derivations[id]; }
  Stride whole_axis(Expr size);
  Window whole_window(const Value& value);
  ElementRange within(DerivationId id, const Window& window);
  ElementRange follow(const Derivation& step, const Window& window);
  // For a source whose positions are not those of the tensor that the narrowings are about.
  ElementRange elsewhere(DerivationId id, const Window& window);
  ElementRange some_of(DerivationId id);

  ElementRange as_known(const Derivation& step, const Window& window);
  ElementRange of_elements(const Derivation& step, std::span<const Element> elements);
  ElementRange of_steps(const Value& value, size_t axis, Expr start, Expr rise, const Window& window);
  ElementRange reshaped(const Derivation& step, const Window& window);
  ElementRange transposed(const Derivation& step, const Window& window);
  ElementRange sliced(const Derivation& step, const Window& window);
  ElementRange repeated(DerivationId source, const Value& result, const Window& window, bool broadcasts);
  ElementRange joined(const Derivation& step, const Window& window);
  ElementRange gathered(const Derivation& step, const Window& window);
  ElementRange operand(const Derivation& step, size_t index, const Window& window);
  ElementRange tested(const Derivation& step, const Window& window);
  ElementRange chosen(const Derivation& step, const Window& window);
  void narrow_by(DerivationId test, bool holds);

  ShapeContext& context_;
  Algebra& algebra_;
  NodeId op_;
  RangeArithmetic arithmetic_;
  std::vector<Narrowing> narrowings_;
  std::unordered_map<DerivationId, ElementRange> of_whole_;
  int steps_left_ = kMaxDerivationSteps;
  int depth_ = 0;
};

}  // namespace symshape::core
