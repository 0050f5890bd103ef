// What is known of a value in the graph. Values are immutable and interned, so equal ones share an address.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/algebra/expr.hpp"
#include "core/base/arena.hpp"
#include "core/base/intern_table.hpp"
#include "symshape/pack.h"

namespace symshape::core {

class Printer;

// As symshape_element, but a quotient or a product is kept as a float. Members that its kind does not name are zero.
struct Element {
  int32_t kind = SYMSHAPE_ELEMENT_UNKNOWN;
  Expr value{};
  double real = 0;
};

struct Value {
  enum class Kind : uint8_t { absent, unknown, tensor, list, pattern_list };

  Kind kind = Kind::unknown;
  bool has_rank = false;
  uint8_t nesting = 0;  // of lists; set by ValueTable
  symshape_dtype dtype = SYMSHAPE_DTYPE_UNKNOWN;
  uint32_t id = 0;                        // dense; set by ValueTable
  Expr length{};                          // of either kind of list
  std::span<const Expr> dims{};           // in a list's pattern, the constant SYMSHAPE_VARIES differs between items
  std::span<const Element> elements{};    // none, all, or the one that fills the tensor
  std::span<const Value* const> items{};  // of a list, or the one pattern of a pattern list
  std::span<const Value* const> ends{};   // none, or narrower patterns for all items but the last, and for that one
  // A tensor whose rank depends on the sizes is its first case where `choice` holds, and elsewhere its second.
  Cond choice{};
  std::span<const Value* const> cases{};
  uint64_t leaves = 0;  // the tensors that writing it out takes; set by ValueTable
};

class ValueTable {
 public:
  // Copies what `value` points to, if it is new.
  const Value* intern(const Value& value);
  [[nodiscard]] size_t count() const { return values_.size(); }
  [[nodiscard]] const Value* operator[](uint32_t id) const { return values_[id]; }

 private:
  Arena arena_;
  InternTable table_;
  std::vector<const Value*> values_;
};

// "float32[N, 3]", "float32[...]" for an unknown rank, "(int64[], int64[2])" for a list, "n x float32[?, 4]" for a
// pattern list, "unknown" or "none". Long lists are cut short.
std::string describe(const Value& value, Printer& print);

}  // namespace symshape::core
