// The least and greatest shapes, and the memory that they take, over all valid input sizes.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

struct Budget {
  std::string size;  // the one to answer for: a symbol or INPUT[AXIS]; empty for each
  int64_t bytes;
};

struct RangeOptions {
  std::optional<Budget> budget{};
  bool profiles = false;  // find the input shapes for trtexec
};

struct SizeRange {
  int64_t least = 0;
  std::optional<int64_t> greatest;  // none if nothing limits it
  bool exact = false;               // valid sizes reach each end that it has; otherwise they are bounds
};

// Of activations that are live at once, in execution order, unfused and without workspace.
struct Peak {
  std::optional<int64_t> bytes;  // none if an input's size has no limit
  NodeId node = kNoNode;
  bool exact = false;            // otherwise an upper bound
  std::vector<ValueId> unsized;  // activations with no known bound, which `bytes` leaves out
};

struct BudgetFit {
  SymbolId symbol;
  std::optional<int64_t> largest;  // up to which the peak fits, whatever the other sizes; none if no value does
  int64_t peak_bytes = 0;          // there, or else at the symbol's least value
};

// Shapes by Graph::inputs. Each of the three meets the contract, and min <= opt <= max in every dimension.
struct Profiles {
  std::vector<std::vector<int64_t>> min, opt, max;
};

struct Ranges {
  std::unordered_map<uint32_t, SizeRange> sizes;  // by Expr::id, for each dimension of each value and input
  std::vector<SymbolId> unlimited;                // input sizes that nothing limits
  Peak peak;
  std::optional<int64_t> budget_bytes;
  std::vector<BudgetFit> fits;
  std::optional<Profiles> profiles;

  [[nodiscard]] const SizeRange& of(Expr size) const { return sizes.at(size.id); }
};

// Over the ranges that the analysis was made with. Throws Error if no size in them is valid, or for a bad
// option.
Ranges ranges(const Analysis& analysis, const RangeOptions& options);

}  // namespace symshape::core
