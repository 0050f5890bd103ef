// The least and greatest shapes, and the memory that they take, over all valid input sizes.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/queries/guard_reach.hpp"
#include "core/queries/memory.hpp"
#include "core/queries/profiles.hpp"
#include "core/queries/size_ranges.hpp"

namespace symshape::core {

struct Budget {
  std::string size;  // the one to answer for: a symbol or INPUT[AXIS]; empty for each
  int64_t bytes;
};

struct RangeOptions {
  std::optional<Budget> budget{};
  bool profiles = false;             // find them for trtexec
  std::vector<NamedInput> middle{};  // see profiles_for
};

struct BudgetAnswer {
  int64_t bytes;
  bool is_known = false;  // otherwise the peak is not, since some tensor has no known bound or a guard is passed
  std::optional<bool> all_fit{};  // whether all sizes in the ranges do; none if that is not known
  std::vector<BudgetFit> fits{};
};

struct Ranges {
  std::unordered_map<uint32_t, SizeRange> sizes;  // by Expr::id, for each dimension of each value and input
  std::vector<SymbolId> unlimited;                // input sizes that nothing limits
  std::vector<SymbolId> no_limit_found;           // those that something may
  GuardReach guards;                              // if one is passed, only the inputs have ranges
  bool is_complete = true;                        // otherwise the model may need more than is known, and so reach less
  Peak peak;
  std::optional<BudgetAnswer> budget;
  std::optional<Profiles> profiles;

  [[nodiscard]] const SizeRange& of(Expr size) const { return sizes.at(size.id); }
};

// Over the ranges that the analysis was made with. Throws Error if no size in them is valid, or for a bad option.
Ranges ranges(const Analysis& analysis, const RangeOptions& options);

}  // namespace symshape::core
