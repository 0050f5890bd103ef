// Which of an op's operands' sizes each size of its results comes from.
//
// Formulas that look alike prove nothing: two axes of 8 are equal and yet different axes. So the op's rule is applied
// once more, with a symbol of its own at each place of its operands, and the symbols in its results are the record.
// That costs inference nothing, and works for any pack.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

// Where a size stands in a value.
struct SizePlace {
  ValueId value;
  uint32_t tensor;  // which of a list's, in the order that they are written; otherwise 0
  uint32_t index;   // of the axis or the element
  bool is_element;
  Expr size;
};

// Each dimension, and each element that is a formula or a whole number.
std::vector<SizePlace> places_in(const Algebra& algebra, ValueId id, const Value& value);

class Origins {
 public:
  // The analysis must outlive it.
  explicit Origins(const Analysis& analysis);
  ~Origins();
  Origins(const Origins&) = delete;
  Origins& operator=(const Origins&) = delete;

  // Of a place in an op's result. Weights and constant elements set sizes and are no origin. Nothing if the op has
  // regions or no rule, or its rule needs the very numbers.
  std::optional<std::vector<SizePlace>> of(SizePlace place);

 private:
  class Probe;
  std::unique_ptr<Probe> probe_;
};

}  // namespace symshape::core
