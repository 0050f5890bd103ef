// Tells what inference does, op by op.
#pragma once

#include <functional>
#include <span>
#include <string>

namespace symshape::core {

class ShapeContext;
struct Analysis;
struct Site;
struct Value;

// Takes one line, which is safe to print.
using Trace = std::function<void(const std::string& line)>;

// One visit of an op, which logged the requirements from `log_start` on. A result is null if it is unknown.
void trace_visit(const Trace& trace, ShapeContext& context, const Site& site, std::span<const Value* const> results,
                 size_t log_start);

// Open sizes are numbered anew once all are known. `traced` has the names that they had until then.
void trace_new_names(const Trace& trace, const Analysis& analysis, std::span<const std::string> traced);

}  // namespace symshape::core
