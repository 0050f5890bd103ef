// The entry to inference.
#pragma once

#include <memory>

#include "core/abi/rule_table.hpp"
#include "core/infer/analysis.hpp"
#include "core/infer/options.hpp"

namespace symshape::core {

// Throws Error. The analysis does not refer to the rules.
std::unique_ptr<const Analysis> infer(std::shared_ptr<const Graph> graph, const RuleTable& rules,
                                      const Options& options);

}  // namespace symshape::core
