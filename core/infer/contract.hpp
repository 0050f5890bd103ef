// Boils the log of requirements down to the few conditions that a user needs to read.
#pragma once

#include "core/infer/analysis.hpp"

namespace symshape::core {

// Adds expressions to the analysis's algebra.
Contract derive_contract(Analysis& analysis);

}  // namespace symshape::core
