// Starts a pack: a small CMake project with one working rule and its test.
#pragma once

#include <string>

#include "core/infer/analysis.hpp"

namespace symshape::host {

// With an analysis, each op that lacks a rule gets one to fill in. Throws core::Error, having left no file behind and
// changed none.
void new_pack(const std::string& folder, const core::Analysis* analysis);

}  // namespace symshape::host
