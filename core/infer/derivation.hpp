// How a tensor's elements follow from other tensors', as rules state it. pack.h gives the meaning of each way.
//
// Stating one costs next to nothing. Bounds are worked out only when an op uses the tensor as indices.
#pragma once

#include <cstdint>
#include <span>

#include "core/infer/value.hpp"

namespace symshape::core {

// An index into Analysis::derivations. A derivation's sources come before it.
using DerivationId = uint32_t;
inline constexpr DerivationId kNoDerivation = 0;

enum class Way : uint8_t {
  between = SYMSHAPE_BY_BOUNDS,
  steps = SYMSHAPE_BY_STEPS,
  reshape = SYMSHAPE_BY_RESHAPE,
  transpose = SYMSHAPE_BY_TRANSPOSE,
  slice = SYMSHAPE_BY_SLICE,
  repeat = SYMSHAPE_BY_REPEAT,
  join = SYMSHAPE_BY_JOIN,
  gather = SYMSHAPE_BY_GATHER,
  pick = SYMSHAPE_BY_PICK,
  sums = SYMSHAPE_BY_SUMS,
  list = SYMSHAPE_BY_LIST,
  item = SYMSHAPE_BY_ITEM,
  cast = SYMSHAPE_BY_CAST,
  negate = SYMSHAPE_BY_NEGATE,
  absolute = SYMSHAPE_BY_ABS,
  floor = SYMSHAPE_BY_FLOOR,
  ceil = SYMSHAPE_BY_CEIL,
  log = SYMSHAPE_BY_LOG,
  invert = SYMSHAPE_BY_NOT,
  add = SYMSHAPE_BY_ADD,
  subtract = SYMSHAPE_BY_SUBTRACT,
  multiply = SYMSHAPE_BY_MULTIPLY,
  divide = SYMSHAPE_BY_DIVIDE,
  floor_divide = SYMSHAPE_BY_FLOOR_DIVIDE,
  modulo = SYMSHAPE_BY_MODULO,
  min = SYMSHAPE_BY_MIN,
  max = SYMSHAPE_BY_MAX,
  less = SYMSHAPE_BY_LESS,
  select = SYMSHAPE_BY_SELECT,
  attribute = SYMSHAPE_BY_ATTRIBUTE,
  // The host makes these.
  extremes,  // as `between`, and both bounds occur
  input,     // the model's input at index `input`
  as_known,  // nothing but what the value itself says
};

struct Derivation {
  Way way = Way::as_known;
  bool on_data = false;  // the contents of an input or a weight, or chance, have a say in its elements
  uint32_t input = 0;
  const Value* value = nullptr;
  std::span<const DerivationId> sources{};
  std::span<const Expr> numbers{};
};

}  // namespace symshape::core
