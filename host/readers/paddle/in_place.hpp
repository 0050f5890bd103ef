// Which values Paddle's ops overwrite when they run.
#pragma once

#include <optional>
#include <vector>

#include "host/readers/paddle/json.hpp"

namespace symshape::host::pir {

// The operand that an op overwrites. `op` is its tag, such as "1.add_".
std::optional<size_t> overwritten_operand(std::string_view op);

// The file does not say which operands an in-place custom op overwrites.
bool may_overwrite_any_operand(std::string_view op);

// The ids, inner and outer, that ops inside these regions overwrite or spoil. Sorted.
std::vector<int64_t> ids_overwritten_in(const Json& regions);

}  // namespace symshape::host::pir
