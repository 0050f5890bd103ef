// A request whose inputs go by name.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

struct NamedInput {
  std::string name;  // a glob, unless an input has just that name
  std::vector<int64_t> shape;
  std::vector<int64_t> elements{};  // may be left out
  bool is_given = true;             // set by in_model_order
};

// The analysis in which the defaults that `given` names are inputs. Null if it names none.
std::unique_ptr<const Analysis> with_given_defaults(const Analysis& analysis, std::span<const NamedInput> given);

// One for each of Graph::inputs, given or not. Throws Error for a name or a rank.
std::vector<NamedInput> match_inputs(const Analysis& analysis, std::span<const NamedInput> given);

// Likewise, for a whole request. An input whose shape is fixed may be left out of `given`, and so may one that is no
// tensor or whose rank is unknown: its shape is then empty. Throws Error for a name, a rank or a missing input.
std::vector<NamedInput> in_model_order(const Analysis& analysis, std::span<const NamedInput> given);

}  // namespace symshape::core
