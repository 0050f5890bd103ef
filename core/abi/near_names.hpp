// Tells a misspelt name from one that is simply different.
#pragma once

#include <string_view>

namespace symshape::core {

// Whether the two differ only in case, underscores and one slip: a letter added, dropped, changed or swapped.
bool nearly_same(std::string_view a, std::string_view b);

// An op's name without its domain.
std::string_view without_domain(std::string_view op);

}  // namespace symshape::core
