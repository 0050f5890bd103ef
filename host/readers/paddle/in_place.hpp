// Which values Paddle's ops overwrite when they run.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/readers/paddle/json.hpp"

namespace symshape::host::pir {

// The operand that an op overwrites. `op` is its tag, such as "1.add_".
std::optional<size_t> overwritten_operand(std::string_view op);

// The ids, inner and outer, that ops inside these regions overwrite. Sorted.
std::vector<int64_t> ids_overwritten_in(const Json& regions);

// The operands of a while whose elements it changes: its condition, and each carried tensor that the body overwrites,
// since the body's argument shares the operand's memory. `inside` is ids_overwritten_in() of its regions.
std::vector<int64_t> ids_changed_by_loop(const Json& loop, std::span<const int64_t> inside);

}  // namespace symshape::host::pir
