// What the caller states about sizes that depend on data.
#pragma once

#include "core/infer/analysis.hpp"

namespace symshape::core {

// Makes the condition the bounds of the latest open symbol in it. False unless it is a comparison, or several, in which
// that symbol stands alone, at most with a factor.
[[nodiscard]] bool bound_open_size(Analysis& analysis, Cond condition);

}  // namespace symshape::core
