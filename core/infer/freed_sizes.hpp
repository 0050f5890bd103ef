// Input sizes that the file fixes, and that the caller has given a range instead.
#pragma once

#include <optional>

#include "core/infer/analysis.hpp"

namespace symshape::core {

struct PinnedSize {
  SymbolId size;
  int64_t value;
};

// The freed size, if any, that the condition leaves just one value where the solver's facts leave several.
std::optional<PinnedSize> pinned_by(const Analysis& analysis, Solver& solver, Cond condition);

}  // namespace symshape::core
