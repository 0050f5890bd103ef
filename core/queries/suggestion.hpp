// The whole request that works and is nearest to one that does not.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/queries/check.hpp"

namespace symshape::core {

// `check` has not refused what it gives. Nothing if the search finds none.
std::optional<Suggestion> nearest_request(const Analysis& analysis, std::span<const NamedInput> refused);

}  // namespace symshape::core
