// How a value's shape came about.
#pragma once

#include <string_view>
#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

// One place where a size was set or changed.
struct SizeChange {
  NodeId node;             // none where it starts at an input or a weight
  ValueId value;           // the op's result, or that input or weight
  Expr size;               // as it stands there
  std::vector<Expr> from;  // the operands' sizes that it was made from
};

struct DimensionHistory {
  Expr size;
  std::vector<SizeChange> changes;  // in execution order; ops that only pass the size on are left out
  std::vector<SymbolId> open;       // the open symbols in it, each of which knows the op that opened it
};

struct Explanation {
  ValueId value;
  std::vector<DimensionHistory> dims;   // of a tensor whose rank is known
  std::vector<DimensionHistory> items;  // of a list: each distinct formula in its items
  NodeId rank_lost_at = kNoNode;        // otherwise the first op on the way whose result has no known rank
};

// `name` is that of a value, an input or an output. Throws Error, with the close names, if there is none.
ValueId find_value(const Graph& graph, std::string_view name);

// `name` may also be a symbol's, which stands for the first value that has it in its shape.
Explanation explain(const Analysis& analysis, std::string_view name);

}  // namespace symshape::core
