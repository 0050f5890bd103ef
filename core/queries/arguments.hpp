// Reads the arguments of --input and --budget. Each throws Error with Fault::bad_argument, saying what was expected.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

// Shapes by Graph::inputs. Empty for an input that is no tensor, or whose rank is unknown and that was left out.
std::vector<std::vector<int64_t>> parse_inputs(const Analysis& analysis, std::span<const std::string> arguments);

struct Budget {
  std::optional<SymbolId> symbol;
  int64_t bytes;
};

// "2GiB", "1.5 GB" or "4096", after an optional "SYMBOL=" or "INPUT[AXIS]=".
Budget parse_budget(const Analysis& analysis, std::string_view argument);

}  // namespace symshape::core
