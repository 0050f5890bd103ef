// Rebuilds an ONNX model's size arithmetic from its formulas, removes what provably does nothing, and annotates it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/infer/options.hpp"
#include "core/infer/rules.hpp"
#include "core/queries/request.hpp"

namespace symshape::host::onnx {

struct SimplifyRequest {
  core::Options options;
  std::vector<core::NamedInput> shapes;  // to fix inputs at; a name may be a glob
  std::string model_path;                // empty for a model in memory
};

struct Simplified {
  std::string outline;
  size_t nodes = 0;  // in all its graphs, with calls expanded
  std::vector<std::string> warnings;
};

// `graph` was read from the model that this is the outline of. Throws core::Error.
Simplified simplify(std::string_view outline, const core::Graph& graph, const core::RuleSource& rules,
                    const SimplifyRequest& request);

}  // namespace symshape::host::onnx
