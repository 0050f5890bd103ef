// The entry to inference.
#pragma once

#include <memory>

#include "core/infer/analysis.hpp"
#include "core/infer/options.hpp"
#include "core/infer/rules.hpp"
#include "core/infer/trace.hpp"

namespace symshape::core {

// Throws Error.
std::unique_ptr<const Analysis> infer(std::shared_ptr<const Graph> graph, const RuleSource& rules,
                                      const Options& options, const Trace& trace = {});

// The same model and rules under other options. The defaults that `replaced` lists, as indices into Graph::defaults,
// become inputs after the others. Value and node ids stay as they are. Throws Error.
std::unique_ptr<const Analysis> infer_again(const Analysis& analysis, const Options& options,
                                            std::span<const uint32_t> replaced = {});
// Likewise, for a changed copy of its graph that has the same op types.
std::unique_ptr<const Analysis> infer_again(const Analysis& analysis, std::shared_ptr<const Graph> graph,
                                            const Options& options);

// The analysis that also holds where input sizes whose range is not stated are 0. Null if this one does.
std::unique_ptr<const Analysis> infer_from_zero(const Analysis& analysis);

}  // namespace symshape::core
