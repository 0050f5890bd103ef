// Why symshape may be unable to say whether a request works.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/algebra/expr.hpp"
#include "core/graph/graph.hpp"

namespace symshape::core {

struct Analysis;
struct Requirement;

// Where several apply, the last counts.
enum class Cause : uint8_t {
  none,
  data,     // the contents of inputs or weights decide, and no tool could tell from the sizes
  lost,     // the sizes may well decide, but symshape could not follow an op
  budget,   // a limit on work or on formulas ran out
  no_rule,  // an op has none
};

// Whether symshape is at fault, rather than the data.
inline bool cannot_tell(Cause cause) { return cause > Cause::data; }

// An op that may fail for a reason that the log does not capture.
struct Doubt {
  NodeId node;
  Cause cause;
  std::string_view what;  // static or in the arena; completes "Gather #3 …"
  Cond unless = kFalse;   // where this holds there is no doubt. In a region it holds wherever the region does not run
  bool voids_shapes = false;  // where it stands, the op's results may have other shapes than its rule gave
};

// One for each kind, the gravest first: "Gather #3 (and 2 more) has an index that depends on data". Safe to print.
std::vector<std::string> doubt_sentences(const Graph& graph, std::span<const Doubt> doubts);

// What an entry of the log leaves in doubt, where the input shapes do not decide it.
Doubt doubt_about(const Analysis& analysis, const Requirement& entry);

// Why the input shapes do not give this formula's value.
Cause cause_of(const Analysis& analysis, Expr e);
// Whether it mentions a symbol that the data decides.
bool depends_on_data(const Analysis& analysis, Expr e);

}  // namespace symshape::core
